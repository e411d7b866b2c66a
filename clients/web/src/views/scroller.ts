const BOTTOM_SLACK = 30;
const NEAR = 400;

/** Keeps a list still under the reader's eyes as it grows, or at its end if they were there. */
export class Scroller {
  element: HTMLElement | undefined;
  isAtEnd = true;
  #knownTop = 0;
  #anchor: { row: Element; offset: number } | undefined;

  /** False while a narrow screen shows something else in its place. */
  get isShown(): boolean {
    return (this.element?.clientHeight ?? 0) > 0;
  }

  get isNearStart(): boolean {
    return this.isShown && this.#knownTop < NEAR;
  }

  get isNearEnd(): boolean {
    return this.isShown && this.#distanceToEnd() < NEAR;
  }

  attach(element: HTMLElement): void {
    this.element = element;
    new ResizeObserver(() => this.isAtEnd && this.#scrollTo(element.scrollHeight)).observe(element);
  }

  /** Only a position that this class did not set says where the reader wants to be. */
  noteScroll(): void {
    if (!this.element || !this.isShown || this.element.scrollTop === this.#knownTop) return;
    this.#knownTop = this.element.scrollTop;
    this.isAtEnd = this.#distanceToEnd() < BOTTOM_SLACK;
  }

  remember(): void {
    this.noteScroll();
    const rows = this.isAtEnd ? [] : (this.element?.querySelectorAll("[data-seq]") ?? []);
    const row = [...rows].find((candidate) => this.#offsetOf(candidate) > 0);
    this.#anchor = row && { row, offset: this.#offsetOf(row) };
  }

  restore(): void {
    const [element, anchor] = [this.element, this.#anchor];
    if (!element || !this.isShown) return;
    if (this.isAtEnd) this.#scrollTo(element.scrollHeight);
    else if (anchor?.row.isConnected) {
      this.#scrollTo(element.scrollTop + this.#offsetOf(anchor.row) - anchor.offset);
    }
  }

  centre(row: Element): void {
    if (!this.element) return;
    this.#scrollTo(this.element.scrollTop + this.#offsetOf(row) - this.element.clientHeight / 3);
    this.isAtEnd = this.#distanceToEnd() < BOTTOM_SLACK;
  }

  /** Measured to the row's lower edge, which stays put when a row gains or loses its header. */
  #offsetOf(row: Element): number {
    return row.getBoundingClientRect().bottom - (this.element?.getBoundingClientRect().top ?? 0);
  }

  #distanceToEnd(): number {
    const { scrollHeight = 0, scrollTop = 0, clientHeight = 0 } = this.element ?? {};
    return scrollHeight - scrollTop - clientHeight;
  }

  #scrollTo(top: number): void {
    if (!this.element) return;
    // Setting it needlessly would stop a flick of the finger.
    if (Math.abs(top - this.element.scrollTop) >= 1) this.element.scrollTop = top;
    this.#knownTop = this.element.scrollTop;
  }
}
