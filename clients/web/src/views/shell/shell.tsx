import { conversationList } from "agentteam-client";
import { useLayoutEffect, useRef } from "preact/hooks";
import { showDialog } from "../../state/dialogs.js";
import { isListInFront, navigate, route } from "../../state/route.js";
import { t } from "../../words/index.js";
import { AdminArea } from "../admin/area.js";
import { useAccount, useChat } from "../context.js";
import { ChannelList } from "../dialogs/channels.js";
import { NewChannel, NewDirectMessage } from "../dialogs/creating.js";
import { Pane } from "../feed/pane.js";
import { classes, Empty, Icon } from "../parts.js";
import { Mentions } from "./mentions.js";
import { Rail } from "./rail.js";
import { Search } from "./search.js";
import { useShortcuts } from "./shortcuts.js";
import { Sidebar } from "./sidebar.js";

const WIDE_SCREEN = matchMedia("(min-width: 721px)");

export function Shell() {
  const { scopeId, at, thread, reply, search, mode, view } = route.value;
  const isAdmin = view?.startsWith("admin");
  const hasThread = scopeId && thread && !isAdmin;
  const list =
    view === "mentions" ? (
      <Mentions />
    ) : (
      search && !isAdmin && <Search query={search} mode={mode} />
    );
  const isResultOpen = list && !hasThread && !isListInFront(route.value);
  useShortcuts();
  return (
    <div
      class={classes(
        "shell",
        (scopeId || isAdmin) && "has-main",
        (hasThread || list) && (isResultOpen ? "has-result" : "has-side"),
      )}
    >
      <Banner />
      <Rail />
      <Sidebar />
      <FirstPick />
      <main>
        {isResultOpen && (
          <button
            type="button"
            class="link to-results"
            onClick={() => navigate({ ...route.peek(), front: "list" })}
          >
            <Icon name="back" />
            {t("Back to the results")}
          </button>
        )}
        {isAdmin ? (
          <AdminArea page={view ?? ""} />
        ) : scopeId ? (
          <Pane key={scopeId} scopeId={scopeId} seq={at} />
        ) : (
          <NothingOpen />
        )}
      </main>
      {/* It stays under a thread, to keep its results. */}
      {list && <aside hidden={Boolean(hasThread)}>{list}</aside>}
      {hasThread && (
        <aside>
          <Pane key={thread} scopeId={scopeId} rootId={thread} seq={reply} />
        </aside>
      )}
    </div>
  );
}

/** Where there is room, a workspace opens on its first conversation. Nobody chose it, so the move
 * replaces the address, which also tells the pane to mark nothing read. Someone who has just lost
 * another workspace may still be typing for that one, and is given no box. */
function FirstPick() {
  const [account, chat] = [useAccount(), useChat()];
  const mayPick = useRef(WIDE_SCREEN.matches && chat !== account.refuge);
  const place = route.value;
  if (place.scopeId || place.view) mayPick.current = false;
  const first =
    mayPick.current && conversationList(chat.state).find(({ kind }) => kind !== "thread");
  useLayoutEffect(() => {
    if (first && place.workspaceId === chat.workspaceId) {
      navigate({ ...place, scopeId: first.scopeId }, { replace: true });
    }
  });
  return null;
}

function Banner() {
  const [account, chat] = [useAccount(), useChat()];
  const failure = account.failure.value;
  return (
    <div class="banner" role="status">
      {failure && (
        <>
          {t("Updates have stopped.")} {failure}{" "}
          <button type="button" class="link" onClick={() => account.enter(chat.workspace)}>
            {t("Try again")}
          </button>
        </>
      )}
      {chat.status.value === "reconnecting" && (
        <>
          {t("Connection lost. Your messages will be sent when it is back.")}{" "}
          <button type="button" class="link" onClick={() => chat.store.stream.reconnect()}>
            {t("Retry now")}
          </button>
        </>
      )}
    </div>
  );
}

function NothingOpen() {
  const [account, chat] = [useAccount(), useChat()];
  if (!chat.state.memberId) return <Empty title={t("Loading…")} />;
  const hasAny = Object.keys(chat.state.conversations).length > 0;
  const none = chat.isGuest
    ? t("You are a guest here. A channel appears once someone adds you to it.")
    : t("You have no conversations yet.");
  return (
    <Empty
      title={account.workspace?.name ?? ""}
      text={hasAny ? t("Pick a conversation, or start one.") : none}
    >
      {!chat.isGuest && <ChannelList />}
      <div class="row">
        {!chat.isGuest && (
          <button type="button" class="button primary" onClick={() => showDialog(<NewChannel />)}>
            {t("Create a channel")}
          </button>
        )}
        {(hasAny || !chat.isGuest) && (
          <button type="button" class="button" onClick={() => showDialog(<NewDirectMessage />)}>
            {t("Message someone")}
          </button>
        )}
      </div>
    </Empty>
  );
}
