import { ConnectionError } from "agentteam-client";
import { redraw } from "./dom.js";

const SHOWN_MS = 8_000;
let timer: ReturnType<typeof setTimeout> | undefined;

/** The one line that tells of a failure, or of something that happened out of sight. */
export const notice = {
  text: "",
  show(text: string): void {
    notice.text = text;
    clearTimeout(timer);
    if (text) timer = setTimeout(() => notice.show(""), SHOWN_MS);
    redraw();
  },
};

export function explain(error: unknown): string {
  if (error instanceof ConnectionError) return "The server cannot be reached.";
  const text = (error instanceof Error ? error.message : String(error)).replaceAll("`", "");
  return `${text.charAt(0).toUpperCase()}${text.slice(1).replace(/\.?$/, ".")}`;
}

export function report(error: unknown): void {
  // Leaving a workspace aborts its calls.
  if (!(error instanceof DOMException && error.name === "AbortError")) notice.show(explain(error));
}
