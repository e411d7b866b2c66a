import { effect, signal, untracked } from "@preact/signals";
import { ApiError, type Client, type Schemas, StreamEnded, type Workspace } from "agentteam-client";
import { t } from "../words/index.js";
import { Chat, type News } from "./chat.js";
import { closeDialog, moveAfter } from "./dialogs.js";
import { act, explain, notify } from "./notices.js";
import { navigate, route } from "./route.js";
import { keptSession, restartRefused } from "./session.js";
import { kept } from "./storage.js";

const LAST_WORKSPACE = "workspace";
const POLL_MS = 10_000;
const SETTLE_MS = 300;

/** A signed-in user: their workspaces, and the one that is open. */
export class Account {
  readonly workspaces = signal<Workspace[]>([]);
  readonly chat = signal<Chat | undefined>();
  /** Why the open workspace has stopped. */
  readonly failure = signal("");
  /** The chat that took the place of a workspace which was lost while it was open. */
  refuge: Chat | undefined;
  #refreshTimer: ReturnType<typeof setTimeout> | undefined;
  #refreshes = 0;
  /** A workspace in the address that is not in the list, which may be out of date. */
  #sought: string | undefined;
  readonly #token = keptSession()?.token ?? "";

  constructor(
    readonly client: Client,
    readonly me: Schemas["Me"],
    workspaces: Workspace[],
  ) {
    this.workspaces.value = workspaces;
    effect(() => {
      const [{ workspaceId }] = [route.value, this.workspaces.value];
      untracked(() => this.#follow(workspaceId));
    });
    // A stream covers one workspace, so the others' dots are asked for.
    setInterval(() => this.refreshSoon(), POLL_MS);
    addEventListener("focus", () => this.refreshSoon());
    for (const change of ["online", "offline"]) {
      addEventListener(change, () => this.chat.value?.store.stream.reconnect());
    }
  }

  /** The open one as it is now. The chat's copy misses a new name. */
  get workspace(): Workspace | undefined {
    return this.#find(this.chat.value?.workspaceId);
  }

  /** Start the workspace's stream afresh. */
  enter(workspace: Workspace | undefined): void {
    if (this.chat.value) closeDialog();
    this.chat.value?.store.stream.stop();
    this.failure.value = "";
    const chat = workspace && new Chat(this.client, this.me.userId, workspace);
    this.chat.value = chat;
    if (!chat) return;
    kept.set(LAST_WORKSPACE, chat.workspaceId);
    chat.listen((news) => this.#onNews(news));
    chat.store.stream.run().catch((error) => this.#onEnded(chat, error));
  }

  create(name: string): Promise<void> {
    return this.#openNew(this.client.createWorkspace(name));
  }

  join(code: string): Promise<void> {
    return this.#openNew(this.client.auth.acceptInvitation({ code }));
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
          void restartRefused(this.#token);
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

  #openNew(joining: Promise<{ workspaceId: string }>): Promise<void> {
    const listing = joining.then((joined) => this.refresh().then(() => joined));
    return moveAfter(listing, ({ workspaceId }) => navigate({ workspaceId }));
  }

  #follow(workspaceId: string | undefined): void {
    const [wanted, open] = [this.#find(workspaceId), this.chat.value?.workspace];
    if (wanted) {
      if (workspaceId !== open?.workspaceId) this.enter(wanted);
    } else if (workspaceId && workspaceId !== open?.workspaceId) {
      if (workspaceId !== this.#sought) void act(() => this.#seek(workspaceId));
    } else if (open && workspaceId) {
      notify(t("You are no longer a member of {name}.", { name: open.name }));
      this.#fallBack();
      this.refuge = this.chat.value;
    } else {
      this.#fallBack();
    }
  }

  async #seek(workspaceId: string): Promise<void> {
    this.#sought = workspaceId;
    try {
      this.workspaces.value = await this.client.workspaces();
    } finally {
      this.#sought = undefined;
    }
    if (this.#find(workspaceId) || route.peek().workspaceId !== workspaceId) return;
    notify(
      t(
        "That link leads to a workspace that {name} is not in. Ask one of its admins for an invitation.",
        { name: this.me.name },
      ),
    );
    this.#fallBack();
  }

  #fallBack(): void {
    const workspace = this.#find(kept.get(LAST_WORKSPACE)) ?? this.workspaces.value[0];
    if (workspace?.workspaceId !== this.chat.value?.workspaceId) this.enter(workspace);
    if (workspace || route.peek().workspaceId) {
      navigate({ workspaceId: workspace?.workspaceId }, { replace: true });
    }
  }

  #find(workspaceId: string | undefined): Workspace | undefined {
    return this.workspaces.value.find((workspace) => workspace.workspaceId === workspaceId);
  }

  #onNews({ type }: News): void {
    const mayPutOutDot = !["message.created", "presence.changed"].includes(type);
    if (mayPutOutDot && this.workspace?.hasUnread) this.refreshSoon();
  }

  #onEnded(chat: Chat, error: unknown): void {
    if (chat !== this.chat.value) return;
    const reason = error instanceof StreamEnded ? error.reason : "";
    if (reason === "member_removed" || reason === "not_found") {
      const others = this.workspaces.value.filter((w) => w.workspaceId !== chat.workspaceId);
      this.workspaces.value = others;
    } else {
      this.failure.value = explain(error);
      this.refreshSoon(); // It signs out if the token is the cause.
    }
  }
}
