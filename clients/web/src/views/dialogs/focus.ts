const WATCH_MS = 3_000;
/** In order of preference. */
const HOMES = [".admin-page", "main .feed", "main .empty button", ".sidebar button"];

/** What opened a dialog may have gone with what the dialog did, or go when the event of that
 * arrives. The focus would then fall to the page. */
export function keepFocusOnPage(): void {
  const rescue = () => {
    for (const home of HOMES) {
      if (document.activeElement !== document.body) return;
      document.querySelector<HTMLElement>(home)?.focus({ preventScroll: true });
    }
  };
  // After a pause, so that a view that knows a better place has its turn first.
  const rescueSoon = () => requestAnimationFrame(() => setTimeout(rescue));
  const changes = new MutationObserver(rescueSoon);
  changes.observe(document.body, { childList: true, subtree: true });
  // A click on text leaves the focus on the page on purpose.
  addEventListener("pointerdown", () => changes.disconnect(), { once: true });
  setTimeout(() => changes.disconnect(), WATCH_MS);
  rescueSoon();
}

/** Chromium gives a field the focus back without the caret, and what is typed then goes nowhere. */
export function restoreCaret(): void {
  const field = document.activeElement;
  if (!(field instanceof HTMLTextAreaElement || field instanceof HTMLInputElement)) return;
  field.blur();
  field.focus({ preventScroll: true });
}
