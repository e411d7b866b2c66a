import { useSignal } from "@preact/signals";
import { channelName } from "../../state/channels.js";
import { t } from "../../words/index.js";
import { useAccount, useChat } from "../context.js";
import { Check } from "../controls.js";
import { Dialog } from "../dialog.js";
import { Field } from "../parts.js";
import { PeoplePicker } from "./people.js";

export function NewChannel() {
  const chat = useChat();
  const [name, topic, isPrivate] = [useSignal(""), useSignal(""), useSignal(false)];
  const people = useSignal<string[]>([]);
  const action = () =>
    chat.openNew({
      type: "channel",
      name: channelName(name.value),
      topic: topic.value,
      visibility: isPrivate.value ? "private" : "public",
      memberIds: people.value,
    });
  return (
    <Dialog title={t("New channel")} submit={{ verb: t("Create"), action }}>
      <Field label={t("Name")} value={name} required maxLength={100} placeholder={t("releases")} />
      <Field label={t("Topic (optional)")} value={topic} maxLength={500} />
      <Check label={t("Private: only its members can see it")} value={isPrivate} />
      <PeoplePicker label={t("People")} chosen={people} />
    </Dialog>
  );
}

export function NewDirectMessage() {
  const chat = useChat();
  const people = useSignal<string[]>([]);
  const action = async () => {
    if (!people.value.length) throw new Error(t("Choose at least one person."));
    await chat.openNew({ type: "dm", memberIds: people.value });
  };
  return (
    <Dialog title={t("New direct message")} submit={{ verb: t("Start"), action }}>
      <PeoplePicker label={t("To")} chosen={people} />
    </Dialog>
  );
}

export function NewWorkspace() {
  const [account, name] = [useAccount(), useSignal("")];
  const action = () => account.create(name.value);
  return (
    <Dialog title={t("New workspace")} submit={{ verb: t("Create"), action }}>
      <Field label={t("Workspace name")} value={name} required maxLength={100} />
    </Dialog>
  );
}
