import { effect } from "@preact/signals";
import type { Account } from "./account.js";
import { drafts, edits, endEdit } from "./drafts.js";
import { startNotifying } from "./notifications.js";
import { outbox } from "./outbox.js";

/** Takes up what this user was writing or sending, in this tab or any other. */
export function resumeWriting(account: Account): void {
  drafts.open();
  edits.open();
  outbox.open(account);
  startNotifying(account);
  effect(() =>
    account.chat.value?.listen((news) => {
      if (news.type === "message.deleted") endEdit(news.payload.message.messageId);
    }),
  );
}
