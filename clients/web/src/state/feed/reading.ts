import { floorOf, isQuiet, isSilenced, isStreamed, type Scope, type State } from "agentteam-client";
import { indexOf } from "./window.js";

/** The rows on screen, by `seq`. `lastWhole` is the last whose end can be seen. */
export interface Sight {
  first: number;
  last: number;
  lastWhole: number;
}

/** How far someone has read. The position passes only messages that have been on their screen. */
export class Reading {
  seenSeq = 0;
  /** The newest unread message that has been seen. */
  newsSeq = 0;
  /** Whether the first unread message was in sight, so that scrolling on is reading on. */
  #isOnTrack = false;

  /** Where there is no dot though there could be, what lies ahead is the reader's own. */
  begin(state: State, scope: Scope): void {
    const isKnownRead = !scope.hasUnread && !isSilenced(state, scope) && !isQuiet(state, scope);
    if (isKnownRead) this.seenSeq = scope.lastSeq;
  }

  /** The first message that is unread, or is not loaded and so may be. */
  next(state: State, scope: Scope): number | undefined {
    const read = state.readState[scope.scopeId]?.lastReadSeq;
    if (read === undefined || !isStreamed(scope)) return undefined;
    const messages = state.timelines[scope.scopeId]?.messages ?? [];
    let seq = Math.max(read, this.seenSeq, floorOf(scope)) + 1;
    for (let at = indexOf(messages, seq); seq <= scope.lastSeq; seq++, at++) {
      const message = messages[at];
      if (message?.seq !== seq) return seq;
      if (message.authorMemberId !== state.memberId && !message.deleted) return seq;
    }
    return undefined;
  }

  see(state: State, scope: Scope, sight: Sight, hasScrolled: boolean): void {
    const next = this.next(state, scope);
    this.#isOnTrack = next === undefined || sight.first <= next || (hasScrolled && this.#isOnTrack);
    if (this.#isOnTrack) this.skipTo(state, scope, sight.lastWhole);
  }

  /** The reader has chosen to pass over everything up to here. */
  skipTo(state: State, scope: Scope, seq: number): void {
    if ((this.next(state, scope) ?? Number.POSITIVE_INFINITY) <= seq) this.newsSeq = seq;
    this.seenSeq = Math.max(this.seenSeq, seq);
  }

  /** Whether the server should be told. A dot with no unread message is for some activity. */
  isDue(state: State, scope: Scope): boolean {
    const read = state.readState[scope.scopeId]?.lastReadSeq;
    if (read === undefined || !isStreamed(scope)) return false;
    return this.newsSeq > read || (scope.hasUnread && this.next(state, scope) === undefined);
  }
}
