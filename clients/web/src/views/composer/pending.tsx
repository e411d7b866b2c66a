import type { State } from "agentteam-client";
import type { Target } from "../../state/chat.js";
import { keyOf } from "../../state/drafts.js";
import { type Outgoing, outbox } from "../../state/outbox.js";
import { t } from "../../words/index.js";
import { useChat } from "../context.js";
import { Byline } from "../feed/byline.js";
import { Attachments } from "../files/attachments.js";
import { Body } from "../markdown/body.js";

/** The messages for a conversation or a thread that the server has not stored. */
export function PendingRows({ target }: { target: Target }) {
  const chat = useChat();
  const entries = outbox.entries.filter(
    (entry) => keyOf(entry) === keyOf(target) && !hasArrived(chat.state, entry),
  );
  return (
    <>
      {entries.map((entry) => (
        <article key={entry.clientMessageId} class="message pending" tabIndex={-1}>
          <Byline memberId={chat.workspace.memberId}>
            {!entry.failure && <time>{t("Sending…")}</time>}
          </Byline>
          <div class="content">
            {entry.body && <Body body={entry.body} />}
            <Attachments message={entry} />
            {entry.failure && (
              <Refusal
                entry={entry}
                onGone={(button) =>
                  button.closest(".pane")?.querySelector<HTMLElement>("footer textarea")?.focus()
                }
              />
            )}
          </div>
        </article>
      ))}
    </>
  );
}

/** `onGone` is called before the pressed button goes, to give the focus a new place. */
export function Refusal({ entry, onGone }: { entry: Outgoing; onGone(button: Element): void }) {
  const button = (label: string, action: () => void) => (
    <button
      type="button"
      class="link"
      onClick={({ currentTarget }) => {
        onGone(currentTarget);
        action();
      }}
    >
      {label}
    </button>
  );
  return (
    <p class="failure row">
      {t("Not sent. {reason}", { reason: entry.failure ?? "" })}
      {button(t("Retry"), () => outbox.retry(entry))}
      {button(t("Discard"), () => outbox.discard(entry))}
    </p>
  );
}

/** Its event can come before the answer to its send. */
function hasArrived({ timelines, memberId }: State, entry: Outgoing): boolean {
  const { scopeId, rootId, clientMessageId } = entry;
  const root = rootId && timelines[scopeId]?.messages.findLast((m) => m.messageId === rootId);
  const messages = timelines[root ? (root.thread?.scopeId ?? "") : scopeId]?.messages ?? [];
  return messages.some(
    (m) => m.clientMessageId === clientMessageId && m.authorMemberId === memberId,
  );
}
