import type { Client } from "./client.js";
import { type CursorStorage, storageKey } from "./cursors.js";
import { Daemon, type DaemonOptions } from "./daemon.js";
import type { CallOptions, Query, TransferOptions } from "./http.js";
import { randomId } from "./identity.js";
import type { paths } from "./schema.js";
import { EventStream, type StreamOptions } from "./stream.js";
import type { Delivery, Message, Schemas } from "./types.js";

const W = "/api/v1/workspaces/{workspaceId}";
const SCOPE = `${W}/scopes/{scopeId}` as const;
const MESSAGE = `${SCOPE}/messages/{messageId}` as const;
const DELIVERY = `${W}/agent-runtime/deliveries/{deliveryId}` as const;
const FILE = `${W}/files/{fileId}` as const;
const EXPORT = `${W}/exports/{exportId}` as const;
const ENDPOINT = `${W}/machines/{machineId}/endpoint` as const;
const CONVERSATION = `${W}/conversations/{conversationId}` as const;

type QueryOf<Path extends string> = Query<paths[`${typeof W}${Path}` & keyof paths]["get"]>;
export type MessageRef = Pick<Message, "scopeId" | "messageId">;
export type HistoryQuery = QueryOf<"/scopes/{scopeId}/messages">;

export interface SendOptions extends CallOptions {
  /** Made up unless given. Give one to make a send safe to repeat across restarts too. */
  clientMessageId?: string;
  /** More text will be appended. */
  streaming?: boolean;
  actions?: Schemas["Action"][];
  /** Who may choose an action. By default, any person who may write there. */
  actorIds?: string[];
  /** From `upload`. */
  fileIds?: string[];
  /** Called with those whom the body mentions and who are not in the scope, if there are any. */
  onNotInScope?(memberIds: string[]): void;
}

export interface DownloadOptions extends CallOptions {
  /** Only these bytes. As in `Blob.slice`, `end` is not included. */
  range?: { start: number; end?: number };
}

export interface SyncOptions {
  clientId: string;
  storage: CursorStorage;
  limit?: number;
}

/** The calls inside one workspace. `client.request` reaches those that have no method here. */
export class WorkspaceClient {
  constructor(
    readonly client: Client,
    readonly workspaceId: string,
  ) {}

  /** Nothing happens until `run` is called on the result. */
  stream(options: StreamOptions): EventStream {
    return new EventStream(this, options);
  }

  /** Be a machine's daemon, with its token. Asking for the next delivery acks the last, so finish
   * with each first. `serve` handles many at a time. */
  async *deliveries(options: DaemonOptions): AsyncGenerator<Delivery> {
    const daemon = new Daemon(this, options);
    for await (const delivery of daemon.deliveries()) {
      yield delivery;
      daemon.ack(delivery);
    }
  }

  /** With an agent's token: count an attempt, and get the conversation so far. */
  beginAttempt({ deliveryId }: Delivery, attempt: number, history = 50, options?: CallOptions) {
    const input = { path: this.#path({ deliveryId }), body: { attempt, history } };
    return this.client.request("post", `${DELIVERY}/attempts`, input, this.#repeatable(options));
  }

  /** With an agent's token: give up on a delivery, and have the asker told. */
  setAside({ deliveryId }: Delivery, options?: CallOptions) {
    const input = { path: this.#path({ deliveryId }) };
    return this.client.request("post", `${DELIVERY}/set-aside`, input, this.#repeatable(options));
  }

  /** Show as typing for six seconds, with no socket. */
  typing(scopeId: string, options?: CallOptions) {
    return this.client.request(
      "post",
      `${SCOPE}/typing`,
      { path: this.#path({ scopeId }) },
      options,
    );
  }

  snapshot(query?: QueryOf<"/snapshot">, options?: CallOptions) {
    return this.client.request("get", `${W}/snapshot`, { path: this.#path({}), query }, options);
  }

  /** What has changed since the last call, without a socket. The first call only marks the
   * place. A page's cursor is saved when the loop that reads it comes back for more.
   * A page without scopes comes only when its `viewerRole` is news. */
  async *sync({ clientId, storage, limit }: SyncOptions): AsyncGenerator<Schemas["SyncPage"]> {
    const { client, workspaceId } = this;
    const key = storageKey("sync", client.url, workspaceId, clientId);
    const roleKey = `${key}:role`;
    let cursor = await storage.getItem(key);
    if (!cursor) {
      await this.resetSync({ clientId, storage });
      return;
    }
    for (let hasMore = true; hasMore; ) {
      const query: { cursor: string; limit?: number } = { cursor, limit };
      const page = await client.request("get", "/api/v1/messages/sync", { query });
      const isNewRole = page.viewerRole !== (await storage.getItem(roleKey));
      if (page.scopes.length || isNewRole) yield page;
      if (isNewRole) await storage.setItem(roleKey, page.viewerRole);
      await storage.setItem(key, page.cursor);
      ({ cursor, hasMore } = page);
    }
  }

  /** Make `sync` go on from now, as is needed after a `cursor_expired`. */
  async resetSync({ clientId, storage }: SyncOptions): Promise<void> {
    const { client, workspaceId } = this;
    const input = { body: { workspaceId, clientId } };
    const path = "/api/v1/messages/sync/cursors";
    const { cursor } = await client.request("post", path, input, this.#repeatable());
    await storage.setItem(storageKey("sync", client.url, workspaceId, clientId), cursor);
  }

  /** Repeats until the server answers, and stores the message once. */
  async send(scopeId: string, body: string, options: SendOptions = {}): Promise<Message> {
    const input = { path: this.#path({ scopeId }), body: draft(body, options) };
    const path = `${SCOPE}/messages` as const;
    return sent(await this.client.request("post", path, input, this.#repeatable(options)), options);
  }

  /** As `send`, into the thread under a message. */
  async reply(root: MessageRef, body: string, options: SendOptions = {}): Promise<Message> {
    const input = { path: this.#path(root), body: draft(body, options) };
    const path = `${MESSAGE}/thread` as const;
    return sent(await this.client.request("post", path, input, this.#repeatable(options)), options);
  }

  /** Add to a streaming message that has `offset` code points. Returns how many it then has. */
  async append(message: MessageRef, offset: number, text: string, options?: CallOptions) {
    const input = { path: this.#path(message), body: { offset, text } };
    const path = `${MESSAGE}/append` as const;
    return (await this.client.request("post", path, input, this.#repeatable(options))).length;
  }

  /** End a streaming message. A `body` replaces its text. */
  async finish(message: MessageRef, end: Schemas["FinishMessage"] = {}, options?: CallOptions) {
    const input = { path: this.#path(message), body: end };
    const path = `${MESSAGE}/finish` as const;
    return (await this.client.request("post", path, input, this.#repeatable(options))).message;
  }

  /** Stop anyone's streaming message. */
  async stop(message: MessageRef): Promise<Message> {
    const input = { path: this.#path(message) };
    return (await this.client.request("post", `${MESSAGE}/stop`, input, this.#repeatable()))
      .message;
  }

  /** Choose one of a message's actions. The first choice stands. */
  async choose(message: MessageRef, actionId: string): Promise<Message> {
    const input = { path: this.#path(message), body: { actionId } };
    const path = `${MESSAGE}/actions` as const;
    return (await this.client.request("post", path, input, this.#repeatable())).message;
  }

  /** Store a file, to send with `fileIds` in this scope or its threads. A retry may leave a second
   * copy, which expires unsent. */
  async upload(scopeId: string, content: Blob, name: string, options?: TransferOptions) {
    const input = { path: this.#path({ scopeId }), query: { name } };
    const url = this.client.address(`${SCOPE}/files`, input);
    const response = await this.client.transfer(url, { method: "POST", body: content }, options);
    return (await response.json()) as Schemas["File"];
  }

  /** Read the answer with `blob()`, or as a stream from `body`. */
  download(fileId: string, { range, ...options }: DownloadOptions = {}): Promise<Response> {
    const last = range?.end === undefined ? "" : range.end - 1;
    const headers = range && { range: `bytes=${range.start}-${last}` };
    const url = this.client.address(FILE, { path: this.#path({ fileId }) });
    return this.client.transfer(url, { headers }, options);
  }

  /** A WebP of at most 720 pixels each way, for a file that has `image`. */
  async thumbnail(fileId: string, options?: CallOptions): Promise<Blob> {
    const url = this.client.address(`${FILE}/thumbnail`, { path: this.#path({ fileId }) });
    return (await this.client.transfer(url, {}, options)).blob();
  }

  /** Start an export of what the caller wrote. It goes into the audit log, and lasts a day. */
  startExport(options?: CallOptions) {
    return this.client.request("post", `${W}/exports`, { path: this.#path({}) }, options);
  }

  /** The caller's own messages, from channels that they have left too. */
  async *exportedMessages(exportId: string, options?: CallOptions) {
    const path = this.#path({ exportId });
    let cursor: string | undefined;
    do {
      const input = { path, query: { cursor, limit: 200 } };
      const page = await this.client.request("get", `${EXPORT}/messages`, input, options);
      yield* page.messages;
      cursor = page.nextCursor ?? undefined;
    } while (cursor);
  }

  /** A file of one of those messages. Read the answer as that of `download`. */
  exportedFile(exportId: string, fileId: string, options?: CallOptions): Promise<Response> {
    const path = this.#path({ exportId, fileId });
    const url = this.client.address(`${EXPORT}/files/{fileId}`, { path });
    return this.client.transfer(url, {}, options);
  }

  /** Free an upload that will not be sent. */
  discardFile(fileId: string) {
    return this.client.request("delete", FILE, { path: this.#path({ fileId }) });
  }

  history(scopeId: string, query?: HistoryQuery, options?: CallOptions) {
    const input = { path: this.#path({ scopeId }), query };
    return this.client.request("get", `${SCOPE}/messages`, input, options);
  }

  thread(root: MessageRef, query?: HistoryQuery) {
    return this.client.request("get", `${MESSAGE}/thread`, { path: this.#path(root), query });
  }

  async message(message: MessageRef, options?: CallOptions): Promise<Message> {
    const input = { path: this.#path(message) };
    return (await this.client.request("get", MESSAGE, input, options)).message;
  }

  async edit(message: MessageRef, body: string): Promise<Message> {
    const input = { path: this.#path(message), body: { body } };
    return (await this.client.request("patch", MESSAGE, input)).message;
  }

  async delete(message: MessageRef): Promise<Message> {
    return (await this.client.request("delete", MESSAGE, { path: this.#path(message) })).message;
  }

  reactions(message: MessageRef) {
    return this.client.request("get", `${MESSAGE}/reactions`, { path: this.#path(message) });
  }

  /** Who gave each reaction, for up to 200 of a message's. */
  reactors(message: MessageRef) {
    return this.client.request("get", `${MESSAGE}/reactors`, { path: this.#path(message) });
  }

  /** The 20 newest reactions by others to the caller's messages in a scope. */
  receivedReactions(scopeId: string) {
    const input = { path: this.#path({ scopeId }) };
    return this.client.request("get", `${SCOPE}/received-reactions`, input);
  }

  react(message: MessageRef, reaction: string) {
    const input = { path: this.#path(message), body: { reaction } };
    return this.client.request("post", `${MESSAGE}/reactions`, input, this.#repeatable());
  }

  unreact(message: MessageRef, reaction: string) {
    const input = { path: this.#path({ ...message, reaction }) };
    return this.client.request("delete", `${MESSAGE}/reactions/{reaction}`, input);
  }

  search(query: QueryOf<"/search">, options?: CallOptions) {
    return this.client.request("get", `${W}/search`, { path: this.#path({}), query }, options);
  }

  scopes(query?: QueryOf<"/scopes">) {
    return this.client.request("get", `${W}/scopes`, { path: this.#path({}), query });
  }

  scope(scopeId: string, options?: CallOptions) {
    return this.client.request("get", SCOPE, { path: this.#path({ scopeId }) }, options);
  }

  /** Repeats until the server answers, and creates it once. */
  createScope(scope: Schemas["CreateScope"], options?: CallOptions) {
    const body = { ...scope, clientRequestId: scope.clientRequestId ?? randomId() };
    const input = { path: this.#path({}), body };
    return this.client.request("post", `${W}/scopes`, input, this.#repeatable(options));
  }

  changeScope(scopeId: string, body: Schemas["ChangeScope"]) {
    return this.client.request("patch", SCOPE, { path: this.#path({ scopeId }), body });
  }

  scopeMembers(scopeId: string, query?: QueryOf<"/members">) {
    return this.client.request("get", `${SCOPE}/members`, { path: this.#path({ scopeId }), query });
  }

  /** The messages that mention the caller, newest first. A page may be short before the end. */
  mentions(query?: QueryOf<"/mentions">, options?: CallOptions) {
    return this.client.request("get", `${W}/mentions`, { path: this.#path({}), query }, options);
  }

  conversations(query?: QueryOf<"/conversations">) {
    return this.client.request("get", `${W}/conversations`, { path: this.#path({}), query });
  }

  conversation(conversationId: string, options?: CallOptions) {
    const input = { path: this.#path({ conversationId }) };
    return this.client.request("get", CONVERSATION, input, options);
  }

  changeConversation(conversationId: string, body: Schemas["ChangeConversation"]) {
    const input = { path: this.#path({ conversationId }), body };
    return this.client.request("patch", CONVERSATION, input);
  }

  markRead(targets: Schemas["ReadTarget"][], options?: CallOptions) {
    const input = { path: this.#path({}), body: { targets } };
    return this.client.request("post", `${W}/read`, input, this.#repeatable(options));
  }

  markAllRead() {
    return this.client.request("post", `${W}/read-all`, { path: this.#path({}) });
  }

  members(query?: QueryOf<"/members">) {
    return this.client.request("get", `${W}/members`, { path: this.#path({}), query });
  }

  member(memberId: string) {
    const input = { path: this.#path({ memberId }) };
    return this.client.request("get", `${W}/members/{memberId}`, input);
  }

  /** Its `url` posts to the channel, and is shown only this once. */
  createWebhook(scopeId: string, name: string) {
    const input = { path: this.#path({ scopeId }), body: { name } };
    return this.client.request("post", `${SCOPE}/webhooks`, input);
  }

  /** How long the workspace, or one of its scopes, keeps messages. */
  retention(scopeId?: string) {
    return scopeId === undefined
      ? this.client.request("get", `${W}/retention`, { path: this.#path({}) })
      : this.client.request("get", `${SCOPE}/retention`, { path: this.#path({ scopeId }) });
  }

  /** Deletes older messages for good, starting at once. With null, a workspace keeps everything
   * and a channel follows its workspace. */
  setRetention(days: number | null, scopeId?: string) {
    const body = { days };
    return scopeId === undefined
      ? this.client.request("patch", `${W}/retention`, { path: this.#path({}), body })
      : this.client.request("patch", `${SCOPE}/retention`, { path: this.#path({ scopeId }), body });
  }

  /** How many messages `setRetention` would delete at once. */
  async previewRetention(days: number | null, scopeId?: string): Promise<number> {
    const query: QueryOf<"/retention/preview"> = { days: days ?? undefined, scopeId };
    for (let count = 0; ; ) {
      const input = { path: this.#path({}), query };
      const page = await this.client.request("get", `${W}/retention/preview`, input);
      count += page.messages;
      if (!page.nextCursor) return count;
      query.cursor = page.nextCursor;
    }
  }

  /** A page of the purged messages whose threads still have replies, newest first. */
  keptThreads(scopeId: string, query?: QueryOf<"/scopes/{scopeId}/kept-threads">) {
    const input = { path: this.#path({ scopeId }), query };
    return this.client.request("get", `${SCOPE}/kept-threads`, input);
  }

  webhooks(scopeId: string) {
    return this.client.request("get", `${SCOPE}/webhooks`, { path: this.#path({ scopeId }) });
  }

  revokeWebhook(webhookId: string) {
    const input = { path: this.#path({ webhookId }) };
    return this.client.request("delete", `${W}/webhooks/{webhookId}`, input);
  }

  /** Have a machine's deliveries posted to a URL. The answer's `secret` verifies them. */
  setEndpoint(machineId: string, body: Schemas["SetEndpoint"]) {
    return this.client.request("post", ENDPOINT, { path: this.#path({ machineId }), body });
  }

  endpoint(machineId: string) {
    return this.client.request("get", ENDPOINT, { path: this.#path({ machineId }) });
  }

  removeEndpoint(machineId: string) {
    return this.client.request("delete", ENDPOINT, { path: this.#path({ machineId }) });
  }

  addMember(body: Schemas["AddMember"]) {
    return this.client.request("post", `${W}/members`, { path: this.#path({}), body });
  }

  /** Made once, however often the call is retried. */
  invite(body: Partial<Schemas["CreateInvitation"]> = {}, options?: CallOptions) {
    const input = { path: this.#path({}), body: { clientRequestId: randomId(), ...body } };
    return this.client.request("post", `${W}/invitations`, input, this.#repeatable(options));
  }

  invitations(query?: QueryOf<"/invitations">) {
    return this.client.request("get", `${W}/invitations`, { path: this.#path({}), query });
  }

  /** Those who have yet to claim their accounts. `invite({ memberId })` makes a link for one. */
  importedPeople(query?: QueryOf<"/imported-people">) {
    return this.client.request("get", `${W}/imported-people`, { path: this.#path({}), query });
  }

  revokeInvitation(invitationId: string) {
    const input = { path: this.#path({ invitationId }) };
    return this.client.request("delete", `${W}/invitations/{invitationId}`, input);
  }

  defaultChannels() {
    return this.client.request("get", `${W}/default-channels`, { path: this.#path({}) });
  }

  setDefaultChannels(scopeIds: string[]) {
    const input = { path: this.#path({}), body: { scopeIds } };
    return this.client.request("patch", `${W}/default-channels`, input);
  }

  /** A square WebP, for a member who has a `pictureId`. */
  async memberPicture(memberId: string, options?: CallOptions): Promise<Blob> {
    const path = this.#path({ memberId });
    const url = this.client.address(`${W}/members/{memberId}/picture`, { path });
    return (await this.client.transfer(url, {}, options)).blob();
  }

  rename(name: string) {
    return this.client.request("patch", W, { path: this.#path({}), body: { name } });
  }

  /** How much `erase` would delete. */
  previewErasure() {
    return this.client.request("get", `${W}/erasure-preview`, { path: this.#path({}) });
  }

  /** Deletes the workspace for good. For its owners and the operator. */
  erase(options?: CallOptions) {
    return this.client.request("delete", W, { path: this.#path({}) }, this.#repeatable(options));
  }

  /** How much `eraseChannel` would delete. */
  previewChannelErasure(scopeId: string) {
    const input = { path: this.#path({ scopeId }) };
    return this.client.request("get", `${SCOPE}/erasure-preview`, input);
  }

  /** Deletes a channel for good. For admins who can see it, and the operator. */
  eraseChannel(scopeId: string, options?: CallOptions) {
    const input = { path: this.#path({ scopeId }) };
    return this.client.request("delete", SCOPE, input, this.#repeatable(options));
  }

  /** Newest first. For admins and the operator. */
  auditLog(query?: QueryOf<"/audit-log">) {
    return this.client.request("get", `${W}/audit-log`, { path: this.#path({}), query });
  }

  /** For the operator. */
  appointOwner(userId: string) {
    const input = { path: this.#path({}), body: { userId } };
    return this.client.request("post", `${W}/owners`, input, this.#repeatable());
  }

  #path<Ids extends object>(ids: Ids): Ids & { workspaceId: string } {
    return { ...ids, workspaceId: this.workspaceId };
  }

  #repeatable({ signal, retryForMs = this.client.retryForMs }: CallOptions = {}): CallOptions {
    return { signal, retryForMs };
  }
}

function sent({ message, notInScope }: Schemas["Sent"], options: SendOptions): Message {
  if (notInScope) options.onNotInScope?.(notInScope);
  return message;
}

function draft(body: string, options: SendOptions) {
  const { clientMessageId = randomId(), streaming, actions, actorIds, fileIds } = options;
  return { body, clientMessageId, streaming, actions, actorIds, fileIds };
}
