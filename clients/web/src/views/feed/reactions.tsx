import { useSignal } from "@preact/signals";
import type { Message, Schemas } from "agentteam-client";
import { useEffect, useState } from "preact/hooks";
import type { Chat } from "../../state/chat.js";
import { closeDialog } from "../../state/dialogs.js";
import { ownReactions } from "../../state/feed/reactions.js";
import { act, explain } from "../../state/notices.js";
import { language, t } from "../../words/index.js";
import { useChat } from "../context.js";
import { Dialog } from "../dialog.js";
import { Failure, Field } from "../parts.js";

const COMMON_REACTIONS = "👍 👎 ❤️ 🎉 😄 😂 😮 😢 👀 ✅ ❌ 🚀 🔥 🙏 👏 🤔".split(" ");
const NAMES_IN_TIP = 10;
const list = new Intl.ListFormat(language);

type Reactors = Schemas["Reactors"]["reactors"];

/** Who reacted, asked for once it is wanted and again whenever the counts change. */
function useReactors(message: Message, isWanted: boolean) {
  const { api } = useChat();
  const [answer, setAnswer] = useState<{ reactors?: Reactors; failure?: string }>({});
  useEffect(() => {
    let isCurrent = true;
    if (isWanted) {
      api.reactors(message).then(
        (found) => isCurrent && setAnswer(found),
        (error) => isCurrent && setAnswer({ failure: explain(error) }),
      );
    }
    return () => {
      isCurrent = false;
    };
  }, [isWanted, message.reactionRevision]);
  return answer;
}

function namesOf(chat: Chat, reactors: Reactors, given: Schemas["ReactionCount"], most?: number) {
  const givers = reactors.filter(({ reaction }) => reaction === given.reaction).slice(0, most);
  const names = givers.map(({ memberId }) => chat.directory.nameOf(memberId));
  const count = given.count - names.length;
  return list.format(count > 0 ? [...names, t("{count} more", { count })] : names);
}

export function Reactions({ message, mayWrite }: { message: Message; mayWrite: boolean }) {
  const chat = useChat();
  const own = ownReactions(chat);
  const [isPointedAt, setPointedAt] = useState(false);
  const { reactors } = useReactors(message, isPointedAt);
  return (
    <div class="reactions" onPointerLeave={() => setPointedAt(false)}>
      {message.reactions.map((given) => (
        <button
          key={given.reaction}
          type="button"
          class="reaction"
          title={reactors && namesOf(chat, reactors, given, NAMES_IN_TIP)}
          aria-disabled={!mayWrite}
          aria-pressed={own.on(message).includes(given.reaction)}
          onPointerEnter={() => setPointedAt(true)}
          onFocus={() => setPointedAt(true)}
          onBlur={() => setPointedAt(false)}
          onClick={() => mayWrite && act(() => own.toggle(message, given.reaction))}
        >
          <bdi>{given.reaction}</bdi> {given.count}
        </button>
      ))}
    </div>
  );
}

export function WhoReacted({ message: { scopeId, messageId } }: { message: Message }) {
  const chat = useChat();
  const message = chat.state.timelines[scopeId]?.messages.findLast(
    (m) => m.messageId === messageId,
  );
  return <Dialog title={t("Who reacted")}>{message && <ReactorList message={message} />}</Dialog>;
}

function ReactorList({ message }: { message: Message }) {
  const chat = useChat();
  const { reactors, failure = "" } = useReactors(message, true);
  if (failure) return <Failure text={failure} />;
  return (
    <dl class="reactors">
      {message.reactions.map((given) => (
        <div key={given.reaction}>
          <dt>{given.reaction}</dt>
          <dd>{reactors ? namesOf(chat, reactors, given) : "…"}</dd>
        </div>
      ))}
    </dl>
  );
}

export function ReactionPicker({ message }: { message: Message }) {
  const own = ownReactions(useChat());
  const other = useSignal("");
  const pick = (reaction: string) => {
    closeDialog();
    return own.add(message, reaction);
  };
  return (
    <Dialog
      title={t("Add a reaction")}
      submit={{ verb: t("React"), action: () => own.add(message, other.value) }}
    >
      <div class="emoji">
        {COMMON_REACTIONS.map((reaction) => (
          <button key={reaction} type="button" onClick={() => act(() => pick(reaction))}>
            {reaction}
          </button>
        ))}
      </div>
      <Field label={t("Or any other emoji or word")} value={other} required maxlength={64} />
    </Dialog>
  );
}
