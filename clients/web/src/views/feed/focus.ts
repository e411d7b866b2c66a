/** When what has the focus goes away, the focus moves to what is nearest and not to the page. */
import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";

const isLost = () =>
  document.activeElement === document.body || !document.activeElement?.checkVisibility();

/** The box to write in, or else the list. */
export function focusPane(pane: Element | null): void {
  const box = pane?.querySelector<HTMLElement>(":scope > footer textarea");
  (box ?? pane?.querySelector<HTMLElement>(".feed"))?.focus({ preventScroll: true });
}

/** A row's buttons hide once a dialog has the focus, so the dialog could not give it back to them. */
export function focusRow(inner: Element | null): void {
  inner?.closest<HTMLElement>(".message")?.focus({ preventScroll: true });
}

export function useFocusKeeper(ref: RefObject<HTMLElement | null>): void {
  useLayoutEffect(() => {
    const pane = ref.current as HTMLElement;
    let held: { element: Element; row: Element | null } | undefined;
    pane.addEventListener("focusin", ({ target }) => {
      held = { element: target as Element, row: (target as Element).closest(".message") };
    });
    const watcher = new MutationObserver(() => {
      if (!held || held.element.isConnected) return;
      const { row } = held;
      held = undefined;
      if (isLost() && row?.isConnected) focusRow(row);
      // Not the box, which would bring up a phone's keyboard as rows scroll away.
      else if (isLost()) pane.querySelector<HTMLElement>(".feed")?.focus({ preventScroll: true });
    });
    watcher.observe(pane, { childList: true, subtree: true });
    return () => watcher.disconnect();
  }, []);
}

/** After a move has closed or covered what had the focus, it goes to the first row that matches
 * `selector`, or else to the pane. */
export function recoverFocus(pane: Element | null, selector: string): void {
  requestAnimationFrame(() => {
    if (isLost()) focusRow(pane?.querySelector(selector) ?? null);
    if (isLost()) focusPane(pane);
  });
}
