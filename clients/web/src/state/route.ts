/** The address is the one record of what is on screen, so that it can be shared and reloaded. */
import { effect, signal } from "@preact/signals";
import { closeDialog, openDialog } from "./dialogs.js";

export interface Route {
  workspaceId?: string;
  scopeId?: string;
  /** The `seq` of a message to show in the conversation. */
  at?: number;
  /** The id of the message whose thread is open beside it. */
  thread?: string;
  /** The `seq` of a reply to show in that thread. */
  reply?: number;
  search?: string;
  /** How to search, if not by words. */
  mode?: string;
  /** Where only one fits, the list of results covers the message `at`. */
  front?: string;
  /** A list beside the conversation, or a page of the administration area in its place. */
  view?: string;
}

export function parseRoute(hash: string): Route {
  const [path = "", ...query] = hash.split("?");
  const [, workspaceId, scopeId] = path.split("/");
  const fields = new URLSearchParams(query.join("?"));
  const text = (name: string) => fields.get(name) || undefined;
  const seq = (name: string) =>
    /^[1-9]\d{0,14}$/.test(text(name) ?? "") ? Number(text(name)) : undefined;
  return {
    workspaceId: workspaceId || undefined,
    // The state's tables are plain objects, in which `constructor` would be found.
    scopeId: scopeId && !(scopeId in Object.prototype) ? scopeId : undefined,
    at: seq("at"),
    thread: text("thread"),
    reply: seq("reply"),
    search: text("search"),
    mode: text("mode"),
    front: text("front"),
    view: text("view"),
  };
}

export function hrefOf({ workspaceId = "", scopeId = "", ...rest }: Route): string {
  const given = Object.entries(rest).filter(([, value]) => value !== undefined);
  const query = new URLSearchParams(given.sort().map(([name, value]) => [name, String(value)]));
  return `#/${workspaceId}/${scopeId}${query.size ? `?${query}` : ""}`;
}

/** Whether a search or the mentions is what the person is looking at, and not one of its results. */
export function isListInFront({ search, view, thread, at, front }: Route): boolean {
  return Boolean((search || view === "mentions") && !thread && (!at || front));
}

export const route = signal(parseRoute(location.hash.startsWith("#/") ? location.hash : ""));

/** A dialog gets an entry in the history, so that Back closes it and does nothing else. The entry
 * outlasts the dialog, since going back takes time and would race with the next move. That move
 * replaces it, and Back passes over it. */
const [DIALOG, UNDER_DIALOG] = ["dialog", "under a dialog"];
let isOnDialogEntry = history.state === DIALOG;

const unasked = new WeakSet<Route>();

/** Whether the person chose to go there. */
export const wasAsked = (visited: Route) => !unasked.has(visited);

/** Use `replace` for a move that the person did not ask for, so that Back skips it. */
export function navigate(next: Route, { replace = false } = {}): void {
  const href = hrefOf(next);
  if (href !== location.hash) {
    history[replace || isOnDialogEntry ? "replaceState" : "pushState"](null, "", href);
    isOnDialogEntry = false;
  }
  const parsed = parseRoute(href);
  if (replace) unasked.add(parsed);
  route.value = parsed;
}

effect(() => {
  if (!openDialog.value || isOnDialogEntry) return;
  history.replaceState(UNDER_DIALOG, "");
  history.pushState(DIALOG, "");
  isOnDialogEntry = true;
});

addEventListener("popstate", ({ state }) => {
  const hasDoneNothing = isOnDialogEntry && state === UNDER_DIALOG && !openDialog.peek();
  isOnDialogEntry = state === DIALOG;
  closeDialog();
  if (hasDoneNothing) return history.back();
  // Any other address is a link with a code, which leaves the screen as it is.
  if (!/^(#\/|$)/.test(location.hash)) return;
  const next = parseRoute(location.hash);
  if (hrefOf(next) !== hrefOf(route.peek())) route.value = next;
});
