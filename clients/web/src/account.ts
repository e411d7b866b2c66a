import { ApiError, type Client, type Schemas, StreamEnded, type Workspace } from "agentteam-client";
import { Chat } from "./chat.js";
import { act, redraw } from "./dom.js";
import { explain, notice } from "./notices.js";
import { Outbox, type Outgoing } from "./outbox.js";
import { LAST_WORKSPACE_KEY, restartWith } from "./session.js";

const POLL_MS = 10_000;
const SETTLE_MS = 300;

/** A signed-in user: their workspaces, and the one that is open. */
export class Account {
  readonly outbox: Outbox;
  chat: Chat | undefined;
  /** Why the open workspace has stopped. */
  failure = "";
  #refreshTimer: ReturnType<typeof setTimeout> | undefined;
  #refreshes = 0;

  constructor(
    readonly client: Client,
    readonly me: Schemas["Me"],
    public workspaces: Workspace[],
  ) {
    this.outbox = new Outbox(`agentteam:outbox:${me.userId}`, (entry) => this.#deliver(entry));
    this.followAddress();
    // A stream covers one workspace, so the others' dots are asked for.
    setInterval(() => this.refreshSoon(), POLL_MS);
    addEventListener("focus", () => this.refreshSoon());
    for (const change of ["online", "offline"]) {
      addEventListener(change, () => this.chat?.store.stream.reconnect());
    }
  }

  followAddress(): void {
    const [, workspaceId, scopeId] = location.hash.split("/");
    const workspace =
      this.#find(workspaceId) ??
      this.#find(localStorage.getItem(LAST_WORKSPACE_KEY)) ??
      this.workspaces[0];
    if (workspace !== this.#find(this.chat?.workspaceId)) this.enter(workspace);
    if (workspace?.workspaceId !== workspaceId) return;
    if (scopeId) this.chat?.open(scopeId);
    else this.chat?.closeMain();
  }

  enter(workspace: Workspace | undefined): void {
    this.chat?.close();
    this.failure = "";
    const chat = workspace && new Chat(this, workspace);
    this.chat = chat;
    if (!chat) return;
    localStorage.setItem(LAST_WORKSPACE_KEY, chat.workspaceId);
    chat.store.stream.run().catch((error) => act(() => this.#onEnded(chat, error)));
  }

  async create(name: string): Promise<void> {
    const workspace = await this.client.createWorkspace(name);
    await this.#refresh();
    this.enter(workspace);
  }

  async join(code: string): Promise<void> {
    const { workspaceId } = await this.client.auth.acceptInvitation({ code });
    await this.#refresh();
    this.enter(this.#find(workspaceId));
  }

  hasUnread({ workspaceId, hasUnread }: Workspace): boolean {
    const state = workspaceId === this.chat?.workspaceId ? this.chat.state : undefined;
    return Boolean(hasUnread) || Object.values(state?.scopes ?? {}).some((s) => s.hasUnread);
  }

  refreshSoon(): void {
    this.#refreshTimer ??= setTimeout(async () => {
      await this.#refresh().catch((error) => {
        // Any other failure shows in the connection's state, and the next poll tries again.
        if (error instanceof ApiError && error.status === 401) this.#signOutRevoked();
      });
      if (!this.chat) this.enter(this.workspaces[0]);
    }, SETTLE_MS);
  }

  async #refresh(): Promise<void> {
    clearTimeout(this.#refreshTimer);
    this.#refreshTimer = undefined;
    const turn = ++this.#refreshes;
    const workspaces = await this.client.workspaces();
    if (turn === this.#refreshes) this.workspaces = workspaces;
    redraw();
  }

  #find(workspaceId: string | null | undefined): Workspace | undefined {
    return this.workspaces.find((workspace) => workspace.workspaceId === workspaceId);
  }

  #signOutRevoked(): void {
    restartWith(null, "Your session is no longer valid. Sign in again.");
  }

  #onEnded(chat: Chat, error: unknown): void {
    if (chat !== this.chat) return;
    const reason = error instanceof StreamEnded ? error.reason : "";
    if (reason === "member_removed" || reason === "not_found") {
      notice.show(`You are no longer a member of ${chat.workspace.name}.`);
      this.workspaces = this.workspaces.filter((w) => w.workspaceId !== chat.workspaceId);
      this.enter(this.workspaces[0]);
    } else {
      this.failure = explain(error);
      this.refreshSoon(); // It signs out if the token is the cause.
    }
  }

  async #deliver({ workspaceId, scopeId, rootId, body, clientMessageId }: Outgoing): Promise<void> {
    const api = this.client.workspace(workspaceId);
    const options = { clientMessageId, retryForMs: Number.POSITIVE_INFINITY };
    const sending = rootId
      ? api.reply({ scopeId, messageId: rootId }, body, options)
      : api.send(scopeId, body, options);
    await (this.chat?.store.keep(sending) ?? sending);
  }
}
