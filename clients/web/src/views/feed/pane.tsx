import { messageRun } from "agentteam-client";
import { useEffect } from "preact/hooks";
import { act } from "../../state/notices.js";
import { t } from "../../words/index.js";
import { Composer } from "../composer/composer.js";
import { useChat } from "../context.js";

/** A conversation, or with `rootId` the thread under one of its messages. */
export function Pane({ scopeId, rootId }: { scopeId: string; rootId?: string; seq?: number }) {
  const chat = useChat();
  const { memberId, timelines } = chat.state;
  useEffect(() => void (memberId && act(() => chat.store.open(scopeId))), [scopeId, memberId]);
  return (
    <section class="pane" aria-label={t(rootId ? "Thread" : "Conversation")}>
      <div
        class="feed"
        role="log"
        aria-label={t("Messages")}
        aria-busy={!timelines[scopeId]?.isLoaded}
      >
        {messageRun(chat.state, scopeId).map((message) => (
          <article key={message.messageId} class="message" data-seq={message.seq}>
            <div class="body">{message.body}</div>
          </article>
        ))}
      </div>
      <footer>
        <Composer target={{ workspaceId: chat.workspaceId, scopeId, rootId }} label={t("Send")} />
      </footer>
    </section>
  );
}
