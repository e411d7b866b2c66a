import { type Excerpt, excerptParts } from "agentteam-client";
import type { ComponentChildren } from "preact";
import { CHANNEL, replaceMentions } from "../../markdown/mentions.js";
import { previewOf } from "../../markdown/preview.js";
import type { Hit, Results } from "../../state/results.js";
import { route } from "../../state/route.js";
import { briefly } from "../../time.js";
import { t } from "../../words/index.js";
import { useChat } from "../context.js";
import { Byline } from "../feed/byline.js";
import { Dot, Failure } from "../parts.js";

interface ResultListProps {
  results: Results;
  /** The words on the button for the next page. */
  more: string;
  /** Shown if there are none. */
  children: ComponentChildren;
}

export function ResultList({ results, more, children }: ResultListProps) {
  const [hits, failure, isBusy] = [results.hits.value, results.failure.value, results.isBusy.value];
  const isOver = results.cursor.value === null;
  return (
    <div class="results" aria-busy={isBusy}>
      {results.notice.value && (
        <p class="caveat" role="status">
          {results.notice.value.replaceAll("`", "")}
        </p>
      )}
      {hits.map((hit) => (
        <Result key={hit.message.messageId} hit={hit} />
      ))}
      {isOver && !hits.length && children}
      <Failure text={failure} />
      {!isOver && (
        <button
          type="button"
          class="button"
          aria-busy={isBusy}
          onClick={() => isBusy || results.more()}
        >
          {isBusy ? t("Loading…") : failure ? t("Try again") : more}
        </button>
      )}
    </div>
  );
}

function Result({ hit: { message, scope, excerpt, unread } }: { hit: Hit }) {
  const chat = useChat();
  const { scopeId, at } = route.value;
  const isUnread = unread && (chat.state.scopes[scope.scopeId] ?? scope).hasMention;
  return (
    <article class="result" aria-current={scope.scopeId === scopeId && message.seq === at}>
      <button type="button" class="link" onClick={() => chat.openResult(scope, message.seq)}>
        {scope.type === "channel" && "#"}
        {chat.titleOf(scope)}
      </button>
      {isUnread && <Dot />}
      <div class="message">
        <Byline memberId={message.authorMemberId}>
          <time>{briefly(message.createdAt)}</time>
        </Byline>
        <div class="content">
          <div class="body" dir="auto">
            {excerpt?.text ? (
              <MarkedExcerpt excerpt={excerpt} />
            ) : (
              previewOf(message, chat.directory.nameOf)
            )}
          </div>
        </div>
      </div>
    </article>
  );
}

function MarkedExcerpt({ excerpt }: { excerpt: Excerpt }) {
  const { nameOf } = useChat().directory;
  return excerptParts(excerpt).map(({ text, isMatch }) => {
    const named = replaceMentions(text, (id) => `@${id === CHANNEL ? id : nameOf(id)}`);
    return isMatch ? <mark>{named}</mark> : named;
  });
}
