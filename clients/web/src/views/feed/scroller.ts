import type { Sight } from "../../state/feed/reading.js";

const END_SLACK = 30;
const NEAR = 400;
/** Leaves room for the "New" line and a day's, above a row that is put at the top. */
const HEADROOM = 72;

const seqOf = (row: HTMLElement) => Number(row.dataset.seq);

/** Keeps a list still under the reader's eyes as it changes, or at its end if they were there. */
export class Scroller {
  element: HTMLElement | null = null;
  isAtEnd = true;
  /** Set when the reader scrolls. */
  hasScrolled = false;
  /** Set by a wheel or a finger: even a short way then leaves the end, though the list is growing. */
  isSteeredUp = false;
  #knownTop = 0;
  #knownSize = "";
  #wasShown = false;
  #anchor: { seq: number; offset: number } | undefined;

  /** False while a narrow screen shows something else in its place. */
  get isShown(): boolean {
    return (this.element?.clientHeight ?? 0) > 0;
  }

  get isNearStart(): boolean {
    return this.#knownTop < NEAR;
  }

  get isNearEnd(): boolean {
    return this.#distanceToEnd() < NEAR;
  }

  row(seq: number): HTMLElement | undefined {
    return this.element?.querySelector<HTMLElement>(`[data-seq="${seq}"]`) ?? undefined;
  }

  sight(): Sight | undefined {
    const height = this.element?.clientHeight ?? 0;
    const rows = [...(this.element?.querySelectorAll<HTMLElement>("[data-seq]") ?? [])];
    const from = rows.findIndex((row) => this.#bottomOf(row) > 0);
    let sight: Sight | undefined;
    for (const row of from < 0 ? [] : rows.slice(from)) {
      if (this.#topOf(row) >= height) break;
      const last = seqOf(row);
      const isWhole = this.isAtEnd || this.#bottomOf(row) <= height + 1;
      sight = { first: sight?.first ?? last, last, lastWhole: isWhole ? last : last - 1 };
    }
    return sight;
  }

  /** Call before the list changes. Only a position that was not set here is the reader's. */
  noteScroll(): void {
    if (!this.element || !this.#wasShown || !this.isShown) return;
    if (this.element.scrollTop === this.#knownTop || !this.element.querySelector("[data-seq]"))
      return;
    // The browser moves a list that is at its end when the list, or its frame, changes size.
    if (this.isAtEnd && !this.isSteeredUp && this.#size() !== this.#knownSize) return;
    this.hasScrolled = true;
    this.#takePosition();
  }

  /** Call after the list has changed. */
  restore(): void {
    const [element, anchor] = [this.element, this.#anchor];
    this.#wasShown = this.isShown;
    if (!element || !this.#wasShown) return;
    this.#knownSize = this.#size();
    const row = anchor && this.row(anchor.seq);
    if (this.isAtEnd) this.#scrollBy(this.#distanceToEnd());
    else if (row) this.#scrollBy(this.#contentTopOf(row) - anchor.offset);
  }

  /** Put a row at the top, as the place to read on from. */
  showFirst(row: HTMLElement): void {
    this.#scrollBy(this.#topOf(row) - HEADROOM);
    this.#takePosition();
  }

  /** Put a row in view, or in a long one the first marked word. */
  showMatch(row: HTMLElement): void {
    const height = this.element?.clientHeight ?? 0;
    const mark = row.querySelector("mark");
    mark?.scrollIntoView({ block: "nearest", inline: "nearest" }); // Code and tables scroll sideways.
    const isFarDown = mark && this.#bottomOf(mark) - this.#topOf(row) > height / 2;
    this.#scrollBy(this.#topOf(isFarDown ? mark : row) - height / 3);
    this.#takePosition();
  }

  #takePosition(): void {
    this.#knownTop = this.element?.scrollTop ?? 0;
    this.isAtEnd = this.#distanceToEnd() < (this.isSteeredUp ? 2 : END_SLACK);
    this.isSteeredUp = false;
    const row = this.row(this.sight()?.first ?? 0);
    if (row) this.#anchor = { seq: seqOf(row), offset: this.#contentTopOf(row) };
  }

  /** This edge stays put when a row gains or loses its byline, or grows as it streams. */
  #contentTopOf(row: Element): number {
    return this.#topOf(row.querySelector(".content") ?? row);
  }

  #topOf(inner: Element): number {
    return inner.getBoundingClientRect().top - (this.element?.getBoundingClientRect().top ?? 0);
  }

  #bottomOf(inner: Element): number {
    return inner.getBoundingClientRect().bottom - (this.element?.getBoundingClientRect().top ?? 0);
  }

  #size(): string {
    return `${this.element?.scrollHeight} ${this.element?.clientHeight}`;
  }

  #distanceToEnd(): number {
    const { scrollHeight = 0, scrollTop = 0, clientHeight = 0 } = this.element ?? {};
    return scrollHeight - scrollTop - clientHeight;
  }

  #scrollBy(distance: number): void {
    if (!this.element) return;
    // Setting it needlessly would stop a flick of the finger.
    if (Math.abs(distance) >= 1) this.element.scrollTop += distance;
    this.#knownTop = this.element.scrollTop;
  }
}
