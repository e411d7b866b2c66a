import type { Http } from "./http.js";
import type { Schemas } from "./types.js";

const USER = "/api/v1/users/{userId}";

/** Getting a token, and looking after sessions and passwords. The calls that return a token need
 * none. Wherever a code goes, its whole link will do. */
export class Auth {
  constructor(readonly http: Http) {}

  methods() {
    return this.http.request("get", "/api/v1/sign-in-methods", {});
  }

  /** Makes a new server's first account and workspace. */
  setUp(body: Schemas["SetUp"]) {
    return this.http.request("post", "/api/v1/set-up", { body });
  }

  signIn(body: Schemas["SignIn"]) {
    return this.http.request("post", "/api/v1/sessions", { body });
  }

  /** Keep `flow`, and send the browser to `url`. */
  startSso() {
    return this.http.request("post", "/api/v1/sso/start", {});
  }

  finishSso(body: Schemas["FinishSso"]) {
    return this.http.request("post", "/api/v1/sso/finish", { body });
  }

  previewInvitation(code: string) {
    return this.http.request("post", "/api/v1/invitations/preview", { body: { code } });
  }

  /** As this client's user or, on a client without a token, with a new account. */
  acceptInvitation(body: Schemas["AcceptInvitation"]) {
    return this.http.request("post", "/api/v1/invitations/accept", { body });
  }

  /** Revokes this client's token. */
  signOut() {
    return this.http.request("delete", "/api/v1/sessions/current", {}, { retryForMs: 0 });
  }

  async sessions(userId: string) {
    return (await this.http.request("get", `${USER}/sessions`, { path: { userId } })).sessions;
  }

  revokeSession(tokenId: string) {
    const input = { path: { tokenId } };
    return this.http.request("delete", "/api/v1/tokens/{tokenId}", input, { retryForMs: 0 });
  }

  /** All but this client's own. */
  revokeSessions(userId: string) {
    return this.http.request("delete", `${USER}/sessions`, { path: { userId } });
  }

  createSignInLink(userId: string) {
    return this.http.request("post", `${USER}/sign-in-links`, { path: { userId } });
  }

  passwordState(userId: string) {
    return this.http.request("get", `${USER}/password`, { path: { userId } });
  }

  setPassword(userId: string, body: Schemas["SetPassword"]) {
    return this.http.request("post", `${USER}/password`, { path: { userId }, body });
  }

  /** For the operator. */
  clearPassword(userId: string) {
    return this.http.request("delete", `${USER}/password`, { path: { userId } });
  }
}
