import { signal } from "@preact/signals";
import type { Scope } from "agentteam-client";
import type { Chat, News } from "../chat.js";

/** A reaction to the reader's message or, with no `reaction`, a mention added to a read one. */
export interface Cause {
  seq: number;
  memberId: string;
  reaction?: string;
}

const keyOf = ({ seq, memberId, reaction = "" }: Cause) => `${seq} ${memberId} ${reaction}`;

/** What lit a scope's dot, other than new messages. It stays listed after it is marked read. */
export class Activity {
  readonly causes = signal<Cause[]>([]);
  /** Until this is false, marking the scope read could put out a dot that nothing has explained. */
  isStale = false;
  readonly #dismissed = new Set<string>();
  #isLoading = false;
  #isBehind = false;

  constructor(readonly chat: Chat) {}

  /** `isInSight` says whether a message is under the reader's eyes now. */
  note(news: News, scopeId: string | undefined, isInSight: (seq: number) => boolean): void {
    if (news.type === "snapshot") this.expire();
    else if (news.scopeId !== scopeId) return;
    else if (news.type === "read_state.changed" && news.payload.hasMention) this.expire();
    else if (news.type === "message.deleted") this.#drop((c) => c.seq === news.payload.message.seq);
    else if (news.type === "reaction.changed") {
      const { payload } = news;
      const me = this.chat.workspace.memberId;
      if (payload.authorMemberId !== me || payload.memberId === me) return;
      if (!payload.added) this.#drop((cause) => keyOf(cause) === keyOf(payload));
      else if (isInSight(payload.seq)) this.#dismissed.add(keyOf(payload));
      else this.#add([payload]);
    }
  }

  expire(): void {
    this.isStale = this.#isBehind = true;
  }

  dismiss(causes: Cause[]): void {
    for (const cause of causes) this.#dismissed.add(keyOf(cause));
    this.#drop((cause) => this.#dismissed.has(keyOf(cause)));
  }

  /** Does nothing unless `expire` was called. A failure costs only the explanation. */
  async refresh(scope: Scope): Promise<boolean> {
    if (!this.#isBehind || this.#isLoading) return false;
    [this.#isLoading, this.#isBehind] = [true, false];
    if (scope.hasUnread) this.#add(await this.#fetch(scope).catch(() => []));
    [this.#isLoading, this.isStale] = [false, this.#isBehind];
    return true;
  }

  async #fetch({ scopeId, hasMention }: Scope): Promise<Cause[]> {
    const { api, store } = this.chat;
    const { lastReadSeq = 0, lastReadActivitySeq = 0 } = store.state.readState[scopeId] ?? {};
    const [{ reactions }, mentions] = await Promise.all([
      api.receivedReactions(scopeId),
      hasMention ? api.mentions() : undefined,
    ]);
    const edited = (mentions?.results ?? [])
      .filter((found) => found.unread && found.scopeId === scopeId && found.seq <= lastReadSeq)
      .map(({ seq, message }) => ({ seq, memberId: message.authorMemberId }));
    return [...edited, ...reactions.filter((given) => given.activitySeq > lastReadActivitySeq)];
  }

  #add(causes: Cause[]): void {
    const known = new Set([...this.#dismissed, ...this.causes.peek().map(keyOf)]);
    this.causes.value = [
      ...causes.filter((cause) => !known.has(keyOf(cause))),
      ...this.causes.peek(),
    ];
  }

  #drop(isGone: (cause: Cause) => boolean): void {
    this.causes.value = this.causes.peek().filter((cause) => !isGone(cause));
  }
}
