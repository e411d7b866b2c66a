import { conversationList } from "agentteam-client";
import { route } from "../../state/route.js";
import { t, type Words } from "../../words/index.js";
import { useChat } from "../context.js";
import { Pane } from "../feed/pane.js";
import { classes, Dot, ScopeMark } from "../parts.js";

const STATUSES: Record<string, Words> = {
  connecting: "Connecting…",
  connected: "Connected",
  reconnecting: "Reconnecting…",
  ended: "Disconnected",
};

export function Shell() {
  const { scopeId, at, thread, reply } = route.value;
  return (
    <div class={classes("shell", scopeId && "has-main", thread && "has-side")}>
      <div class="banner" role="status" />
      <nav class="rail" />
      <Sidebar />
      <main>{scopeId && <Pane key={scopeId} scopeId={scopeId} seq={at} />}</main>
      {scopeId && thread && (
        <aside>
          <Pane key={thread} scopeId={scopeId} rootId={thread} seq={reply} />
        </aside>
      )}
    </div>
  );
}

function Sidebar() {
  const chat = useChat();
  const scopes = conversationList(chat.state).flatMap((c) => chat.state.scopes[c.scopeId] ?? []);
  return (
    <nav class="sidebar" aria-label={t("Conversations")}>
      <span class={`connection ${chat.status.value}`}>
        {t(STATUSES[chat.status.value] ?? "Connecting…")}
      </span>
      {scopes.map((scope) => (
        <button
          key={scope.scopeId}
          type="button"
          class="entry"
          onClick={() => chat.openScope(scope)}
        >
          <ScopeMark scope={scope} />
          <span class="title">{chat.titleOf(scope)}</span>
          {scope.hasUnread && <Dot />}
        </button>
      ))}
    </nav>
  );
}
