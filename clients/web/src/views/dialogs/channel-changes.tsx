import { useSignal } from "@preact/signals";
import type { Member, Scope } from "agentteam-client";
import { changes, clash } from "../../edits.js";
import { channelName } from "../../state/channels.js";
import type { Chat } from "../../state/chat.js";
import { openDialog } from "../../state/dialogs.js";
import { t } from "../../words/index.js";
import { useChat } from "../context.js";
import { confirm, Dialog } from "../dialog.js";
import { Field } from "../parts.js";
import { PeoplePicker } from "./people.js";

export function AddPeople({ scope, members }: { scope: Scope; members: Member[] }) {
  const [chat, people] = [useChat(), useSignal<string[]>([])];
  const action = async () => {
    if (!people.value.length) throw new Error(t("Choose at least one person."));
    await chat.api.changeScope(scope.scopeId, { addMemberIds: people.value });
  };
  return (
    <Dialog
      title={t("Add people to {title}", { title: chat.titleOf(scope) })}
      submit={{ verb: t("Add"), action }}
    >
      <PeoplePicker
        label={t("People")}
        chosen={people}
        excluded={members.map(({ memberId }) => memberId)}
      />
    </Dialog>
  );
}

function editable({ name, topic }: Scope) {
  return { name: name ?? "", topic: topic ?? "" };
}

export function EditChannel({ scope }: { scope: Scope }) {
  const { api } = useChat();
  const seen = useSignal(editable(scope));
  const fields = { name: useSignal(seen.value.name), topic: useSignal(seen.value.topic) };
  const action = async () => {
    const mine = changes(seen.value, { name: fields.name.value, topic: fields.topic.value });
    if (mine.name) mine.name = channelName(mine.name);
    if (!Object.keys(mine).length) return;
    const now = editable(await api.scope(scope.scopeId));
    const field = clash(seen.value, mine, now);
    if (field) {
      seen.value = { ...seen.value, [field]: now[field] };
      throw new Error(
        t("Someone has just changed this to “{text}”. Save again to replace it.", {
          text: now[field],
        }),
      );
    }
    await api.changeScope(scope.scopeId, mine);
  };
  return (
    <Dialog title={t("Edit channel")} submit={{ verb: t("Save"), action }}>
      <Field label={t("Name")} value={fields.name} required maxLength={100} />
      <Field label={t("Topic")} value={fields.topic} maxLength={500} />
    </Dialog>
  );
}

export function askToArchive(chat: Chat, scope: Scope): void {
  confirm({
    title: t("Archive {title}?", { title: chat.titleOf(scope) }),
    text: t("It leaves everyone's list and takes no more messages. Its history is kept."),
    verb: t("Archive"),
    action: () => chat.api.changeScope(scope.scopeId, { archived: true }),
  });
}

/** Whether nobody would be left who could add this member again. */
function isLast(chat: Chat, scope: Scope, members: Member[]): boolean {
  const couldAdd = ({ memberId, kind, role, deactivated }: Member) =>
    memberId !== chat.state.memberId && kind === "human" && role !== "guest" && !deactivated;
  return scope.visibility === "private" && !members.some(couldAdd);
}

export function askToLeave(chat: Chat, scope: Scope, members: Member[]): void {
  const isForGood = isLast(chat, scope, members);
  const isOpen = scope.visibility === "public" && !chat.isGuest;
  const wayBack = isOpen
    ? "You can join again at any time."
    : "To come back, you must be added again.";
  const action = async () => {
    // The others may have left while the question stood.
    const [asked, now] = [openDialog.peek(), await chat.directory.listScope(scope.scopeId)];
    if (isForGood || !isLast(chat, scope, now)) await chat.leave(scope.scopeId);
    else if (openDialog.peek() === asked) askToLeave(chat, scope, now);
  };
  confirm({
    title: t("Leave {title}?", { title: chat.titleOf(scope) }),
    text: t(
      isForGood
        ? "This is for good: nobody would be left in this private channel who could add you again, and not even an admin can open it."
        : wayBack,
    ),
    verb: t(isForGood ? "Leave for good" : "Leave"),
    action,
  });
}
