import { effect, signal, untracked } from "@preact/signals";
import { ApiError, type Client, type Schemas, StreamEnded, type Workspace } from "agentteam-client";
import { t } from "../words/index.js";
import { Chat, type News } from "./chat.js";
import { explain, notify } from "./notices.js";
import { navigate, route } from "./route.js";
import { LAST_WORKSPACE_KEY, restartWith } from "./session.js";

const POLL_MS = 10_000;
const SETTLE_MS = 300;

/** A signed-in user: their workspaces, and the one that is open. */
export class Account {
  readonly workspaces = signal<Workspace[]>([]);
  readonly chat = signal<Chat | undefined>();
  /** Why the open workspace has stopped. */
  readonly failure = signal("");
  #refreshTimer: ReturnType<typeof setTimeout> | undefined;
  #refreshes = 0;

  constructor(
    readonly client: Client,
    readonly me: Schemas["Me"],
    workspaces: Workspace[],
  ) {
    this.workspaces.value = workspaces;
    effect(() => {
      const wanted = this.#find(route.value.workspaceId);
      untracked(() => this.#follow(wanted));
    });
    // A stream covers one workspace, so the others' dots are asked for.
    setInterval(() => this.refreshSoon(), POLL_MS);
    addEventListener("focus", () => this.refreshSoon());
    for (const change of ["online", "offline"]) {
      addEventListener(change, () => this.chat.value?.store.stream.reconnect());
    }
  }

  /** Start the workspace's stream afresh. */
  enter(workspace: Workspace | undefined): void {
    this.chat.value?.store.stream.stop();
    this.failure.value = "";
    const chat = workspace && new Chat(this.client, this.me.userId, workspace);
    this.chat.value = chat;
    if (!chat) return;
    localStorage.setItem(LAST_WORKSPACE_KEY, chat.workspaceId);
    chat.listen((news) => this.#onNews(chat, news));
    chat.store.stream.run().catch((error) => this.#onEnded(chat, error));
  }

  async create(name: string): Promise<void> {
    const { workspaceId } = await this.client.createWorkspace(name);
    await this.refresh();
    navigate({ workspaceId });
  }

  async join(code: string): Promise<void> {
    const { workspaceId } = await this.client.auth.acceptInvitation({ code });
    await this.refresh();
    navigate({ workspaceId });
  }

  hasUnread({ workspaceId, hasUnread }: Workspace): boolean {
    const chat = this.chat.value;
    const state = workspaceId === chat?.workspaceId ? chat.state : undefined;
    return Boolean(hasUnread) || Object.values(state?.scopes ?? {}).some((s) => s.hasUnread);
  }

  refreshSoon(): void {
    this.#refreshTimer ??= setTimeout(() => {
      this.refresh().catch((error) => {
        // Any other failure shows in the connection's state, and the next poll tries again.
        if (error instanceof ApiError && error.status === 401) {
          restartWith(null, t("Your session is no longer valid. Sign in again."));
        }
      });
    }, SETTLE_MS);
  }

  async refresh(): Promise<void> {
    clearTimeout(this.#refreshTimer);
    this.#refreshTimer = undefined;
    const turn = ++this.#refreshes;
    const workspaces = await this.client.workspaces();
    if (turn === this.#refreshes) this.workspaces.value = workspaces;
  }

  #follow(wanted: Workspace | undefined): void {
    const workspace =
      wanted ?? this.#find(localStorage.getItem(LAST_WORKSPACE_KEY)) ?? this.workspaces.value[0];
    if (workspace?.workspaceId !== this.chat.value?.workspaceId) this.enter(workspace);
    if (workspace && !wanted) navigate({ workspaceId: workspace.workspaceId }, { replace: true });
  }

  #find(workspaceId: string | null | undefined): Workspace | undefined {
    return this.workspaces.value.find((workspace) => workspace.workspaceId === workspaceId);
  }

  #onNews(chat: Chat, { type }: News): void {
    const mayPutOutDot = !["message.created", "presence.changed"].includes(type);
    if (mayPutOutDot && this.#find(chat.workspaceId)?.hasUnread) this.refreshSoon();
  }

  #onEnded(chat: Chat, error: unknown): void {
    if (chat !== this.chat.value) return;
    const reason = error instanceof StreamEnded ? error.reason : "";
    if (reason === "member_removed" || reason === "not_found") {
      notify(t("You are no longer a member of {name}.", { name: chat.workspace.name }));
      const others = this.workspaces.value.filter((w) => w.workspaceId !== chat.workspaceId);
      this.workspaces.value = others;
    } else {
      this.failure.value = explain(error);
      this.refreshSoon(); // It signs out if the token is the cause.
    }
  }
}
