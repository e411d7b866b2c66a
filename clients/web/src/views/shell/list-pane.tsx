import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { isListInFront, route } from "../../state/route.js";
import { useChat } from "../context.js";
import { IconButton } from "../parts.js";

interface ListPaneProps {
  title: string;
  label: string;
  closeLabel: string;
  children: ComponentChildren;
}

/** The pane of a search or of the mentions. It takes the focus as it comes to the front. */
export function ListPane({ title, label, closeLabel, children }: ListPaneProps) {
  const chat = useChat();
  const pane = useRef<HTMLElement>(null);
  const isInFront = isListInFront(route.value);
  useLayoutEffect(() => {
    if (!isInFront || pane.current?.contains(document.activeElement)) return;
    const opened = pane.current?.querySelector<HTMLElement>("[aria-current=true] button");
    // Not until the shell has been drawn, since it may still hide this pane.
    queueMicrotask(() => (opened ?? pane.current)?.focus());
  }, [isInFront]);
  useLayoutEffect(() => () => queueMicrotask(rescueFocus), []);
  return (
    <section ref={pane} class="pane list-pane" aria-label={label} tabIndex={-1}>
      <header>
        <div class="heading">
          <h2>{title}</h2>
        </div>
        <IconButton icon="close" label={closeLabel} onClick={() => chat.closeSide()} />
      </header>
      {children}
    </section>
  );
}

function rescueFocus(): void {
  for (const place of ["main footer textarea", "main button", ".places button"]) {
    if (document.activeElement !== document.body) return;
    document.querySelector<HTMLElement>(place)?.focus();
  }
}
