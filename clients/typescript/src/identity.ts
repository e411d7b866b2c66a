const INSTANCE_KEY = "agentteam:instance";
const IN_USE_KEY = "agentteam:instance-in-use";

/** Unlike `crypto.randomUUID`, this also works on a page served over plain HTTP. */
export function randomId(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(12));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export interface Tab {
  sessionStorage: Pick<Storage, "getItem" | "setItem" | "removeItem">;
  addEventListener(type: "pagehide" | "pageshow", listener: () => void): void;
}

const instanceIds = new WeakMap<Tab, string>();

/** The same after a reload, and different in every other tab. */
export function tabInstanceId(tab: Tab = window): string {
  const known = instanceIds.get(tab);
  if (known) return known;
  // "Duplicate tab" copies sessionStorage. A page lifts this mark as it unloads, so a page that
  // finds it set was copied from one that is still open.
  const storage = tab.sessionStorage;
  const id = (!storage.getItem(IN_USE_KEY) && storage.getItem(INSTANCE_KEY)) || randomId();
  const mark = () => storage.setItem(IN_USE_KEY, "yes");
  storage.setItem(INSTANCE_KEY, id);
  mark();
  tab.addEventListener("pageshow", mark);
  tab.addEventListener("pagehide", () => storage.removeItem(IN_USE_KEY));
  instanceIds.set(tab, id);
  return id;
}

/** The form of client id that may ask for `advanceStreamCursor`. */
export function tabClientId(workspaceId: string, userId: string, tab?: Tab): string {
  return `workspace-im:v1:${workspaceId}:${userId}:${tabInstanceId(tab)}`;
}
