import {
  conversationList,
  isStreamed,
  type Message,
  type Scope,
  type State,
  type StreamEvent,
  tabClientId,
  type Workspace,
  type WorkspaceClient,
  WorkspaceStore,
} from "agentteam-client";
import type { Account } from "./account.js";
import { Directory } from "./directory.js";
import { act, redraw } from "./dom.js";
import { notice } from "./notices.js";
import { OwnReactions } from "./reactions.js";
import { dialogs } from "./views/dialog.js";
import { Pane } from "./views/pane.js";
import { Search } from "./views/search.js";

export const WIDE_SCREEN = matchMedia("(min-width: 721px)");

/** The open workspace, and what of it is on screen. */
export class Chat {
  readonly workspaceId: string;
  readonly api: WorkspaceClient;
  readonly store: WorkspaceStore;
  readonly directory: Directory;
  readonly reactions: OwnReactions;
  main: Pane | undefined;
  side: Pane | Search | undefined;
  #mayPickFirst = WIDE_SCREEN.matches;
  #wasConnected = false;

  constructor(
    readonly account: Account,
    readonly workspace: Workspace,
  ) {
    this.workspaceId = workspace.workspaceId;
    this.api = account.client.workspace(this.workspaceId);
    this.directory = new Directory(this.api);
    this.store = new WorkspaceStore(this.api, {
      clientId: tabClientId(this.workspaceId, account.me.userId),
      storage: sessionStorage,
      snapshot: { advanceStreamCursor: true, source: "web" },
      onSnapshot: () => this.#distrustCopies(),
      onEvent: (event) => this.#onEvent(event),
      onAgentStatus: (statuses) => this.directory.setStatuses(statuses),
    });
    this.reactions = new OwnReactions(this.store);
    this.store.subscribe(() => this.#onChange());
    this.#writeAddress();
  }

  get state(): State {
    return this.store.state;
  }

  get isAdmin(): boolean {
    return this.state.viewerRole === "owner" || this.state.viewerRole === "admin";
  }

  get isGuest(): boolean {
    return this.state.viewerRole === "guest";
  }

  close(): void {
    this.store.stream.stop();
    dialogs.close();
  }

  /** `seq` is a message to show in place of the newest. */
  open(scopeId: string, seq?: number): void {
    this.#mayPickFirst = false;
    // So that a phone's Back button returns to the list.
    const leavesList = !WIDE_SCREEN.matches && location.hash.endsWith("/");
    if (leavesList) history.pushState(null, "");
    this.main = new Pane(this, scopeId, undefined, seq);
    if (this.side instanceof Pane || !WIDE_SCREEN.matches) this.side = undefined;
    this.#writeAddress();
  }

  openScope(scope: Scope, seq?: number): void {
    const { scopeId, parentScopeId, parentMessageId } = scope;
    if (parentScopeId && parentMessageId) {
      this.open(parentScopeId);
      this.side = new Pane(this, parentScopeId, parentMessageId, seq);
    } else {
      this.open(scopeId, seq);
    }
  }

  openThread(root: Message): void {
    this.side = new Pane(this, root.scopeId, root.messageId);
  }

  search(query: string): void {
    if (query.trim()) this.side = new Search(this, query.trim());
  }

  closeSide(): void {
    this.side = undefined;
    this.main?.focus();
  }

  closeMain(): void {
    this.main = undefined;
    if (this.side instanceof Pane) this.side = undefined;
    this.#writeAddress();
  }

  /** A pane's scope turned out not to be visible. */
  lose(pane: Pane): void {
    if (pane === this.side) this.side = undefined;
    if (pane !== this.main) return;
    this.closeMain();
    dialogs.close();
    notice.show("That conversation is not open to you any more.");
  }

  async join(scopeId: string): Promise<void> {
    await this.api.changeScope(scopeId, { addMemberIds: [this.state.memberId] });
  }

  async leave(scopeId: string): Promise<void> {
    if (this.main?.scopeId === scopeId) this.closeMain();
    await this.api.changeScope(scopeId, { removeMemberIds: [this.state.memberId] });
  }

  /** Those who can be named or invited. A guest knows only the people in a scope. */
  listPeople(): void {
    const scopeId = this.main?.scopeId;
    if (!this.isGuest) void act(() => this.directory.listAll());
    else if (scopeId) void act(() => this.directory.listScope(scopeId));
  }

  peersIn(scope: Scope): string[] {
    const others = scope.memberIds?.filter((id) => id !== this.state.memberId) ?? [];
    return others.length ? others : [this.state.memberId];
  }

  titleOf(scope: Scope): string {
    if (scope.type === "dm") return this.peersIn(scope).map(this.directory.nameOf).join(", ");
    if (scope.type === "channel") return scope.name ?? "";
    const parent = this.state.scopes[scope.parentScopeId ?? ""];
    return parent ? `Thread in ${this.titleOf(parent)}` : "Thread";
  }

  /** Tell the server which scopes are on screen. */
  announce(): void {
    const panes = [this.main, this.side].filter((pane) => pane instanceof Pane);
    const shown = panes.filter((pane) => pane.parent && isStreamed(pane.parent));
    this.store.stream.show(shown.flatMap((pane) => pane.scope?.scopeId ?? []));
  }

  #onChange(): void {
    const isConnected = this.store.status === "connected";
    if (isConnected && !this.#wasConnected) {
      this.directory.askAgain();
      this.listPeople();
      this.account.refreshSoon();
    }
    this.#wasConnected = isConnected;
    if (this.#mayPickFirst) {
      const first = conversationList(this.state).find(({ kind }) => kind !== "thread");
      if (first) this.open(first.scopeId);
    }
    redraw();
  }

  /** What is kept outside the store may have missed a deletion or a loss of access. */
  #distrustCopies(): void {
    this.reactions.clear();
    if (this.side instanceof Search) this.search(this.side.query);
  }

  #onEvent(event: StreamEvent): void {
    if (event.type === "membership.changed") {
      this.#distrustCopies();
    } else if (event.type === "presence.changed") {
      setTimeout(redraw, event.payload.ttlMs + 50);
    } else if (event.type === "reaction.changed") {
      this.reactions.note(event.payload);
    } else if (event.type === "scope.removed" && this.side instanceof Search) {
      this.side.forget(event.payload.scopeId);
    } else if (event.type === "message.updated" || event.type === "message.deleted") {
      if (this.side instanceof Search) this.side.revise(event.payload.message);
    }
    const mayPutOutDot = !["message.created", "presence.changed"].includes(event.type);
    const isLit = this.account.workspaces.some(
      ({ workspaceId, hasUnread }) => workspaceId === this.workspaceId && hasUnread,
    );
    if (mayPutOutDot && isLit) this.account.refreshSoon();
  }

  #writeAddress(): void {
    history.replaceState(null, "", ["#", this.workspaceId, this.main?.scopeId ?? ""].join("/"));
  }
}
