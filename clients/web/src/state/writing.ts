import type { Account } from "./account.js";
import { drafts, edits } from "./drafts.js";
import { startForgetting } from "./forgetting.js";
import { startNotifying } from "./notifications.js";
import { outbox } from "./outbox.js";

/** Takes up what this user was writing or sending, in this tab or any other. */
export function resumeWriting(account: Account): void {
  drafts.open();
  edits.open();
  outbox.open(account);
  startNotifying(account);
  startForgetting(account);
}
