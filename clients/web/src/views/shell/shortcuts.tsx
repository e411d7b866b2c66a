import { Fragment } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { Chat } from "../../state/chat.js";
import { sectionsOf } from "../../state/conversations.js";
import { openDialog, showDialog } from "../../state/dialogs.js";
import { route } from "../../state/route.js";
import { t, type Words } from "../../words/index.js";
import { useChat } from "../context.js";
import { Dialog } from "../dialog.js";
import { Switcher } from "./switcher.js";

const SHORTCUTS: [string, Words][] = [
  ["Ctrl+K", "Go to…"],
  ["Ctrl+Shift+F", "Search messages"],
  ["Alt+↑ ↓", "Previous or next conversation"],
  ["Alt+Shift+↑ ↓", "Previous or next unread conversation"],
  ["↑", "Edit your last message"],
  ["Shift+Tab, ↑ ↓", "Move between messages"],
  ["Esc", "Close a dialog, a thread or a search"],
];

export function useShortcuts(): void {
  const chat = useChat();
  useLayoutEffect(() => {
    const onKeyDown = (event: KeyboardEvent) => {
      if (event.defaultPrevented || openDialog.peek()) return;
      const action = actionFor(chat, event);
      if (action) event.preventDefault();
      action?.();
    };
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, []);
}

function actionFor(chat: Chat, event: KeyboardEvent): (() => void) | undefined {
  // A browser's autofill sends this event with no key.
  const key = event.key?.toLowerCase();
  const step = { arrowup: -1, arrowdown: 1 }[key];
  const { thread, search, view } = route.peek();
  if (event.ctrlKey || event.metaKey) {
    if (key === "k") return () => showDialog(<Switcher />);
    if (key === "f" && event.shiftKey) return focusSearch;
    if (key === "/") return () => showDialog(<Shortcuts />);
  } else if (event.altKey && step) {
    return () => stepThrough(chat, step, event.shiftKey);
  } else if (key === "escape" && (thread || search || view === "mentions")) {
    return () => chat.closeSide();
  }
}

function focusSearch(): void {
  const box = document.querySelector<HTMLInputElement>(".sidebar .search input");
  box?.focus();
  box?.select();
  if (document.activeElement !== box) showDialog(<Switcher />); // A phone has hidden it.
}

function stepThrough(chat: Chat, step: number, isUnreadOnly: boolean): void {
  const { scopeId, thread } = route.peek();
  const listed = Object.values(sectionsOf(chat.state)).flat();
  if (step < 0) listed.reverse();
  const threadAt = isUnreadOnly
    ? listed.findIndex((scope) => scope.parentMessageId === thread)
    : -1;
  const at = threadAt < 0 ? listed.findIndex((scope) => scope.scopeId === scopeId) : threadAt;
  const next = [...listed.slice(at + 1), ...listed.slice(0, at + 1)].find((scope) =>
    isUnreadOnly ? scope.hasUnread : scope.type !== "thread",
  );
  if (next) chat.openScope(next);
}

export function Shortcuts() {
  const isApple = /Mac|iPhone|iPad/.test(navigator.userAgent);
  return (
    <Dialog title={t("Keyboard shortcuts")}>
      <dl>
        {SHORTCUTS.map(([keys, words]) => (
          <Fragment key={keys}>
            <dt>
              <kbd>{isApple ? keys.replace("Ctrl", "⌘").replace("Alt", "⌥") : keys}</kbd>
            </dt>
            <dd>{t(words)}</dd>
          </Fragment>
        ))}
      </dl>
    </Dialog>
  );
}
