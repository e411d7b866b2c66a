import { Accounts, type PageQuery } from "./accounts.js";
import { Http, type HttpOptions } from "./http.js";
import { randomId } from "./identity.js";
import { Auth } from "./signing-in.js";
import type { SocketClass } from "./socket.js";
import type { Schemas, Workspace } from "./types.js";
import { WorkspaceClient } from "./workspace.js";

export interface ClientOptions extends HttpOptions {
  /** The global one unless given. */
  WebSocket?: SocketClass;
}

export class Client extends Http {
  readonly auth = new Auth(this);
  readonly accounts = new Accounts(this);
  readonly Socket: SocketClass | undefined;

  constructor(options: ClientOptions) {
    super(options);
    this.Socket = options.WebSocket ?? globalThis.WebSocket;
  }

  me(): Promise<Schemas["Me"]> {
    return this.request("get", "/api/v1/me", {});
  }

  /** Every workspace of the user, each with its red dot. */
  async workspaces(): Promise<Workspace[]> {
    const all: Workspace[] = [];
    const fetchPage = (cursor?: string) =>
      this.request("get", "/api/v1/workspaces", { query: { cursor } });
    for await (const page of pages(fetchPage)) all.push(...page.workspaces);
    return all;
  }

  /** Repeats until the server answers, and creates it once. */
  createWorkspace(name: string, clientRequestId: string = randomId()): Promise<Workspace> {
    const input = { body: { name, clientRequestId } };
    return this.request("post", "/api/v1/workspaces", input, { retryForMs: this.retryForMs });
  }

  /** Whether a workspace, or a channel of one that the user is in, has been deleted for good. */
  async isErased(subjectId: string): Promise<boolean> {
    const input = { path: { subjectId } };
    return (await this.request("get", "/api/v1/erased/{subjectId}", input)).erased;
  }

  /** How far the erasure of a user, a channel or a workspace has got. */
  erasure(subjectId: string) {
    return this.request("get", "/api/v1/erasures/{subjectId}", { path: { subjectId } });
  }

  /** For the operator. */
  erasures(query?: PageQuery) {
    return this.request("get", "/api/v1/erasures", { query });
  }

  /** For the operator: drops the record of a finished one. */
  forgetErasure(subjectId: string) {
    return this.request("delete", "/api/v1/erasures/{subjectId}", { path: { subjectId } });
  }

  /** The `applicationServerKey` for `pushManager.subscribe`. */
  async pushKey(): Promise<string> {
    return (await this.request("get", "/api/v1/push/key", {})).publicKey;
  }

  /** Takes a `PushSubscription`'s `toJSON()`. It lasts for as long as this client's token. */
  subscribePush(
    { endpoint = "", keys = {} }: { endpoint?: string; keys?: Record<string, string> },
    { preview = true } = {},
  ) {
    const body = { endpoint, keys: { p256dh: keys.p256dh ?? "", auth: keys.auth ?? "" }, preview };
    const options = { retryForMs: this.retryForMs };
    return this.request("post", "/api/v1/push/subscriptions", { body }, options);
  }

  pushSubscriptions() {
    return this.request("get", "/api/v1/push/subscriptions", {});
  }

  unsubscribePush(subscriptionId: string) {
    const input = { path: { subscriptionId } };
    return this.request("delete", "/api/v1/push/subscriptions/{subscriptionId}", input);
  }

  workspace(workspaceId: string): WorkspaceClient {
    return new WorkspaceClient(this, workspaceId);
  }
}

/** Every page of a listing. One before the last may be short or empty. */
export async function* pages<Page extends { nextCursor: string | null }>(
  fetchPage: (cursor?: string) => Promise<Page>,
): AsyncGenerator<Page> {
  let cursor: string | undefined;
  do {
    const page = await fetchPage(cursor);
    yield page;
    cursor = page.nextCursor ?? undefined;
  } while (cursor);
}
