import { batch, signal } from "@preact/signals";
import {
  type Client,
  emptyState,
  type Message,
  type Scope,
  type State,
  type StreamEvent,
  type StreamStatus,
  tabClientId,
  type Workspace,
  type WorkspaceClient,
  WorkspaceStore,
} from "agentteam-client";
import { t } from "../words/index.js";
import { moveAfter } from "./dialogs.js";
import { Directory } from "./directory.js";
import { act } from "./notices.js";
import { navigate, type Route, route } from "./route.js";
import { keptInTab } from "./storage.js";

/** A timer, since a hidden tab gets no animation frames and its title must still change. */
const FRAME_MS = 16;

/** A conversation, or the thread under one of its messages. */
export interface Target {
  workspaceId: string;
  scopeId: string;
  rootId?: string;
}

/** After a snapshot, whatever is kept outside the store may have missed a deletion or a removal. */
export type News = StreamEvent | { type: "snapshot" };

/** The open workspace. */
export class Chat {
  readonly workspaceId: string;
  readonly api: WorkspaceClient;
  readonly store: WorkspaceStore;
  readonly directory: Directory;
  readonly status = signal<StreamStatus>("connecting");
  readonly #state = signal(emptyState);
  readonly #listeners = new Set<(news: News) => void>();
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    client: Client,
    userId: string,
    readonly workspace: Workspace,
  ) {
    this.workspaceId = workspace.workspaceId;
    this.api = client.workspace(this.workspaceId);
    this.directory = new Directory(this.api);
    this.store = new WorkspaceStore(this.api, {
      clientId: tabClientId(this.workspaceId, userId),
      storage: {
        getItem: (name) => keptInTab.get<string>(name) ?? null,
        setItem: (name, value) => keptInTab.set(name, value),
        removeItem: (name) => keptInTab.set(name, undefined),
      },
      snapshot: { advanceStreamCursor: true, source: "web" },
      onSnapshot: () => this.#tell({ type: "snapshot" }),
      onEvent: (event) => this.#tell(event),
      onAgentStatus: (statuses) => this.directory.setStatuses(statuses),
    });
    this.store.subscribe(() => {
      this.#timer ??= setTimeout(() => this.publish(), FRAME_MS);
    });
  }

  /** The store's state as of the last frame. A view that reads it is drawn at every change. */
  get state(): State {
    return this.#state.value;
  }

  get isAdmin(): boolean {
    return this.state.viewerRole === "owner" || this.state.viewerRole === "admin";
  }

  get isGuest(): boolean {
    return this.state.viewerRole === "guest";
  }

  /** Bring `state` up to date now, as after a load whose result is about to be shown. */
  publish(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const { state, status } = this.store;
    const isBack = status === "connected" && this.status.peek() !== status;
    batch(() => {
      this.#state.value = state;
      this.status.value = status;
    });
    if (isBack) {
      this.directory.askAgain();
      this.listPeople();
    }
  }

  /** Returns the function that unsubscribes. */
  listen(listener: (news: News) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Where a scope is shown, at the message `seq` if given. A thread is beside its parent. */
  routeTo({ scopeId, parentScopeId, parentMessageId }: Scope, seq?: number): Route {
    const { workspaceId } = this;
    return parentScopeId && parentMessageId
      ? { workspaceId, scopeId: parentScopeId, thread: parentMessageId, reply: seq }
      : { workspaceId, scopeId, at: seq };
  }

  openScope(scope: Scope, seq?: number): void {
    navigate(this.routeTo(scope, seq));
  }

  /** For a dialog: makes a channel or a DM, and opens it. */
  openNew(request: Parameters<WorkspaceClient["createScope"]>[0]): Promise<void> {
    return moveAfter(this.api.createScope(request), (scope) => this.openScope(scope));
  }

  openThread({ scopeId, messageId }: Message): void {
    navigate({ ...route.peek(), scopeId, thread: messageId, reply: undefined });
  }

  /** A list that a thread had covered comes back. */
  closeSide(): void {
    const { thread, reply: _, ...rest } = route.peek();
    const { workspaceId, scopeId, at } = rest;
    navigate(thread ? rest : { workspaceId, scopeId, at });
  }

  /** Show a search or the mentions, beside the conversation if there is room. */
  openList(list: Pick<Route, "search" | "mode" | "view">): void {
    const { workspaceId, scopeId, at } = route.peek();
    navigate({ workspaceId, scopeId, at, front: at ? "list" : undefined, ...list });
  }

  /** Go to a message of the open list, which stays in the address. */
  openResult(scope: Scope, seq: number): void {
    const { search, mode, view } = route.peek();
    navigate({ ...this.routeTo(scope, seq), search, mode, view });
  }

  closeMain(options?: { replace: boolean }): void {
    navigate({ workspaceId: this.workspaceId }, options);
  }

  async join(scopeId: string): Promise<void> {
    await this.api.changeScope(scopeId, { addMemberIds: [this.store.state.memberId] });
  }

  async leave(scopeId: string): Promise<void> {
    if (route.peek().scopeId === scopeId) this.closeMain();
    await this.api.changeScope(scopeId, { removeMemberIds: [this.store.state.memberId] });
  }

  /** Those who can be named or invited. A guest knows only the people in a scope. */
  listPeople(): void {
    const { scopeId } = route.peek();
    if (this.store.state.viewerRole !== "guest") void act(() => this.directory.listAll());
    else if (scopeId) void act(() => this.directory.listScope(scopeId));
  }

  peersIn(scope: Scope): string[] {
    const { memberId } = this.workspace;
    const others = scope.memberIds?.filter((id) => id !== memberId) ?? [];
    return others.length ? others : [memberId];
  }

  titleOf(scope: Scope): string {
    if (scope.type === "dm") return this.peersIn(scope).map(this.directory.labelOf).join(", ");
    if (scope.type === "channel") return scope.name ?? "";
    const parent = this.state.scopes[scope.parentScopeId ?? ""];
    return parent ? t("Thread in {title}", { title: this.titleOf(parent) }) : t("Thread");
  }

  #tell(news: News): void {
    // The first follows an erasure, and a snapshot may stand in for it.
    if (news.type === "membership.changed" || news.type === "snapshot") {
      void act(() => this.directory.refresh({ mayList: this.store.state.viewerRole !== "guest" }));
    }
    for (const listener of this.#listeners) listener(news);
  }
}
