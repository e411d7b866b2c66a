import { signal } from "@preact/signals";
import { ConnectionError } from "agentteam-client";
import { t } from "../words/index.js";

const SHOWN_MS = 8_000;
let timer: ReturnType<typeof setTimeout> | undefined;

/** The one line that tells of a failure, or of something that happened out of sight. */
export const notice = signal("");

export function notify(text: string): void {
  notice.value = text;
  clearTimeout(timer);
  if (text) timer = setTimeout(() => notify(""), SHOWN_MS);
}

export function explain(error: unknown): string {
  if (error instanceof ConnectionError) return t("The server cannot be reached.");
  const text = (error instanceof Error ? error.message : String(error)).replaceAll("`", "");
  return `${text.charAt(0).toUpperCase()}${text.slice(1).replace(/(?<![.。?？])$/, ".")}`;
}

export function report(error: unknown): void {
  // Leaving a workspace aborts its calls.
  if (!(error instanceof DOMException && error.name === "AbortError")) notify(explain(error));
}

/** Do some work that nobody waits for, and report it if it fails. */
export async function act(work: () => unknown): Promise<void> {
  try {
    await work();
  } catch (error) {
    report(error);
  }
}
