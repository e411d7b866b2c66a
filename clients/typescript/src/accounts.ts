import type { CallOptions, Http } from "./http.js";
import type { Schemas } from "./types.js";

const USER = "/api/v1/users/{userId}";
export interface PageQuery {
  cursor?: string;
  limit?: number;
}

/** Users and their tokens. A user makes these calls for themselves, and the operator for anyone. */
export class Accounts {
  constructor(private readonly http: Http) {}

  /** For the operator. */
  createUser(name: string) {
    return this.http.request("post", "/api/v1/users", { body: { name } });
  }

  /** For the operator. */
  users(query?: PageQuery) {
    return this.http.request("get", "/api/v1/users", { query });
  }

  user(userId: string) {
    return this.http.request("get", USER, { path: { userId } });
  }

  /** With `active: false`, the answer's `created` lists what goes on working without them. */
  changeUser(userId: string, body: Schemas["ChangeUser"]) {
    return this.http.request("patch", USER, { path: { userId }, body });
  }

  /** For the operator: how much `eraseUser` would remove. */
  previewErasure(userId: string) {
    return this.http.request("get", `${USER}/erasure-preview`, { path: { userId } });
  }

  /** For the operator: deletes a user and all that they wrote. `erasure` gives the progress. */
  eraseUser(userId: string) {
    const { retryForMs } = this.http;
    return this.http.request("delete", USER, { path: { userId } }, { retryForMs });
  }

  async setPicture(userId: string, image: Blob, options?: CallOptions): Promise<Schemas["User"]> {
    const init = { method: "POST", body: image };
    const response = await this.http.transfer(this.#picture(userId), init, options);
    return (await response.json()) as Schemas["User"];
  }

  /** A square WebP. */
  async picture(userId: string, options?: CallOptions): Promise<Blob> {
    return (await this.http.transfer(this.#picture(userId), {}, options)).blob();
  }

  removePicture(userId: string) {
    return this.http.request("delete", `${USER}/picture`, { path: { userId } });
  }

  /** For the operator. */
  creations(userId: string, query?: PageQuery) {
    return this.http.request("get", `${USER}/creations`, { path: { userId }, query });
  }

  /** For the operator. */
  workspacesOf(userId: string, query?: PageQuery) {
    return this.http.request("get", `${USER}/workspaces`, { path: { userId }, query });
  }

  /** For the operator: a page of one user's log, or else of that of all accounts. */
  auditLog({ userId, ...query }: PageQuery & { userId?: string } = {}) {
    return userId === undefined
      ? this.http.request("get", "/api/v1/audit-log", { query })
      : this.http.request("get", `${USER}/audit-log`, { path: { userId }, query });
  }

  createToken(userId: string, body: Schemas["CreateToken"] = {}) {
    return this.http.request("post", `${USER}/tokens`, { path: { userId }, body });
  }

  tokens(userId: string, query?: PageQuery) {
    return this.http.request("get", `${USER}/tokens`, { path: { userId }, query });
  }

  /** For the operator: whose a token, or a token's id, is. */
  lookUpToken(token: string) {
    const { retryForMs } = this.http;
    return this.http.request("post", "/api/v1/token-lookup", { body: { token } }, { retryForMs });
  }

  revokeToken(tokenId: string) {
    return this.http.request("delete", "/api/v1/tokens/{tokenId}", { path: { tokenId } });
  }

  #picture(userId: string): URL {
    return this.http.address(`${USER}/picture`, { path: { userId } });
  }
}
