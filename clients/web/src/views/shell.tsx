import type { Account } from "../account.js";
import type { Chat } from "../chat.js";
import { act, classes, h } from "../dom.js";
import { initials } from "../text.js";
import { newChannel, newDirectMessage } from "./creating.js";
import { Avatar, Dot, Empty, IconButton } from "./parts.js";
import { listedScopes, Sidebar } from "./sidebar.js";
import { FirstWorkspace } from "./welcome.js";
import { newWorkspace, showAccount } from "./workspace-dialogs.js";

export function Shell({ account }: { account: Account }) {
  const { chat } = account;
  if (!chat) return <FirstWorkspace account={account} />;
  return (
    <div
      class={classes("shell", chat.main && "has-main", chat.side && "has-side")}
      drawn={() => chat.announce()}
    >
      <Banner chat={chat} />
      <Rail account={account} />
      <Sidebar chat={chat} />
      <main>{chat.main?.view() ?? <NothingOpen chat={chat} />}</main>
      {chat.side && <aside>{chat.side.view()}</aside>}
    </div>
  );
}

function Banner({ chat }: { chat: Chat }) {
  const { account } = chat;
  return (
    <div class="banner" role="status">
      {account.failure && [
        `Updates have stopped. ${account.failure} `,
        <button type="button" class="link" onclick={() => account.enter(chat.workspace)}>
          Try again
        </button>,
      ]}
      {chat.store.status === "reconnecting" && [
        "Connection lost. Your messages will be sent when it is back. ",
        <button type="button" class="link" onclick={() => chat.store.stream.reconnect()}>
          Retry now
        </button>,
      ]}
    </div>
  );
}

function Rail({ account }: { account: Account }) {
  return (
    <nav class="rail" aria-label="Workspaces">
      {account.workspaces.map((workspace) => {
        const isOpen = workspace.workspaceId === account.chat?.workspaceId;
        return (
          <button
            key={workspace.workspaceId}
            type="button"
            class="workspace"
            title={workspace.name}
            aria-current={isOpen}
            onclick={() => isOpen || account.enter(workspace)}
          >
            <span aria-hidden="true">{initials(workspace.name)}</span>
            <span class="unseen">{workspace.name}</span>
            {account.hasUnread(workspace) && <Dot />}
          </button>
        );
      })}
      <IconButton icon="plus" label="New workspace" onclick={() => newWorkspace(account)} />
      <button
        type="button"
        class="account"
        aria-label="Account"
        title={account.me.name}
        onclick={() => showAccount(account)}
      >
        <Avatar name={account.me.name} />
      </button>
    </nav>
  );
}

function NothingOpen({ chat }: { chat: Chat }) {
  if (!chat.state.memberId) return <Empty title="Loading…" />;
  const hasAny = Object.keys(chat.state.conversations).length > 0;
  const actions = (
    <div class="row">
      {!chat.isGuest && (
        <button type="button" class="button primary" onclick={() => newChannel(chat)}>
          Create a channel
        </button>
      )}
      <button type="button" class="button" onclick={() => newDirectMessage(chat)}>
        Message someone
      </button>
    </div>
  );
  const text = hasAny ? "Pick a conversation, or start one." : "You have no conversations yet.";
  return <Empty title={chat.workspace.name} text={text} more={actions} />;
}

export function onShortcut(chat: Chat, event: KeyboardEvent): void {
  if (event.defaultPrevented || event.isComposing || document.querySelector("dialog")) return;
  const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if ((event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "k") {
    document.querySelector<HTMLInputElement>(".search input")?.select();
  } else if (event.altKey && step) {
    const scopes = listedScopes(chat).filter((scope) => scope.type !== "thread");
    const at = scopes.findIndex((scope) => scope.scopeId === chat.main?.scopeId);
    const next = scopes.at((at + step) % scopes.length);
    if (next) void act(() => chat.openScope(next));
  } else if (event.key === "Escape" && chat.side) {
    void act(() => chat.closeSide());
  } else {
    return;
  }
  event.preventDefault();
}
