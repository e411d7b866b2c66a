/** The address is the one record of what is on screen, so that it can be shared and reloaded. */
import { signal } from "@preact/signals";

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
    scopeId: scopeId || undefined,
    at: seq("at"),
    thread: text("thread"),
    reply: seq("reply"),
    search: text("search"),
    view: text("view"),
  };
}

export function hrefOf({ workspaceId = "", scopeId = "", ...rest }: Route): string {
  const given = Object.entries(rest).filter(([, value]) => value !== undefined);
  const query = new URLSearchParams(given.sort().map(([name, value]) => [name, String(value)]));
  return `#/${workspaceId}/${scopeId}${query.size ? `?${query}` : ""}`;
}

export const route = signal(parseRoute(location.hash));

/** Use `replace` for a move that the person did not ask for, so that Back skips it. */
export function navigate(next: Route, { replace = false } = {}): void {
  const href = hrefOf(next);
  history[replace || href === location.hash ? "replaceState" : "pushState"](null, "", href);
  route.value = parseRoute(href);
}

addEventListener("hashchange", () => {
  route.value = parseRoute(location.hash);
});
