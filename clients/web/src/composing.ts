/** Safari ends a composition before the key that ended it, and marks that key with this code. */
const COMPOSING_KEY_CODE = 229;

/** No handler on the page hears an IME's keys: its Enter must choose nothing, nor its Esc close. */
export function leaveKeysToIme(): void {
  const keep = (event: KeyboardEvent) => {
    if (event.isComposing || event.keyCode === COMPOSING_KEY_CODE) event.stopPropagation();
  };
  addEventListener("keydown", keep, { capture: true });
}
