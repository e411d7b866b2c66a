import { type HistoryQuery, isStreamed, type Message, messageRun } from "agentteam-client";
import { act, type Child, h } from "../dom.js";
import { explain } from "../notices.js";
import { dayOf, isSameDay } from "../time.js";
import { MessageRow, PendingRow } from "./message.js";
import type { Pane } from "./pane.js";
import { counted, Icon } from "./parts.js";
import { Scroller } from "./scroller.js";

const PAGE = 50;
const KEPT_AT_END = 150;
const GROUPED_MS = 5 * 60_000;
const READ_DELAY_MS = 300;

/** A pane's messages. It pages in both directions, and marks what has been seen as read. */
export class Feed {
  readonly #scroller = new Scroller();
  #shown: readonly Message[] = [];
  #firstSeq = 0;
  /** A message that the list must include, when it is not showing the newest. */
  #anchorSeq: number | undefined;
  #soughtSeq: number | undefined;
  #firstUnreadSeq: number | null | undefined;
  #isPaging = false;
  #lastAsked = "";
  #isMarking = false;
  #failure = "";

  constructor(
    readonly pane: Pane,
    readonly highlightedSeq?: number,
  ) {
    this.#anchorSeq = this.#soughtSeq = highlightedSeq;
  }

  showNewest(): void {
    this.#anchorSeq = this.#soughtSeq = undefined;
    this.#scroller.isAtEnd = true;
  }

  newestOwn(): Message | undefined {
    const { memberId } = this.pane.chat.state;
    return this.#shown.findLast((message) => message.authorMemberId === memberId && message.body);
  }

  get #hasNewer(): boolean {
    return (this.#shown.at(-1)?.seq ?? 0) < (this.pane.scope?.lastSeq ?? 0);
  }

  #choose(): readonly Message[] {
    const { chat, scope, isComplete } = this.pane;
    if (!scope || !isComplete) return [];
    let run = messageRun(chat.state, scope.scopeId, this.#anchorSeq);
    if (!run.length && this.#soughtSeq === undefined) {
      this.showNewest(); // A new snapshot has replaced what was being read.
      run = messageRun(chat.state, scope.scopeId);
    }
    const [first, last] = [run[0], run.at(-1)];
    if (!first || !last) return [];
    if (this.#firstUnreadSeq === undefined) {
      const read = scope.hasUnread ? chat.state.readState[scope.scopeId]?.lastReadSeq : undefined;
      const isUnread = (m: Message) =>
        m.seq > (read ?? last.seq) && m.authorMemberId !== chat.state.memberId;
      this.#firstUnreadSeq = run.find(isUnread)?.seq ?? null;
    }
    if (this.#scroller.isAtEnd && this.#anchorSeq === undefined && !this.#scroller.isNearStart) {
      this.#firstSeq = Math.max(this.#firstSeq, last.seq - KEPT_AT_END);
    }
    return run.filter((message) => message.seq >= this.#firstSeq);
  }

  #onDrawn(element: HTMLElement): void {
    const scroller = this.#scroller;
    scroller.restore();
    const [first, last] = [this.#shown[0], this.#shown.at(-1)];
    if (this.#soughtSeq !== undefined) {
      const row = element.querySelector(`[data-seq="${this.#soughtSeq}"]`);
      // A page of long messages can end before the one sought; the next then starts with it.
      const lead = this.#lastAsked ? 1 : PAGE / 2;
      if (!row) this.#page({ afterSeq: Math.max(0, this.#soughtSeq - lead) });
      if (!row || !scroller.isShown) return;
      scroller.centre(row);
      this.#soughtSeq = undefined;
    }
    if (!first || !last) return;
    if (scroller.isNearStart && first.seq > 1) {
      this.#page({ beforeSeq: first.seq });
    } else if (this.#hasNewer && scroller.isNearEnd) {
      scroller.isAtEnd = false;
      this.#page({ afterSeq: last.seq });
    }
    if (scroller.isAtEnd && !this.#hasNewer) {
      this.#anchorSeq = undefined;
      this.#markRead();
    }
  }

  #page(query: HistoryQuery): void {
    const { chat, scope, isComplete } = this.pane;
    if (!scope || !isComplete || this.#isPaging || this.#failure) return;
    // A page that brought nothing must not be asked for without end.
    const asked = JSON.stringify([query, chat.state.epoch, scope.lastSeq, this.#firstSeq]);
    if (asked === this.#lastAsked) return;
    this.#isPaging = true;
    void act(async () => {
      try {
        await chat.store.loadMessages(scope.scopeId, { ...query, limit: PAGE });
        this.#lastAsked = asked;
        if (query.beforeSeq) this.#firstSeq = query.beforeSeq - PAGE;
      } catch (error) {
        this.#failure = explain(error);
      }
      this.#isPaging = false;
    });
  }

  /** The position to mark, if the reader is looking at something that they had not read. */
  #newlySeen(): number | undefined {
    const { chat, scope } = this.pane;
    const scroller = this.#scroller;
    const isLooking =
      document.hasFocus() && !document.hidden && scroller.isShown && scroller.isAtEnd;
    if (!scope || !isStreamed(scope) || !isLooking || chat.store.status !== "connected") return;
    const { readState, memberId } = chat.state;
    const read = readState[scope.scopeId]?.lastReadSeq ?? 0;
    const isNew = (message: Message) => message.seq > read && message.authorMemberId !== memberId;
    return scope.hasUnread || this.#shown.some(isNew) ? this.#shown.at(-1)?.seq : undefined;
  }

  #markRead(): void {
    const { chat, scope } = this.pane;
    const seq = this.#newlySeen();
    if (!scope || !seq || this.#isMarking) return;
    this.#isMarking = true;
    // A failure means that the scope has gone, and the stream will tell of that.
    const marking = chat.store.markRead(scope.scopeId, seq).catch(() => {});
    void act(async () => {
      await Promise.all([marking, new Promise((done) => setTimeout(done, READ_DELAY_MS))]);
      this.#isMarking = false;
    });
  }

  #onKey(event: KeyboardEvent): void {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    const target = event.target as HTMLElement;
    if (!step || event.altKey || target.matches("textarea")) return;
    const rows = [...(this.#scroller.element?.querySelectorAll<HTMLElement>(".message") ?? [])];
    event.preventDefault();
    rows[rows.findIndex((row) => row.contains(target)) + step]?.focus();
  }

  view() {
    const { pane } = this;
    const scroller = this.#scroller;
    this.#shown = this.#choose();
    const arrived = new Set(this.#shown.map((message) => message.clientMessageId));
    const pending = pane.chat.account.outbox.for(pane.target);
    return (
      <div class="feed-frame">
        <div
          class="feed"
          role="log"
          aria-label="Messages"
          aria-busy={this.#isPaging || !pane.isComplete}
          created={(element) => scroller.attach(element)}
          beforeUpdate={() => scroller.remember()}
          drawn={(element) => this.#onDrawn(element)}
          onscroll={() => scroller.noteScroll()}
          onkeydown={(event) => this.#onKey(event)}
        >
          <div class="feed-start">{this.#start()}</div>
          {this.#shown.map((message, at) => this.#row(message, this.#shown[at - 1]))}
          {this.#receipt()}
          {pending.map(
            (entry) => !arrived.has(entry.clientMessageId) && PendingRow(pane.chat, entry),
          )}
        </div>
        {this.#shown.length > 0 && (!scroller.isAtEnd || this.#hasNewer) && (
          <button type="button" class="button to-newest" onclick={() => this.showNewest()}>
            <Icon name="down" />
            {pane.scope?.hasUnread ? "New messages" : "Latest"}
          </button>
        )}
      </div>
    );
  }

  #start(): Child {
    const { chat, scope, root, isComplete } = this.pane;
    const retry = () => {
      this.#failure = "";
    };
    if (this.#failure) {
      return (
        <p class="quiet">
          {this.#failure}{" "}
          <button type="button" class="link" onclick={retry}>
            Try again
          </button>
        </p>
      );
    }
    const isAtStart = isComplete && (this.#shown[0]?.seq === 1 || !scope?.lastSeq);
    if (!isAtStart) return <p class="quiet">Loading messages…</p>;
    if (root) {
      const count = root.thread?.replyCount;
      return [
        MessageRow(this.pane, root, { isRoot: true }),
        <div class="divider">{count ? counted(count, "reply", "replies") : "No replies yet"}</div>,
      ];
    }
    const title = scope ? chat.titleOf(scope) : "";
    return (
      <div class="intro">
        <h3>{scope?.type === "channel" ? `Welcome to #${title}` : title}</h3>
        <p>{scope?.lastSeq ? "This is where the conversation begins." : "No messages yet."}</p>
      </div>
    );
  }

  #row(message: Message, previous: Message | undefined): Child {
    const { seq, createdAt, authorMemberId } = message;
    const before = previous ?? this.pane.root;
    const isNewDay = !before || !isSameDay(before.createdAt, createdAt);
    const isFirstUnread = seq === this.#firstUnreadSeq;
    const continues =
      previous?.authorMemberId === authorMemberId &&
      Date.parse(createdAt) - Date.parse(previous.createdAt) < GROUPED_MS;
    return [
      isNewDay && (
        <div key={`day${seq}`} class="divider">
          {dayOf(createdAt)}
        </div>
      ),
      isFirstUnread && (
        <div key="unread" class="divider new">
          New
        </div>
      ),
      MessageRow(this.pane, message, {
        isGrouped: continues && !isNewDay && !isFirstUnread,
        isHighlighted: seq === this.highlightedSeq,
        isTabStop: message === this.#shown.at(-1),
      }),
    ];
  }

  #receipt(): Child {
    const { chat, scope } = this.pane;
    const last = this.#shown.at(-1);
    if (scope?.type !== "dm" || last?.authorMemberId !== chat.state.memberId) return null;
    const peers = Object.entries(chat.state.readState[scope.scopeId]?.peers ?? {});
    const names = peers
      .filter(([, seq]) => seq >= last.seq)
      .map(([id]) => chat.directory.nameOf(id));
    return names.length > 0 && <p class="receipt">Seen by {names.join(", ")}</p>;
  }
}
