import { ApiError, Client } from "agentteam-client";
import { t } from "../words/index.js";
import { claim, forgetTab, forgetUser, TOKEN_KEY } from "./storage.js";

const EXPIRY_KEY = "agentteam:expiry";
const FAREWELL_KEY = "agentteam:farewell";
const DEVICE_KEY = "agentteam:device";
const CLOCK_SKEW_MS = 60_000;

/** A pasted token's expiry is not known. */
export interface Session {
  token: string;
  expiresAt?: string | null;
}

let isLeaving = false;

export function clientFor(token?: string): Client {
  return new Client({ url: new URL(".", location.href).href, token, retryForMs: 10_000 });
}

export function keptSession(): Session | undefined {
  const token = localStorage.getItem(TOKEN_KEY);
  return token ? { token, expiresAt: localStorage.getItem(EXPIRY_KEY) } : undefined;
}

export async function keepSession(userId: string, { token, expiresAt }: Session): Promise<void> {
  await claim(userId, token);
  localStorage.setItem(EXPIRY_KEY, expiresAt ?? "");
}

/** Nobody chose that, so the person's place, drafts and unsent messages wait for their return. */
export function hasExpired(): boolean {
  return Date.parse(localStorage.getItem(EXPIRY_KEY) ?? "") < Date.now() + CLOCK_SKEW_MS;
}

/** Reloading is the sure way to leave nothing of one user in the page for the next. */
async function restartAfter(work: () => Promise<string | undefined> | undefined): Promise<void> {
  if (isLeaving) return;
  isLeaving = true;
  document.body.hidden = true;
  const farewell = await work();
  if (farewell) sessionStorage.setItem(FAREWELL_KEY, farewell);
  location.reload();
}

/** Why the page before this one signed out. */
export function takeFarewell(): string {
  const farewell = sessionStorage.getItem(FAREWELL_KEY) ?? "";
  sessionStorage.removeItem(FAREWELL_KEY);
  return farewell;
}

/** The server has refused the token. Returns what to tell the person, unless it has expired. */
export async function dropSession(token: string | undefined): Promise<string> {
  if (localStorage.getItem(TOKEN_KEY) !== token) return "";
  localStorage.removeItem(TOKEN_KEY);
  if (hasExpired()) return "";
  await forgetUser();
  return t("Your session is no longer valid. Sign in again.");
}

export function restartRefused(token: string): Promise<void> {
  return restartAfter(() => dropSession(token));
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
export function signOut(client: Client): Promise<void> {
  return restartAfter(async () => {
    const [isRevoked] = await Promise.all([revoke(client), forgetUser()]);
    if (isRevoked) return "";
    return t("You are signed out here, but the server could not be told to end the session.");
  });
}

export function switchSession(client: Client, userId: string, session: Session): Promise<void> {
  return restartAfter(async () => {
    await Promise.all([revoke(client), keepSession(userId, session)]);
    return "";
  });
}

/** Follow what other tabs do, and what happened while this page was in the back-forward cache. */
export function watchSession(): void {
  addEventListener("storage", ({ key, newValue }) => {
    if (key !== null && key !== TOKEN_KEY) return;
    void restartAfter(() => {
      if (!newValue && !hasExpired()) forgetTab();
      return undefined;
    });
  });
  addEventListener("pagehide", ({ persisted }) => {
    if (!persisted) return;
    isLeaving = true;
    document.body.hidden = true;
  });
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
}

/** It outlasts the session, so that others' wrong guesses do not hold up the next sign-in. */
export const deviceKey = {
  get: () => localStorage.getItem(DEVICE_KEY) ?? undefined,
  keep(key: string | null | undefined): void {
    if (key) localStorage.setItem(DEVICE_KEY, key);
  },
};
