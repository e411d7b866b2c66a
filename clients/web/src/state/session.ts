import { ApiError, Client } from "agentteam-client";

export const TOKEN_KEY = "agentteam:token";
export const FAREWELL_KEY = "agentteam:farewell";
export const LAST_WORKSPACE_KEY = "agentteam:workspace";
const DEVICE_KEY = "agentteam:device";

export function clientFor(token?: string): Client {
  return new Client({ url: new URL(".", location.href).href, token, retryForMs: 10_000 });
}

/** Reloading is the sure way to leave nothing of one user in the page for the next. */
export function restartWith(token: string | null, farewell = ""): void {
  if (token) localStorage.setItem(TOKEN_KEY, token);
  else localStorage.removeItem(TOKEN_KEY);
  sessionStorage.clear();
  sessionStorage.setItem(FAREWELL_KEY, farewell);
  history.replaceState(null, "", location.pathname);
  location.reload();
}

/** Whether the token is now worthless, or is a JWT, which nobody can revoke. */
export async function revoke(client: Client): Promise<boolean> {
  try {
    await client.auth.signOut();
    return true;
  } catch (error) {
    return error instanceof ApiError && [401, 409].includes(error.status);
  }
}

/** The browser forgets the session even if the server cannot be told. */
export async function signOut(client: Client): Promise<void> {
  const unrevoked = "You are signed out here, but the server could not be told to end the session.";
  restartWith(null, (await revoke(client)) ? "" : unrevoked);
}

/** It outlasts the session, so that others' wrong guesses do not hold up the next sign-in. */
export const deviceKey = {
  get: () => localStorage.getItem(DEVICE_KEY) ?? undefined,
  keep(key: string | null | undefined): void {
    if (key) localStorage.setItem(DEVICE_KEY, key);
  },
};
