import type { Scope } from "agentteam-client";
import { previewOf } from "../../markdown/preview.js";
import type { Activity, Cause } from "../../state/feed/activity.js";
import { indexOf } from "../../state/feed/window.js";
import { t } from "../../words/index.js";
import { useChat } from "../context.js";
import { IconButton } from "../parts.js";

/** Says what lit the dot, where that was not a new message. Each line leads to its message. */
export function Causes({ activity, scope }: { activity: Activity; scope: Scope }) {
  const chat = useChat();
  const causes = activity.causes.value;
  if (!causes.length) return null;
  const { nameOf } = chat.directory;
  const messages = chat.state.timelines[scope.scopeId]?.messages ?? [];
  const go = (seq: number) => {
    activity.dismiss(causes.filter((cause) => cause.seq === seq));
    chat.openScope(scope, seq);
  };
  const line = ({ seq, memberId, reaction }: Cause) => {
    const [name, message] = [nameOf(memberId), messages[indexOf(messages, seq)]];
    return (
      <li key={`${seq} ${memberId} ${reaction}`}>
        <button type="button" onClick={() => go(seq)}>
          {reaction
            ? t("{name} reacted with {reaction} to your message", { name, reaction })
            : t("{name} mentioned you in an earlier message", { name })}{" "}
          {message && <bdi class="quiet">{previewOf(message, nameOf)}</bdi>}
        </button>
      </li>
    );
  };
  return (
    <div class="causes">
      <ul aria-label={t("New activity")}>{causes.map(line)}</ul>
      <IconButton icon="close" label={t("Dismiss")} onClick={() => activity.dismiss(causes)} />
    </div>
  );
}
