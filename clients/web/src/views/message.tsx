import type { Message } from "agentteam-client";
import type { Chat } from "../chat.js";
import { type Child, classes, h } from "../dom.js";
import type { Outgoing } from "../outbox.js";
import { briefly, dayOf, timeOf } from "../time.js";
import { confirm, dialogs, Field } from "./dialog.js";
import type { Pane } from "./pane.js";
import { Avatar, Body, counted, Icon, IconButton } from "./parts.js";

const COMMON_REACTIONS = "👍 👎 ❤️ 🎉 😄 😂 😮 😢 👀 ✅ ❌ 🚀 🔥 🙏 👏 🤔".split(" ");

interface Look {
  isGrouped?: boolean;
  isHighlighted?: boolean;
  isTabStop?: boolean;
  /** Shown at the head of its own thread. */
  isRoot?: boolean;
}

export function Byline(chat: Chat, memberId: string, when: Child): Child {
  const { kind = "human", status } = chat.directory.get(memberId) ?? {};
  const name = chat.directory.nameOf(memberId);
  return [
    <Avatar name={name} />,
    <div class="byline">
      <bdi class="author">{name}</bdi>
      {kind !== "human" && <span class="tag">{kind}</span>}
      {status && <span class="tag">{status}</span>}
      {when}
    </div>,
  ];
}

export function MessageRow(pane: Pane, message: Message, look: Look) {
  const { chat } = pane;
  const { messageId, createdAt, body, thread } = message;
  const editor = pane.editing?.messageId === messageId && body ? pane.editing.composer : undefined;
  const time = (
    <time datetime={createdAt} title={`${dayOf(createdAt)}, ${timeOf(createdAt)}`}>
      {timeOf(createdAt)}
    </time>
  );
  return (
    <article
      key={messageId}
      class={classes(
        "message",
        look.isGrouped && "grouped",
        look.isHighlighted && "highlighted",
        body?.includes(`<@${chat.state.memberId}>`) && "mentions-me",
      )}
      data-seq={look.isRoot ? undefined : message.seq}
      tabindex={look.isTabStop || look.isRoot ? 0 : -1}
    >
      {look.isGrouped ? time : Byline(chat, message.authorMemberId, time)}
      <div class="content">
        {editor?.view("Edit message")}
        {body === null && <div class="body deleted">This message was deleted.</div>}
        {body !== null && !editor && <Body chat={chat} body={body} />}
        {body !== null && !editor && message.editedAt && <span class="edited">(edited)</span>}
        {message.reactions.length > 0 && Reactions(pane, message)}
        {thread && !look.isRoot && (
          <button type="button" class="replies" onclick={() => chat.openThread(message)}>
            <Icon name="thread" />
            <b>{counted(thread.replyCount, "reply", "replies")}</b>
            <span>{briefly(thread.lastReplyAt)}</span>
          </button>
        )}
      </div>
      {body !== null && !editor && <div class="actions">{Actions(pane, message)}</div>}
    </article>
  );
}

function Reactions({ chat, mayWrite }: Pane, message: Message) {
  return (
    <div class="reactions">
      {message.reactions.map(({ reaction, count }) => (
        <button
          key={reaction}
          type="button"
          class="reaction"
          disabled={!mayWrite}
          aria-pressed={chat.reactions.has(message, reaction)}
          onclick={() => chat.reactions.toggle(message, reaction)}
        >
          <bdi>{reaction}</bdi> {count}
        </button>
      ))}
    </div>
  );
}

function Actions(pane: Pane, message: Message): Child {
  const { chat, mayWrite } = pane;
  const isOwn = message.authorMemberId === chat.state.memberId;
  const askToDelete = () =>
    confirm({
      title: "Delete this message?",
      text: "It is deleted for everyone, and cannot be brought back.",
      verb: "Delete",
      action: () => chat.store.keep(chat.api.delete(message)),
    });
  return [
    mayWrite && (
      <IconButton icon="smile" label="React" onclick={() => pickReaction(chat, message)} />
    ),
    mayWrite && !pane.rootId && (
      <IconButton icon="thread" label="Reply in thread" onclick={() => chat.openThread(message)} />
    ),
    mayWrite && isOwn && <IconButton icon="edit" label="Edit" onclick={() => pane.edit(message)} />,
    (chat.isAdmin || (isOwn && !pane.parent?.archived)) && (
      <IconButton icon="trash" label="Delete" onclick={askToDelete} />
    ),
  ];
}

function pickReaction(chat: Chat, message: Message): void {
  const other = new Field("Or any other emoji or word", { required: true, maxlength: 64 });
  const pick = (reaction: string) => {
    dialogs.close();
    return chat.reactions.toggle(message, reaction);
  };
  dialogs.show({
    title: "Add a reaction",
    content: () => [
      <div class="emoji">
        {COMMON_REACTIONS.map((reaction) => (
          <button type="button" onclick={() => pick(reaction)}>
            {reaction}
          </button>
        ))}
      </div>,
      other.view(),
    ],
    submit: { verb: "React", action: () => chat.reactions.toggle(message, other.value) },
  });
}

export function PendingRow(chat: Chat, entry: Outgoing) {
  const { outbox } = chat.account;
  return (
    <article key={entry.clientMessageId} class="message pending" tabindex={-1}>
      {Byline(chat, chat.state.memberId, !entry.failure && <time>Sending…</time>)}
      <div class="content">
        <Body chat={chat} body={entry.body} />
        {entry.failure && (
          <p class="failure row">
            Not sent. {entry.failure}
            <button type="button" class="link" onclick={() => outbox.retry(entry)}>
              Retry
            </button>
            <button type="button" class="link" onclick={() => outbox.discard(entry)}>
              Discard
            </button>
          </p>
        )}
      </div>
    </article>
  );
}
