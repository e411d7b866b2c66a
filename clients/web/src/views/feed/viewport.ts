import { signal } from "@preact/signals";
import { floorOf, knownHistory, type Message, type Scope } from "agentteam-client";
import type { Chat, News, Target } from "../../state/chat.js";
import { openDialog } from "../../state/dialogs.js";
import { Activity } from "../../state/feed/activity.js";
import { Pager } from "../../state/feed/pager.js";
import { placeOf } from "../../state/feed/place.js";
import { Reading, type Sight } from "../../state/feed/reading.js";
import { indexOf, windowOf } from "../../state/feed/window.js";
import { Scroller } from "./scroller.js";

const READ_PAUSE_MS = 300;

/** Where a pane is in its history. It pages as the reader moves, and marks what they have seen. */
export class Viewport {
  readonly scroller = new Scroller();
  readonly pager: Pager;
  readonly activity: Activity;
  /** The message under the "New" line. */
  readonly firstUnreadSeq = signal<number | undefined>();
  readonly hasUnreadAbove = signal(false);
  readonly tabStopSeq = signal<number | undefined>();
  /** The message around which rows are drawn. Without one, the list follows the newest. */
  readonly pivot = signal<number | undefined>();
  /** The messages that have rows. */
  shown: readonly Message[] = [];
  readonly #reading = new Reading();
  /** Where to go as soon as there is a row for it. */
  #goal: number | "unread" | undefined;
  /** Counts them, so that the list is drawn again for each. */
  readonly #goals = signal(0);
  #scope: Scope | undefined;
  /** Whether the rows were chosen for the goal. */
  #isAimed = false;
  #hasBegun = false;
  /** Whether the reader asked for this pane, or has touched it. */
  #isEngaged = false;
  #isCaughtUp = true;
  #cameByLink = false;
  #isMarking = false;

  constructor(
    readonly chat: Chat,
    readonly target: Target,
  ) {
    this.pager = new Pager(chat);
    this.activity = new Activity(chat);
  }

  engage = (): void => {
    if (this.#isEngaged) return;
    this.#isEngaged = true;
    this.settle();
  };

  show(seq: number): void {
    this.#cameByLink = true;
    this.#go(seq);
  }

  showUnread = (): void => this.#go("unread");

  /** Whoever goes to the end on purpose has done with what lies before it. */
  showNewest = (): void => {
    this.#goal = this.pivot.value = undefined;
    this.#isAimed = false;
    this.scroller.isAtEnd = true;
    this.markAllRead();
  };

  markAllRead = (): void => {
    if (this.#scope) this.#reading.skipTo(this.chat.state, this.#scope, this.#scope.lastSeq);
    this.#isEngaged = true;
    this.settle();
  };

  note(news: News): void {
    this.activity.note(news, this.#scope?.scopeId, (seq) => {
      const sight = this.#isLooking() ? this.scroller.sight() : undefined;
      return sight !== undefined && sight.first <= seq && seq <= sight.last;
    });
  }

  /** Call as the list is about to be drawn. */
  choose(): readonly Message[] {
    const { state } = this.chat;
    const { scope, isLoaded } = placeOf(state, this.target);
    void this.#goals.value;
    void openDialog.value; // What one has covered is read when it closes.
    this.scroller.noteScroll();
    this.#scope = isLoaded ? scope : undefined;
    if (this.#scope && !this.#hasBegun) this.#begin(this.#scope);
    this.#aim();
    this.shown = windowOf(this.#held(), this.pivot.value);
    return this.shown;
  }

  /** Call after anything that may have changed what is on screen. */
  settle = (): void => {
    const [scope, scroller] = [this.#scope, this.scroller];
    scroller.restore();
    if (!scope || !scroller.isShown) return;
    void this.activity.refresh(scope).then((isFresh) => isFresh && this.settle());
    const pivot = this.pivot.peek();
    if (pivot !== undefined && !scroller.row(pivot)) {
      if (indexOf(this.#held(), pivot) < 0) this.pager.around(scope, pivot);
      return;
    }
    if (this.#isAimed) this.#arrive();
    const sight = scroller.sight();
    this.#extend(scope, sight);
    if (sight) this.#read(scope, sight);
    scroller.hasScrolled = false;
  };

  onScroll = (): void => {
    this.scroller.noteScroll();
    this.settle();
  };

  /** Nothing more is loaded or marked. */
  close(): void {
    this.scroller.element = null;
  }

  #held(): readonly Message[] {
    return knownHistory(this.chat.state, this.#scope?.scopeId ?? "");
  }

  #next(): number | undefined {
    return this.#scope && this.#reading.next(this.chat.state, this.#scope);
  }

  #begin(scope: Scope): void {
    this.#hasBegun = true;
    this.#reading.begin(this.chat.state, scope);
    this.activity.expire();
    this.#goal ??= "unread";
  }

  #go(goal: number | "unread"): void {
    this.#goal = goal;
    this.#goals.value = this.#goals.peek() + 1;
  }

  /** The first unread message may move on as those before it turn out to be the reader's own. */
  #aim(): void {
    const pivot = this.pivot.peek();
    if (pivot !== undefined && pivot <= floorOf(this.#scope)) this.#goal ??= pivot; // It is purged.
    if (this.#goal === undefined || !this.#scope) return;
    const seq = this.#goal === "unread" ? this.#next() : nearestKept(this.#scope, this.#goal);
    if (this.#goal === "unread" && seq) this.firstUnreadSeq.value = seq;
    if (!seq) this.#goal = undefined;
    this.#isAimed = Boolean(seq);
    this.pivot.value = seq || undefined;
    this.scroller.isAtEnd = !seq;
  }

  #arrive(): void {
    const row = this.scroller.row(this.pivot.peek() ?? 0);
    if (row) this.scroller[this.#goal === "unread" ? "showFirst" : "showMatch"](row);
    this.scroller.hasScrolled = false;
    if (this.#goal === "unread") this.#isCaughtUp = this.#cameByLink = false;
    this.#goal = undefined;
    this.#isAimed = false;
  }

  #extend(scope: Scope, sight: Sight | undefined): void {
    const { scroller, pager, pivot } = this;
    const [first, last] = [this.shown[0]?.seq, this.shown.at(-1)?.seq];
    if (!first || !last) return;
    // While the list follows the newest, a gap before it is filled as any older page is.
    const hasNewer = last < scope.lastSeq;
    if (hasNewer && pivot.peek() !== undefined) scroller.isAtEnd = false;
    const [wantsOlder, wantsNewer] = [
      first > floorOf(scope) + 1 && scroller.isNearStart,
      hasNewer && scroller.isNearEnd,
    ];
    if (scroller.isAtEnd) pivot.value = undefined;
    else if (wantsOlder || wantsNewer || pivot.peek() === undefined) {
      pivot.value = sight ? Math.round((sight.first + sight.last) / 2) : first;
    }
    const lacks = (seq: number) => indexOf(this.#held(), seq) < 0;
    if (wantsNewer && lacks(last + 1)) pager.page(scope, { afterSeq: last });
    if (wantsOlder && lacks(first - 1)) pager.page(scope, { beforeSeq: first });
    const stop = this.tabStopSeq.peek() ?? 0;
    if (scroller.isAtEnd) this.tabStopSeq.value = undefined;
    else if (sight && (stop < sight.first || stop > sight.last)) this.tabStopSeq.value = sight.last;
  }

  #isLooking(): boolean {
    const isAttending = document.hasFocus() || this.scroller.hasScrolled;
    return this.#isEngaged && isAttending && !document.hidden && !openDialog.peek();
  }

  #read(scope: Scope, sight: Sight): void {
    const isLooking = this.#isLooking();
    if (isLooking) this.#reading.see(this.chat.state, scope, sight, this.scroller.hasScrolled);
    const next = this.#next();
    if (next === undefined) this.#cameByLink = false;
    else if (this.#isCaughtUp) this.firstUnreadSeq.value = next;
    this.#isCaughtUp = next === undefined;
    const isAbove = next !== undefined && next < sight.first;
    this.hasUnreadAbove.value = isAbove;
    // More than a screenful came at once, or while the reader was away.
    if (isAbove && isLooking && this.scroller.isAtEnd && !this.#cameByLink) this.showUnread();
    else if (isLooking) void this.#mark(scope);
  }

  async #mark(scope: Scope): Promise<void> {
    const { store, state, status } = this.chat;
    const isHeldUp = this.#isMarking || this.activity.isStale || status.peek() !== "connected";
    if (isHeldUp || !this.#reading.isDue(state, scope)) return;
    this.#isMarking = true;
    const mark = () => store.markRead(scope.scopeId, this.#reading.seenSeq);
    const pause = new Promise((done) => setTimeout(done, READ_PAUSE_MS));
    const [{ status: outcome }] = await Promise.allSettled([mark(), pause]);
    this.#isMarking = false;
    // The scope has gone, as the stream will tell, or the token may only read.
    if (outcome === "rejected") return;
    // What was seen meanwhile counts even if the pane has closed.
    if (this.scroller.element) this.settle();
    else if (this.#reading.isDue(store.state, { ...scope, hasUnread: false }))
      mark().catch(() => {});
  }
}

/** The message nearest to `seq` that the scope still has, or 0 if it has none. */
function nearestKept(scope: Scope, seq: number): number {
  const first = floorOf(scope) + 1;
  return first > scope.lastSeq ? 0 : Math.min(Math.max(seq, first), scope.lastSeq);
}
