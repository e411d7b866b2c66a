/** Whatever of a user is kept in the browser is kept here, so that signing out can remove it all. */
import { route } from "./route.js";

export const TOKEN_KEY = "agentteam:token";
const OWNER_KEY = "agentteam:owner";
const PREFIX = "agentteam:";
/** These belong to the browser or the tab, whoever uses it. */
const IMPERSONAL = /^agentteam:(language|device|instance|instance-in-use)$/;
const HOOKS_MS = 2_000;

const hooks: (() => unknown)[] = [];
let owner: { userId: string; token: string } | undefined;

/** A tab hears of another's sign-out a little late, and must write nothing back meanwhile. */
function isOwned(): boolean {
  return owner !== undefined && localStorage.getItem(TOKEN_KEY) === owner.token;
}

/** JSON values of the signed-in user, by name. */
class UserStorage {
  constructor(readonly storage: () => Storage) {}

  get #prefix(): string {
    return `${PREFIX}${owner?.userId}:`;
  }

  get<Value>(name: string): Value | undefined {
    return JSON.parse(this.storage().getItem(this.#prefix + name) ?? "null") ?? undefined;
  }

  /** `undefined` removes it. Throws if the browser has no room. */
  set(name: string, value: unknown): void {
    if (value === undefined) this.storage().removeItem(this.#prefix + name);
    else if (isOwned()) this.storage().setItem(this.#prefix + name, JSON.stringify(value));
  }

  names(start: string): string[] {
    const keys = Object.keys(this.storage()).filter((key) => key.startsWith(this.#prefix + start));
    return keys.map((key) => key.slice(this.#prefix.length));
  }

  /** Hear of other tabs' changes to the names that begin with `start`. */
  watch(start: string, listener: (name: string) => void): void {
    addEventListener("storage", ({ key }) => {
      if (isOwned() && key?.startsWith(this.#prefix + start)) {
        listener(key.slice(this.#prefix.length));
      }
    });
  }
}

/** Shared by the tabs, and outlasts them. */
export const kept = new UserStorage(() => localStorage);
/** Outlasts a reload of this tab. */
export const keptInTab = new UserStorage(() => sessionStorage);

/** For what is kept elsewhere, such as a push subscription. Call it as the module loads: a hook
 * also runs when the page finds what an earlier user left, and then has no token. */
export function onForget(hook: () => unknown): void {
  hooks.push(hook);
}

function clear(storage: Storage): void {
  for (const key of Object.keys(storage)) {
    if (key.startsWith(PREFIX) && !IMPERSONAL.test(key)) storage.removeItem(key);
  }
}

/** The page starts to act for this user. What anyone else left is removed first. */
export async function claim(userId: string, token: string): Promise<void> {
  const isAnothers = (storage: Storage) => (storage.getItem(OWNER_KEY) ?? userId) !== userId;
  if (isAnothers(localStorage)) await forgetUser();
  if (isAnothers(sessionStorage)) forgetTab();
  for (const storage of [localStorage, sessionStorage]) storage.setItem(OWNER_KEY, userId);
  localStorage.setItem(TOKEN_KEY, token);
  owner = { userId, token };
}

/** For a page that starts with nobody signed in. This tab may have been away at the sign-out. */
export async function forgetLeftovers(): Promise<void> {
  if (localStorage.getItem(OWNER_KEY)) await forgetUser();
  else forgetTab();
}

/** The address goes too if someone has used this tab: it may hold their search. */
export function forgetTab(): void {
  if (sessionStorage.getItem(OWNER_KEY)) {
    history.replaceState(null, "", location.pathname);
    if (!owner) route.value = {}; // A page that has acted for them reloads instead.
  }
  owner = undefined;
  clear(sessionStorage);
}

export async function forgetUser(): Promise<void> {
  forgetTab();
  clear(localStorage);
  const done = Promise.allSettled(hooks.map(async (hook) => hook()));
  await Promise.race([done, new Promise((resolve) => setTimeout(resolve, HOOKS_MS))]);
}
