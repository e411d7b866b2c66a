import { ApiError } from "./errors.js";
import type { CallOptions } from "./http.js";
import { type Action, leavesGap, reduce } from "./reducer.js";
import { emptyState, floorOf, isStreamed, type State } from "./state.js";
import type { EventStream, StreamOptions, StreamStatus } from "./stream.js";
import type { Delta, Message, StreamEvent } from "./types.js";
import type { HistoryQuery, WorkspaceClient } from "./workspace.js";

export type StoreOptions = Pick<
  StreamOptions,
  "clientId" | "storage" | "snapshot" | "onAgentStatus"
> & {
  /** These two are called once the news is part of `state`. */
  onSnapshot?(): void;
  onEvent?(event: StreamEvent): void;
};

const LONGEST_PAGE = 200;

/** A live `State`: the stream, the reducer, and the calls that fill in what events leave out. */
export class WorkspaceStore {
  state: State = emptyState;
  status: StreamStatus = "connecting";
  readonly stream: EventStream;
  readonly #listeners = new Set<() => void>();
  /** A load outlasts any outage, since the event that needs it is not acked until it is done. */
  readonly #patiently: CallOptions;

  constructor(
    readonly api: WorkspaceClient,
    options: StoreOptions,
  ) {
    this.stream = api.stream({
      ...options,
      coldStart: true,
      onSnapshot: (snapshot) => {
        this.dispatch({ type: "snapshot", snapshot });
        options.onSnapshot?.();
      },
      onHello: async (hello) => {
        this.dispatch({ type: "role", role: hello.viewerRole });
        await this.#forgetLostWhileAway();
      },
      onDelta: (delta) => this.#append(delta),
      onEvent: async (event) => {
        await this.#apply(event);
        options.onEvent?.(event);
      },
      onStatus: (status) => {
        this.status = status;
        this.#notify();
      },
    });
    this.#patiently = { signal: this.stream.signal, retryForMs: Number.POSITIVE_INFINITY };
  }

  /** Returns the function that unsubscribes. */
  subscribe(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  dispatch(...actions: Action[]): void {
    this.state = actions.reduce(reduce, this.state);
    this.#notify();
  }

  /** Load a scope and its newest page. False, and it is forgotten, if it cannot be seen. */
  async open(scopeId: string): Promise<boolean> {
    const known = this.state.scopes[scopeId];
    // No events have kept its messages current.
    if (known && !isStreamed(known)) this.dispatch({ type: "forget", scopeId });
    const load = async () => {
      await this.#loadScope(scopeId);
      await this.#complete(scopeId);
      const scope = this.state.scopes[scopeId];
      if (scope && !isStreamed(scope)) await this.loadMessages(scopeId);
    };
    // A `scope.removed` may drop it meanwhile, though a thread that one has left can still be seen.
    while (await this.#unlessGone(scopeId, load)) if (scopeId in this.state.scopes) return true;
    return false;
  }

  /** With no bound, the newest page. */
  async loadMessages(scopeId: string, query: HistoryQuery = {}): Promise<void> {
    await this.#loadPage(scopeId, query);
  }

  loadMoreConversations(): Promise<void> {
    return this.#load(async () => {
      const cursor = this.state.nextCursor;
      return cursor
        ? [{ type: "conversations", page: await this.api.conversations({ cursor }) }]
        : [];
    });
  }

  /** Show the result of a send, edit or delete without waiting for its event. */
  async keep(call: Promise<Message>): Promise<Message> {
    const { epoch } = this.state;
    const message = await call;
    if (epoch === this.state.epoch) {
      this.dispatch({ type: "messages", scopeId: message.scopeId, messages: [message] });
    }
    return message;
  }

  async markRead(scopeId: string, seq: number): Promise<void> {
    await this.#loadReadState(scopeId, { seq });
    if (this.state.scopes[scopeId]?.hasUnread) await this.#loadScope(scopeId);
  }

  async #apply(event: StreamEvent): Promise<void> {
    const { scopeId, type } = event;
    const apply = () => this.dispatch({ type: "event", event, now: Date.now() });
    if (type === "membership.changed") {
      apply();
      return this.#dropUnstreamed();
    }
    if (!scopeId || type === "scope.removed" || type === "presence.changed") return apply();
    await this.#unlessGone(scopeId, async () => {
      if (type !== "scope.upserted" && !this.state.scopes[scopeId]) await this.#loadScope(scopeId);
      const doubts = this.#doubtsAfter(event);
      apply();
      await this.#complete(scopeId);
      for (const doubted of doubts) await this.#loadScope(doubted);
      await this.#refreshUnfollowedThread(event);
      await this.#refreshEmptied(event);
      // A subscription's events begin here, and what came before is not replayed.
      if (type === "scope.upserted" && !event.payload.scope.joined) await this.#reload(scopeId);
    });
  }

  /** No replay tells of a channel that was only looked at, and has been erased or made private. */
  async #forgetLostWhileAway(): Promise<void> {
    for (const { scopeId, joined, parentScopeId } of Object.values(this.state.scopes)) {
      if (!joined && !parentScopeId && this.state.timelines[scopeId]) {
        await this.#unlessGone(scopeId, () => this.#loadScope(scopeId));
      }
    }
  }

  /** Someone may have been erased, and no event tells of their messages in these scopes. */
  async #dropUnstreamed(): Promise<void> {
    const held = Object.values(this.state.scopes).filter((scope) => !isStreamed(scope));
    const shown = held.filter(({ scopeId }) => this.stream.isShown(scopeId));
    const needed = new Set(shown.flatMap((scope) => [scope.scopeId, scope.parentScopeId]));
    for (const { scopeId } of held) {
      if (needed.has(scopeId)) await this.#unlessGone(scopeId, () => this.#reload(scopeId, true));
      else this.dispatch({ type: "forget", scopeId });
    }
  }

  /** The newest page, and every older message that is held. */
  async #reload(scopeId: string, evenIfHidden = false): Promise<void> {
    let beforeSeq: number | undefined;
    do {
      const query = beforeSeq ? { beforeSeq, limit: LONGEST_PAGE } : {};
      const firstSeq = (await this.#loadPage(scopeId, query))[0]?.seq ?? 0;
      const older = this.state.timelines[scopeId]?.messages.findLast(({ seq }) => seq < firstSeq);
      beforeSeq = older && older.seq + 1;
    } while (beforeSeq && (evenIfHidden || this.stream.isShown(scopeId)));
  }

  async #append(delta: Delta): Promise<void> {
    const { scopeId, messageId } = delta;
    if (leavesGap(this.state, delta)) {
      await this.#unlessGone(scopeId, () =>
        this.#load(async () => {
          const message = await this.api.message({ scopeId, messageId }, this.#patiently);
          return [{ type: "messages", scopeId, messages: [message] }];
        }),
      );
    }
    this.dispatch({ type: "delta", delta });
  }

  /** The scopes whose red dot may change in a way that only the server can work out. */
  #doubtsAfter(event: StreamEvent): string[] {
    const { memberId, scopes } = this.state;
    const scope = scopes[event.scopeId ?? ""];
    if (!scope) return [];
    if (
      event.type === "scope.upserted" &&
      event.payload.scope.notification !== scope.notification
    ) {
      return Object.keys(scopes).filter((id) => scopes[id]?.parentScopeId === scope.scopeId);
    }
    const isDoubted =
      event.type === "reaction.changed"
        ? event.payload.authorMemberId === memberId && event.payload.added !== scope.hasUnread
        : event.type === "message.deleted" && scope.hasUnread;
    return isDoubted ? [scope.scopeId] : [];
  }

  /** Only followers and subscribers are sent a thread's replies, but everyone sees its badge change. */
  async #refreshUnfollowedThread(event: StreamEvent): Promise<void> {
    if (event.type !== "message.updated" && event.type !== "thread.updated") return;
    const root = event.type === "thread.updated" ? event.payload : event.payload.message;
    const thread = this.state.scopes[root.thread?.scopeId ?? ""];
    if (!thread || thread.joined || this.stream.isShown(thread.scopeId)) return;
    await this.loadMessages(thread.scopeId);
  }

  /** A message that was purged before its event came has still moved its conversation up. */
  async #refreshEmptied(event: StreamEvent): Promise<void> {
    if (event.type !== "scope.upserted") return;
    const { scope } = event.payload;
    const isEmptied = scope.lastSeq > 0 && floorOf(scope) >= scope.lastSeq;
    if (isEmptied && isStreamed(scope)) await this.#loadConversation(scope.conversationId);
  }

  async #complete(scopeId: string): Promise<void> {
    const scope = this.state.scopes[scopeId];
    if (!scope) return;
    const { parentScopeId, conversationId } = scope;
    if (parentScopeId && !this.state.scopes[parentScopeId]) {
      await this.#loadScope(parentScopeId);
      await this.#complete(parentScopeId);
    }
    if (!isStreamed(scope)) return;
    if (!this.state.timelines[scopeId]?.isLoaded) await this.loadMessages(scopeId);
    // Marking position zero moves nothing, and the answer holds the read state.
    if (!this.state.readState[scopeId])
      await this.#loadReadState(scopeId, { seq: 0, activitySeq: 0 });
    if (!this.state.conversations[scopeId]) await this.#loadConversation(conversationId);
  }

  #loadConversation(conversationId: string): Promise<void> {
    return this.#load(async () => {
      const conversation = await this.api.conversation(conversationId, this.#patiently);
      return [{ type: "conversation", conversation }];
    });
  }

  async #loadPage(scopeId: string, query: HistoryQuery): Promise<Message[]> {
    const isNewestPage = query.beforeSeq == null && query.afterSeq == null;
    let messages: Message[] = [];
    await this.#load(async () => {
      ({ messages } = await this.api.history(scopeId, query, this.#patiently));
      return [{ type: "messages", scopeId, messages, isNewestPage }];
    });
    return messages;
  }

  #loadScope(scopeId: string): Promise<void> {
    return this.#load(async () => [
      { type: "scope", scope: await this.api.scope(scopeId, this.#patiently) },
    ]);
  }

  #loadReadState(scopeId: string, target: { seq: number; activitySeq?: number }): Promise<void> {
    return this.#load(async () => {
      const answer = await this.api.markRead([{ scopeId, ...target }], this.#patiently);
      return Object.values(answer.readState).map((readState) => ({ type: "readState", readState }));
    });
  }

  /** Asks again if something was forgotten meanwhile, so that a late answer cannot restore it. */
  async #load(ask: () => Promise<Action[]>): Promise<void> {
    for (;;) {
      const { epoch } = this.state;
      const actions = await ask();
      if (epoch === this.state.epoch) return this.dispatch(...actions);
    }
  }

  /** False if it is gone. */
  async #unlessGone(scopeId: string, work: () => Promise<void>): Promise<boolean> {
    try {
      await work();
      return true;
    } catch (error) {
      // After a 401 the stream ends by itself, and says why.
      if (!(error instanceof ApiError) || ![401, 403, 404].includes(error.status)) throw error;
      this.dispatch({ type: "forget", scopeId });
      return false;
    }
  }

  #notify(): void {
    for (const listener of this.#listeners) listener();
  }
}
