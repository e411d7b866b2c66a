import type { Message } from "agentteam-client";
import { useMemo, useRef } from "preact/hooks";
import type { Target } from "../../state/chat.js";
import { showDialog } from "../../state/dialogs.js";
import { isBeingEdited, startEdit } from "../../state/drafts.js";
import { hrefOf, type Route } from "../../state/route.js";
import { briefly, dayOf, isSameDay, timeOf } from "../../time.js";
import { counted, t } from "../../words/index.js";
import { EditBox } from "../composer/edit-box.js";
import { useChat } from "../context.js";
import { confirm } from "../dialog.js";
import { Attachments } from "../files/attachments.js";
import { Body } from "../markdown/body.js";
import { classes, Icon, IconButton } from "../parts.js";
import { Approval, Progress } from "./answers.js";
import { Byline } from "./byline.js";
import { focusPane, focusRow } from "./focus.js";
import { copyLink } from "./links.js";
import { ReactionPicker, Reactions, WhoReacted } from "./reactions.js";

const GROUPED_MS = 5 * 60_000;

/** Each is a plain value or keeps its identity, so that a row can tell when it has not changed. */
export interface RowProps {
  message: Message;
  target: Target;
  mayWrite: boolean;
  mayChoose: boolean;
  mayDelete: boolean;
  mentionsMe: boolean;
  /** When the row above was written, and by whom if this one may go on under the same byline. */
  previousAt?: string;
  previousAuthorId?: string;
  isFirstUnread?: boolean;
  isHighlighted?: boolean;
  isTabStop?: boolean;
  search?: string;
}

/** A message and the lines above it. It is drawn again only when a prop changes. */
export function Row(props: RowProps) {
  return useMemo(() => <DividedRow {...props} />, Object.values(props));
}

function DividedRow(props: RowProps) {
  const { message, target, previousAt, previousAuthorId, isFirstUnread } = props;
  const { createdAt, authorMemberId, messageId } = message;
  const isNewDay = messageId !== target.rootId && !(previousAt && isSameDay(previousAt, createdAt));
  const continues =
    previousAuthorId === authorMemberId &&
    Date.parse(createdAt) - Date.parse(previousAt ?? "") < GROUPED_MS;
  return (
    <>
      {isNewDay && <div class="divider">{dayOf(createdAt)}</div>}
      {isFirstUnread && <div class="divider new">{t("New")}</div>}
      <Article {...props} isGrouped={continues && !isNewDay && !isFirstUnread} />
    </>
  );
}

function routeOf({ message, target: { workspaceId, scopeId, rootId } }: RowProps): Route {
  return message.scopeId === scopeId
    ? { workspaceId, scopeId, at: message.seq }
    : { workspaceId, scopeId, thread: rootId, reply: message.seq };
}

function Article(props: RowProps & { isGrouped: boolean }) {
  const { message, mayWrite, isGrouped } = props;
  const { messageId, createdAt, body, thread } = message;
  const chat = useChat();
  const element = useRef<HTMLElement>(null);
  const isRoot = messageId === props.target.rootId;
  const isEdited = body !== null && mayWrite && isBeingEdited(messageId);
  const time = (
    <a class="when" href={hrefOf(routeOf(props))} tabindex={-1}>
      <time datetime={createdAt} title={`${dayOf(createdAt)}, ${timeOf(createdAt)}`}>
        {timeOf(createdAt)}
      </time>
    </a>
  );
  return (
    <article
      ref={element}
      class={classes(
        "message",
        isGrouped && "grouped",
        props.isHighlighted && "highlighted",
        props.mentionsMe && "mentions-me",
      )}
      data-id={messageId}
      data-seq={isRoot ? undefined : message.seq}
      tabindex={props.isTabStop || isRoot ? 0 : -1}
      aria-busy={message.state === "streaming" && body !== null}
    >
      {isGrouped ? time : <Byline memberId={message.authorMemberId}>{time}</Byline>}
      <div class="content">
        {body === null && <div class="body deleted">{t("This message was deleted.")}</div>}
        {isEdited && (
          <EditBox
            message={message}
            onDone={() => focusPane(element.current?.closest(".pane") ?? null)}
          />
        )}
        {body && !isEdited && <Body body={body} search={props.search} />}
        {body !== null && !isEdited && message.editedAt && (
          <span class="edited">{t("(edited)")}</span>
        )}
        {body !== null && Boolean(message.files?.length) && <Attachments message={message} />}
        {body !== null && <Progress message={message} mayWrite={mayWrite} />}
        {body !== null && message.actions && (
          <Approval message={message} mayChoose={props.mayChoose} />
        )}
        {message.reactions.length > 0 && <Reactions message={message} mayWrite={mayWrite} />}
        {thread && !isRoot && (
          <button type="button" class="replies" onClick={() => chat.openThread(message)}>
            <Icon name="thread" />
            <b>{counted(thread.replyCount, "{count} reply", "{count} replies")}</b>
            <span>{briefly(thread.lastReplyAt)}</span>
          </button>
        )}
      </div>
      {body !== null && !isEdited && <Actions {...props} />}
    </article>
  );
}

function Actions(props: RowProps) {
  const { message, target, mayWrite } = props;
  const chat = useChat();
  const isOwn = message.authorMemberId === chat.workspace.memberId;
  const askToDelete = () =>
    confirm({
      title: t("Delete this message?"),
      text: t("It is deleted for everyone, and cannot be brought back."),
      verb: t("Delete"),
      action: () => chat.store.keep(chat.api.delete(message)),
    });
  return (
    <div class="actions" onClickCapture={({ currentTarget }) => focusRow(currentTarget)}>
      {mayWrite && (
        <IconButton
          icon="smile"
          label={t("React")}
          onClick={() => showDialog(<ReactionPicker message={message} />)}
        />
      )}
      {message.reactions.length > 0 && (
        <IconButton
          icon="people"
          label={t("Who reacted")}
          onClick={() => showDialog(<WhoReacted message={message} />)}
        />
      )}
      {mayWrite && !target.rootId && (
        <IconButton
          icon="thread"
          label={t("Reply in thread")}
          onClick={() => chat.openThread(message)}
        />
      )}
      <IconButton icon="link" label={t("Copy link")} onClick={() => copyLink(routeOf(props))} />
      {mayWrite && isOwn && message.state !== "streaming" && (
        <IconButton icon="edit" label={t("Edit")} onClick={() => startEdit(message)} />
      )}
      {props.mayDelete && <IconButton icon="trash" label={t("Delete")} onClick={askToDelete} />}
    </div>
  );
}
