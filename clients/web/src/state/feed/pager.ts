import { signal } from "@preact/signals";
import type { HistoryQuery, Scope } from "agentteam-client";
import type { Chat } from "../chat.js";
import { explain } from "../notices.js";

const PAGE = 50;
/** Messages to load above one that is sought. */
const LEAD = 10;

/** Loads a pane's history, a page at a time. */
export class Pager {
  readonly isBusy = signal(false);
  /** Nothing is loaded until it is cleared. */
  readonly failure = signal("");
  /** A page that brought nothing must not be asked for without end. */
  readonly #asked = new Set<string>();

  constructor(readonly chat: Chat) {}

  /** A page of long messages can end before the one sought; the next then starts with it. */
  around(scope: Scope, seq: number): void {
    this.page(scope, { afterSeq: Math.max(0, seq - LEAD) });
    this.page(scope, { afterSeq: seq - 1 });
  }

  page({ scopeId, lastSeq }: Scope, query: HistoryQuery): void {
    const { store } = this.chat;
    const key = JSON.stringify([query, store.state.epoch, query.afterSeq && lastSeq]);
    if (this.isBusy.peek() || this.failure.peek() || this.#asked.has(key)) return;
    this.isBusy.value = true;
    store
      .loadMessages(scopeId, { ...query, limit: PAGE })
      .then(
        () => this.#asked.add(key),
        (error) => {
          this.failure.value = explain(error);
        },
      )
      .finally(() => {
        this.chat.publish();
        this.isBusy.value = false;
      });
  }
}
