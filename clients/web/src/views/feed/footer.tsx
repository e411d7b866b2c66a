import { membersWho } from "agentteam-client";
import { useEffect, useState } from "preact/hooks";
import { startEdit } from "../../state/drafts.js";
import type { Place } from "../../state/feed/place.js";
import { act } from "../../state/notices.js";
import { t } from "../../words/index.js";
import { Composer } from "../composer/composer.js";
import { useChat } from "../context.js";
import type { Viewport } from "./viewport.js";

export function Footer({ place, viewport }: { place: Place; viewport: Viewport }) {
  const chat = useChat();
  const { parent, scope, mayWrite } = place;
  const { target } = viewport;
  const title = parent ? (parent.type === "channel" ? "#" : "") + chat.titleOf(parent) : "";
  const editLast = () => {
    const own = viewport.shown.findLast(
      (m) => m.authorMemberId === chat.workspace.memberId && m.body,
    );
    if (own) startEdit(own);
  };
  return (
    <footer>
      {mayWrite && (
        <Composer
          target={target}
          label={target.rootId ? t("Reply") : t("Message {title}", { title })}
          onSent={viewport.showNewest}
          onTyping={() => scope && chat.store.stream.typing(scope.scopeId)}
          onEditLast={editLast}
        />
      )}
      {parent && !mayWrite && (
        <div class="read-only">
          <span>
            {t(parent.archived ? "This channel is archived." : "You are previewing this channel.")}
          </span>
          {!parent.archived && (
            <button
              type="button"
              class="button primary"
              onClick={() => act(() => chat.join(parent.scopeId))}
            >
              {t("Join channel")}
            </button>
          )}
        </div>
      )}
      <Typists scopeId={scope?.scopeId ?? ""} />
    </footer>
  );
}

function Typists({ scopeId }: { scopeId: string }) {
  const { state, directory } = useChat();
  const [expired, setExpired] = useState(0);
  useEffect(() => {
    const ends = Object.values(state.presence).map(({ expiresAt }) => expiresAt - Date.now());
    const waits = ends.filter((wait) => wait >= 0);
    if (!waits.length) return;
    const timer = setTimeout(() => setExpired(expired + 1), Math.min(...waits) + 50);
    return () => clearTimeout(timer);
  }, [state.presence, expired]);
  const [name, other, more] = membersWho(state, "typing", scopeId, Date.now()).map(
    directory.nameOf,
  );
  const several = more ? "Several people are typing…" : "{name} and {other} are typing…";
  return (
    <p class="typing" aria-live="polite">
      {name && (other ? t(several, { name, other }) : t("{name} is typing…", { name }))}
    </p>
  );
}
