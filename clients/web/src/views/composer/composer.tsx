import { useLayoutEffect, useRef } from "preact/hooks";
import type { Writing } from "../../mentioning.js";
import type { Target } from "../../state/chat.js";
import { changeDraft, clearDraft, draftFor, keyOf } from "../../state/drafts.js";
import { outbox } from "../../state/outbox.js";
import { attach, uploadsFor } from "../../state/uploads.js";
import { t } from "../../words/index.js";
import { useChat } from "../context.js";
import { AttachButton, useGivenFiles } from "./attaching.js";
import { Box, focusAtEnd } from "./box.js";
import { NotInScope } from "./not-in-scope.js";
import { Tray } from "./tray.js";

/** On a phone, the focus would raise a keyboard over what was opened to be read. */
const TAKES_FOCUS = matchMedia("(min-width: 721px)");

export interface ComposerProps {
  target: Target;
  label: string;
  /** A message has been queued. */
  onSent?(): void;
  onTyping?(): void;
  /** ↑ in the empty box. */
  onEditLast?(): void;
}

export function Composer({ target, label, onSent, onTyping, onEditLast }: ComposerProps) {
  const chat = useChat();
  const field = useRef<HTMLTextAreaElement>(null);
  const focus = () => field.current?.focus();
  const onFiles = (files: File[]) => {
    attach(chat.api, target, files);
    focus();
  };
  const isDraggedOver = useGivenFiles(field, onFiles);
  useLayoutEffect(() => {
    const isTypingElsewhere = document.activeElement instanceof HTMLInputElement;
    if (TAKES_FOCUS.matches && !isTypingElsewhere) focusAtEnd(field.current);
  }, [keyOf(target)]);

  const onChange = (writing: Writing) => {
    changeDraft(target, writing);
    if (writing.text) onTyping?.();
  };
  const send = (body: string) => {
    const { text, files } = draftFor(target);
    const uploads = uploadsFor(target);
    if (uploads.some((upload) => upload.failure.value)) {
      throw new Error(t("A file was not uploaded. Retry it or remove it."));
    }
    if (uploads.length) throw new Error(t("Send this once its files have been uploaded."));
    if (!body && !files.length) return;
    const scope = chat.state.scopes[target.scopeId];
    outbox.add(target, { body, text, files, place: scope ? chat.titleOf(scope) : "" });
    clearDraft(target);
    if (field.current) field.current.value = ""; // The next key may come before the next drawing.
    onSent?.();
  };

  const { text, files } = draftFor(target);
  return (
    <>
      <NotInScope target={target} onDone={focus} />
      <Box
        field={field}
        label={label}
        verb={t("Send")}
        writing={() => draftFor(target)}
        isReady={Boolean(text.trim() || files.length) && !uploadsFor(target).length}
        onChange={onChange}
        onSubmit={send}
        onArrowUp={onEditLast}
        buttons={<AttachButton onFiles={onFiles} />}
      >
        <Tray target={target} onRemoved={focus} />
      </Box>
      {isDraggedOver && <div class="drop-zone">{t("Drop files to attach them")}</div>}
    </>
  );
}
