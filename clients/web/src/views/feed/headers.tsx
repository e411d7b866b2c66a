import { isQuiet, isSilenced, type Scope } from "agentteam-client";
import type { Target } from "../../state/chat.js";
import { showDialog } from "../../state/dialogs.js";
import type { Place } from "../../state/feed/place.js";
import { act } from "../../state/notices.js";
import { counted, t } from "../../words/index.js";
import { useChat } from "../context.js";
import { Details } from "../dialogs/details.js";
import { classes, Icon, IconButton, ScopeMark } from "../parts.js";
import { MemberTags } from "./byline.js";
import { copyLink } from "./links.js";

const MODES = {
  active: { icon: "bell", label: "All messages" },
  quiet: { icon: "at", label: "Mentions only" },
  mute: { icon: "muted", label: "Muted" },
} as const;
type Mode = keyof typeof MODES;

export function ConversationHeader({ place: { scope, mayWrite } }: { place: Place }) {
  const chat = useChat();
  const pinned = chat.state.conversations[scope?.scopeId ?? ""]?.pinned ?? false;
  const [peer, ...others] = scope?.type === "dm" ? chat.peersIn(scope) : [];
  return (
    <header>
      <IconButton
        class="narrow-only"
        icon="back"
        label={t("Back")}
        onClick={() => chat.closeMain()}
      />
      {scope && (
        <>
          <ScopeMark scope={scope} />
          <div class="heading">
            <h2>{chat.titleOf(scope)}</h2>
            {scope.topic && <span title={scope.topic}>{scope.topic}</span>}
            {peer && !others.length && (
              <span class="tags">
                <MemberTags memberId={peer} />
              </span>
            )}
          </div>
          {mayWrite && (
            <IconButton
              icon="pin"
              label={t("Pin")}
              pressed={pinned}
              onClick={() => chat.api.changeConversation(scope.conversationId, { pinned: !pinned })}
            />
          )}
          {mayWrite && <NotificationMode scope={scope} />}
          <button
            type="button"
            class="icon-button"
            aria-label={counted(
              scope.memberCount,
              "Details, {count} member",
              "Details, {count} members",
            )}
            title={t("Members and details")}
            onClick={() => showDialog(<Details scope={scope} />)}
          >
            <Icon name="people" />
            {scope.memberCount}
          </button>
        </>
      )}
    </header>
  );
}

/** The browser's own menu, under an icon. */
function NotificationMode({ scope }: { scope: Scope }) {
  const { state, api } = useChat();
  const mode = isSilenced(state, scope) ? "mute" : isQuiet(state, scope) ? "quiet" : "active";
  const change = async (menu: HTMLSelectElement) => {
    try {
      await api.changeScope(scope.scopeId, { notification: menu.value as Mode });
    } catch (error) {
      menu.value = mode;
      throw error;
    }
  };
  return (
    <span class={classes("icon-button mode", mode !== "active" && "set")}>
      <Icon name={MODES[mode].icon} />
      <select
        aria-label={t("Notify me of")}
        title={t(MODES[mode].label)}
        value={mode}
        onChange={({ currentTarget }) => act(() => change(currentTarget))}
      >
        {Object.entries(MODES).map(([value, { label }]) => (
          <option key={value} value={value}>
            {t(label)}
          </option>
        ))}
      </select>
    </span>
  );
}

export function ThreadHeader({ place, target }: { place: Place; target: Target }) {
  const chat = useChat();
  const { scope, parent, mayWrite } = place;
  const { workspaceId, scopeId, rootId } = target;
  return (
    <header>
      <div class="heading">
        <h2>{t("Thread")}</h2>
        {parent && <span>{chat.titleOf(parent)}</span>}
      </div>
      {scope && mayWrite && (
        <button
          type="button"
          class="link"
          onClick={() => act(() => chat[scope.joined ? "leave" : "join"](scope.scopeId))}
        >
          {t(scope.joined ? "Unfollow" : "Follow")}
        </button>
      )}
      <IconButton
        icon="link"
        label={t("Copy link to thread")}
        onClick={() => copyLink({ workspaceId, scopeId, thread: rootId })}
      />
      <IconButton icon="close" label={t("Close thread")} onClick={() => chat.closeSide()} />
    </header>
  );
}
