import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { closeDialog, openDialog, showDialog } from "../state/dialogs.js";
import { explain, report } from "../state/notices.js";
import { t } from "../words/index.js";
import { keepFocusOnPage, restoreCaret } from "./dialogs/focus.js";
import { Notice } from "./notice.js";
import { classes, Failure, IconButton } from "./parts.js";

interface DialogProps {
  title: string;
  children: ComponentChildren;
  /** The dialog closes once `action` succeeds, and shows why if it fails. */
  submit?: { verb: string; isDestructive?: boolean; action(): unknown };
  /** For a dialog that submits nothing. */
  footer?: ComponentChildren;
}

/** Give it to `showDialog`. */
export function Dialog({ title, children, submit, footer }: DialogProps) {
  const element = useRef<HTMLDialogElement>(null);
  const [failure, isBusy] = [useSignal(""), useSignal(false)];
  useLayoutEffect(() => {
    const dialog = element.current;
    dialog?.showModal();
    dialog?.querySelector<HTMLElement>(".fields :is(input, select, button), .primary")?.focus();
    return () => {
      dialog?.close(); // This is what returns the focus to where it was.
      restoreCaret();
      keepFocusOnPage();
    };
  }, []);
  const onSubmit = async (event: Event) => {
    event.preventDefault();
    if (!submit || isBusy.value) return;
    const shown = openDialog.peek();
    [isBusy.value, failure.value] = [true, ""];
    try {
      await submit.action();
      if (openDialog.peek() === shown) closeDialog();
    } catch (error) {
      if (openDialog.peek() === shown) failure.value = explain(error);
      else report(error);
    }
    isBusy.value = false;
  };
  return (
    <dialog
      ref={element}
      aria-label={title}
      onCancel={closeDialog}
      onMouseDown={({ target, detail }) => {
        // The second press of the double click that opened it may land on the backdrop.
        if (target === element.current && detail < 2) closeDialog();
      }}
      onClickCapture={(event) => {
        // Or on one of its buttons, or on whichever has moved under the pointer.
        if (event.detail < 2 || !(event.target as Element).closest("button")) return;
        event.preventDefault();
        event.stopPropagation();
      }}
    >
      <form onSubmit={onSubmit}>
        <header>
          <h2>{title}</h2>
          <IconButton icon="close" label={t("Close")} onClick={closeDialog} />
        </header>
        <div class="fields">{children}</div>
        <Failure text={failure.value} />
        {footer && <footer>{footer}</footer>}
        {submit && (
          <footer>
            <button type="button" class="button" onClick={closeDialog}>
              {t("Cancel")}
            </button>
            <button
              type="submit"
              class={classes("button primary", submit.isDestructive && "destructive")}
              aria-busy={isBusy.value}
            >
              {submit.verb}
            </button>
          </footer>
        )}
      </form>
      <Notice />
    </dialog>
  );
}

export function confirm(question: {
  title: string;
  text: string;
  verb: string;
  action(): unknown;
}) {
  const { title, text, verb, action } = question;
  showDialog(
    <Dialog title={title} submit={{ verb, action, isDestructive: true }}>
      <p>{text}</p>
    </Dialog>,
  );
}
