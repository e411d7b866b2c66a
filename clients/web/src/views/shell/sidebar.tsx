import { computed, type Signal, useSignal } from "@preact/signals";
import { isSilenced, type Schemas, type Scope } from "agentteam-client";
import { useEffect, useMemo } from "preact/hooks";
import { previewOf } from "../../markdown/preview.js";
import { type Section, sectionsOf, unreadCause } from "../../state/conversations.js";
import { showDialog } from "../../state/dialogs.js";
import { act } from "../../state/notices.js";
import { navigate, route } from "../../state/route.js";
import { briefly } from "../../time.js";
import { t, type Words } from "../../words/index.js";
import { Unsent } from "../composer/unsent.js";
import { useAccount, useChat } from "../context.js";
import { BrowseChannels } from "../dialogs/channels.js";
import { NewChannel, NewDirectMessage } from "../dialogs/creating.js";
import { Invite } from "../dialogs/invite.js";
import { classes, Dot, Icon, IconButton, ScopeMark } from "../parts.js";
import { SearchBox } from "./search.js";
import { Switcher } from "./switcher.js";

const SECTIONS: Record<Section, Words> = {
  pinned: "Pinned",
  channel: "Channels",
  dm: "Direct messages",
  thread: "Threads",
};
const STATUSES = {
  connecting: "Connecting…",
  connected: "Connected",
  reconnecting: "Reconnecting…",
  ended: "Disconnected",
} as const;
type Reaction = Schemas["ReactionPayload"];

export function Sidebar() {
  const [account, chat] = [useAccount(), useChat()];
  const status = chat.status.value;
  const reactions = useLatestReactions();
  const sections = Object.entries(sectionsOf(chat.state)) as [Section, Scope[]][];
  return (
    <nav class="sidebar" aria-label={t("Conversations")}>
      <header>
        <div class="heading">
          <h1>{account.workspace?.name}</h1>
          <span class={`connection ${status}`}>{t(STATUSES[status])}</span>
        </div>
        {chat.isAdmin && (
          <IconButton
            icon="invite"
            label={t("Add a person")}
            onClick={() => showDialog(<Invite />)}
          />
        )}
        <IconButton
          icon="check"
          label={t("Mark all read")}
          onClick={() => chat.api.markAllRead()}
        />
      </header>
      <SearchBox label={t("Search messages")} />
      <div class="sections">
        <Places />
        <Unsent />
        {sections.map(([section, scopes]) => {
          const hasTools = section === "dm" || (section === "channel" && !chat.isGuest);
          return (
            (scopes.length > 0 || hasTools) && (
              <section key={section} aria-label={t(SECTIONS[section])}>
                <header>
                  <h2>{t(SECTIONS[section])}</h2>
                  {hasTools && <Tools section={section} />}
                </header>
                {scopes.map((scope) => (
                  <Entry
                    key={scope.scopeId}
                    scope={scope}
                    reaction={reactions.value[scope.scopeId]}
                  />
                ))}
              </section>
            )
          );
        })}
        {chat.state.nextCursor && <Older />}
      </div>
    </nav>
  );
}

/** By scope, the last reaction that this page has seen someone give to the member's messages. */
function useLatestReactions(): Signal<Record<string, Reaction | undefined>> {
  const chat = useChat();
  const latest = useSignal<Record<string, Reaction | undefined>>({});
  useEffect(
    () =>
      chat.listen((news) => {
        if (news.type !== "reaction.changed") return;
        const { scopeId, memberId, authorMemberId, added } = news.payload;
        if (authorMemberId !== chat.workspace.memberId || memberId === authorMemberId) return;
        latest.value = { ...latest.value, [scopeId]: added ? news.payload : undefined };
      }),
    [],
  );
  return latest;
}

function Places() {
  const chat = useChat();
  const { view } = route.value;
  return (
    <div class="places">
      <button type="button" onClick={() => showDialog(<Switcher />)}>
        <Icon name="browse" />
        {t("Go to…")}
      </button>
      <button
        type="button"
        aria-current={view === "mentions"}
        onClick={() => chat.openList({ view: "mentions" })}
      >
        <Icon name="at" />
        {t("Mentions")}
      </button>
      {chat.isAdmin && (
        <button
          type="button"
          aria-current={Boolean(view?.startsWith("admin"))}
          onClick={() => navigate({ workspaceId: chat.workspaceId, view: "admin" })}
        >
          <Icon name="sliders" />
          {t("Administration")}
        </button>
      )}
    </div>
  );
}

function Tools({ section }: { section: Section }) {
  return section === "dm" ? (
    <IconButton
      icon="plus"
      label={t("New direct message")}
      onClick={() => showDialog(<NewDirectMessage />)}
    />
  ) : (
    <>
      <IconButton
        icon="browse"
        label={t("Browse channels")}
        onClick={() => showDialog(<BrowseChannels />)}
      />
      <IconButton icon="plus" label={t("New channel")} onClick={() => showDialog(<NewChannel />)} />
    </>
  );
}

/** It has a dot if the workspace's is lit by none of the conversations that are listed. */
function Older() {
  const [account, chat] = [useAccount(), useChat()];
  const isLit = account.workspace?.hasUnread;
  const isExplained = Object.values(chat.state.scopes).some((scope) => scope.hasUnread);
  return (
    <button
      type="button"
      class="link row"
      onClick={() => act(() => chat.store.loadMoreConversations())}
    >
      {t("Show older conversations")}
      {isLit && !isExplained && <Dot />}
    </button>
  );
}

function Entry({ scope, reaction }: { scope: Scope; reaction?: Reaction }) {
  const chat = useChat();
  const { scopeId, thread } = route.value;
  const { lastMessage, sortAt = "" } = chat.state.conversations[scope.scopeId] ?? {};
  const cause = unreadCause(chat.state, scope);
  const isOpen = scope.scopeId === scopeId || scope.parentMessageId === thread;
  return (
    <button
      type="button"
      class={classes("entry", cause && "unread")}
      aria-current={isOpen}
      onClick={() => chat.openScope(scope, cause === "reaction" ? reaction?.seq : undefined)}
    >
      <ScopeMark scope={scope} />
      <span class="title">{chat.titleOf(scope)}</span>
      <time>{lastMessage && briefly(sortAt)}</time>
      <span class="preview">
        {cause === "reaction" ? (
          <Reacted reaction={reaction} />
        ) : lastMessage ? (
          <Preview message={lastMessage} />
        ) : (
          t("No new messages")
        )}
      </span>
      <span class="signs">
        {cause === "mention" && (
          <span
            class="mentioned"
            role="img"
            aria-label={t("You were mentioned")}
            title={t("You were mentioned")}
          >
            @
          </span>
        )}
        {cause ? <Dot /> : isSilenced(chat.state, scope) && <Icon name="muted" />}
      </span>
    </button>
  );
}

function Reacted({ reaction: given }: { reaction?: Reaction }) {
  const { nameOf } = useChat().directory;
  if (!given) return t("New reaction to your message");
  return t("{name} reacted {reaction} to your message", {
    name: nameOf(given.memberId),
    reaction: given.reaction,
  });
}

function Preview({ message }: { message: Schemas["Message"] }) {
  const { workspace, directory } = useChat();
  const { authorMemberId, deleted } = message;
  // Parsed again only when the message changes, or a name in it.
  const text = useMemo(() => computed(() => previewOf(message, directory.nameOf)), [message]);
  if (deleted) return t("Message deleted");
  const author =
    authorMemberId === workspace.memberId ? t("You") : directory.nameOf(authorMemberId);
  return `${author}: ${text.value}`;
}
