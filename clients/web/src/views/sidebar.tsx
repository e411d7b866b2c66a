import { type Conversation, conversationList, isSilenced, type Scope } from "agentteam-client";
import type { Chat } from "../chat.js";
import { type Child, classes, h } from "../dom.js";
import { withNames } from "../text.js";
import { briefly } from "../time.js";
import { browseChannels, newChannel, newDirectMessage } from "./creating.js";
import { Pane } from "./pane.js";
import { Dot, Icon, IconButton, ScopeMark } from "./parts.js";
import { addPerson } from "./workspace-dialogs.js";

const SECTIONS = {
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
};
const READ_THREADS_SHOWN = 5;
const PREVIEW_CHARACTERS = 200;
type Section = keyof typeof SECTIONS;

function sections(chat: Chat): Record<Section, Scope[]> {
  const all: Record<Section, Scope[]> = { pinned: [], channel: [], dm: [], thread: [] };
  for (const { scopeId, pinned, archived, kind } of conversationList(chat.state)) {
    const scope = chat.state.scopes[scopeId];
    const isPutAway = archived || (kind === "thread" && all.thread.length >= READ_THREADS_SHOWN);
    if (scope && (scope.hasUnread || !isPutAway)) all[pinned ? "pinned" : kind].push(scope);
  }
  return all;
}

export function listedScopes(chat: Chat): Scope[] {
  return Object.values(sections(chat)).flat();
}

export function Sidebar({ chat }: { chat: Chat }) {
  const { status } = chat.store;
  const onsubmit = (event: Event) => {
    event.preventDefault();
    chat.search((event.target as HTMLElement).querySelector("input")?.value ?? "");
  };
  const listed = Object.entries(sections(chat)) as [Section, Scope[]][];
  return (
    <nav key={chat.workspaceId} class="sidebar" aria-label="Conversations">
      <header>
        <div class="heading">
          <h1>{chat.workspace.name}</h1>
          <span class={`connection ${status}`}>{STATUSES[status]}</span>
        </div>
        {chat.isAdmin && (
          <IconButton icon="invite" label="Add a person" onclick={() => addPerson(chat)} />
        )}
        <IconButton icon="check" label="Mark all read" onclick={() => chat.api.markAllRead()} />
      </header>
      <form class="search" onsubmit={onsubmit}>
        <Icon name="search" />
        <input type="search" aria-label="Search messages" placeholder="Search messages" />
      </form>
      <div class="sections">
        {listed.map(([section, scopes]) => {
          const tools = toolsOf(chat, section);
          if (!scopes.length && !tools) return null;
          return (
            <section key={section} aria-label={SECTIONS[section]}>
              <header>
                <h2>{SECTIONS[section]}</h2>
                {tools}
              </header>
              {scopes.map((scope) => Entry(chat, scope))}
            </section>
          );
        })}
        {chat.state.nextCursor && (
          <button type="button" class="link" onclick={() => chat.store.loadMoreConversations()}>
            Show older conversations
          </button>
        )}
      </div>
    </nav>
  );
}

function toolsOf(chat: Chat, section: Section): Child {
  if (section === "dm") {
    return (
      <IconButton icon="plus" label="New direct message" onclick={() => newDirectMessage(chat)} />
    );
  }
  if (section !== "channel" || chat.isGuest) return null;
  return [
    <IconButton icon="browse" label="Browse channels" onclick={() => browseChannels(chat)} />,
    <IconButton icon="plus" label="New channel" onclick={() => newChannel(chat)} />,
  ];
}

function preview(chat: Chat, { lastMessage }: Conversation): string {
  if (!lastMessage) return "No new messages";
  const { authorMemberId, body } = lastMessage;
  if (body === null) return "Message deleted";
  const { nameOf } = chat.directory;
  const author = authorMemberId === chat.state.memberId ? "You" : nameOf(authorMemberId);
  return `${author}: ${withNames(body.slice(0, PREVIEW_CHARACTERS), nameOf).replaceAll("`", "")}`;
}

function Entry(chat: Chat, scope: Scope): Child {
  const conversation = chat.state.conversations[scope.scopeId];
  if (!conversation) return null;
  const isOpen = [chat.main, chat.side].some(
    (pane) => pane instanceof Pane && pane.scope === scope,
  );
  return (
    <button
      key={scope.scopeId}
      type="button"
      class={classes("entry", scope.hasUnread && "unread")}
      aria-current={isOpen}
      onclick={() => chat.openScope(scope)}
    >
      <ScopeMark chat={chat} scope={scope} />
      <span class="title">{chat.titleOf(scope)}</span>
      <time>{conversation.lastMessage && briefly(conversation.sortAt)}</time>
      <span class="preview">{preview(chat, conversation)}</span>
      {scope.hasUnread ? <Dot /> : isSilenced(chat.state, scope) && <Icon name="muted" />}
    </button>
  );
}
