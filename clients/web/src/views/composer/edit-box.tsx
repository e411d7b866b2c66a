import type { Message } from "agentteam-client";
import { useLayoutEffect, useRef } from "preact/hooks";
import { CHANNEL } from "../../markdown/mentions.js";
import { writingOf } from "../../mentioning.js";
import type { Chat } from "../../state/chat.js";
import { changeEdit, edits, editToFocus, endEdit } from "../../state/drafts.js";
import { outbox } from "../../state/outbox.js";
import { t } from "../../words/index.js";
import { useChat } from "../context.js";
import { IconButton } from "../parts.js";
import { Box, focusAtEnd } from "./box.js";
import { mentionable } from "./suggestions.js";

/** In place of a message's body while `isBeingEdited`. */
export function EditBox({ message, onDone }: { message: Message; onDone(): void }) {
  const chat = useChat();
  const field = useRef<HTMLTextAreaElement>(null);
  const { messageId } = message;
  const open = (body: string | null) =>
    writingOf(
      body ?? "",
      (id) => (id === CHANNEL ? id : chat.directory.nameOf(id)),
      mentionable(chat),
    );
  const writing = () => edits.all.get(messageId)?.writing ?? open(message.body);
  const wantsFocus = editToFocus.value === messageId;
  useLayoutEffect(() => {
    if (!wantsFocus) return;
    focusAtEnd(field.current);
    editToFocus.value = "";
  }, [wantsFocus]);

  const finish = () => {
    endEdit(messageId);
    onDone();
  };
  const save = async (body: string) => {
    if (body === message.body?.trimEnd()) return finish();
    if (!body) throw new Error(t("A message cannot be left empty. Delete it instead."));
    const submitted = writing().text;
    const saved = await chat.store.keep(chat.api.edit(message, body));
    chat.publish();
    const named = open(body).spans.flatMap(({ id }) => id ?? []);
    tellOfAbsent(chat, saved, named);
    // What was typed while it was being saved stays in the box.
    if (edits.all.get(messageId)?.writing?.text !== submitted) return;
    if (document.activeElement === field.current) finish();
    else endEdit(messageId); // Its writer has gone on to another box, and keeps the focus there.
  };
  return (
    <Box
      field={field}
      label={t("Edit message")}
      verb={t("Save")}
      writing={writing}
      isReady={Boolean(writing().text.trim())}
      onChange={(changed) => changeEdit(chat.workspaceId, message, changed)}
      onSubmit={save}
      onCancel={finish}
      buttons={<IconButton icon="close" label={t("Cancel")} onClick={finish} />}
    />
  );
}

/** An edit's answer has no `notInScope`, but its message lists the mentions that count. */
function tellOfAbsent(chat: Chat, { scopeId, mentions = [] }: Message, named: string[]): void {
  const { workspaceId, state } = chat;
  const scope = state.scopes[scopeId];
  const rootId = scope?.parentMessageId ?? undefined;
  const told = [...mentions, state.memberId, CHANNEL];
  const absent = [...new Set(named)].filter((id) => !told.includes(id));
  outbox.setNotInScope({ workspaceId, scopeId: scope?.parentScopeId ?? scopeId, rootId }, absent);
}
