/** Deleting for good: each dialog says how much will go, and needs a name typed. */
import { useSignal } from "@preact/signals";
import type { Schemas, Scope } from "agentteam-client";
import { notify } from "../../state/notices.js";
import { route } from "../../state/route.js";
import { isSameName } from "../../text.js";
import { counted, language, t, type Words } from "../../words/index.js";
import { useAccount, useChat } from "../context.js";
import { Progress, useLoaded } from "../controls.js";
import { Dialog } from "../dialog.js";
import { Field } from "../parts.js";

const KINDS: [kind: string, one: Words, many: Words][] = [
  ["channels", "{count} channel", "{count} channels"],
  ["directMessages", "{count} DM", "{count} DMs"],
  ["messages", "{count} message", "{count} messages"],
  ["files", "{count} file", "{count} files"],
];

/** "3 messages and 1 file". */
export function amounts(counts: object): string {
  const given = new Map(Object.entries(counts));
  const parts = KINDS.flatMap(([kind, one, many]) =>
    given.has(kind) ? counted(given.get(kind), one, many) : [],
  );
  return new Intl.ListFormat(language).format(parts);
}

interface Props {
  title: string;
  text: string;
  preview(): Promise<Omit<Schemas["ErasurePreview"], "subjectId">>;
  action(): Promise<unknown>;
}

export function DeleteForGood({ title, text, preview, action }: Props) {
  const [loaded, typed] = [useLoaded(preview), useSignal("")];
  const found = loaded.value;
  const checked = () => {
    if (!found || !isSameName(typed.value, found.name)) {
      throw new Error(t("Nothing was deleted: that is not the name."));
    }
    return action();
  };
  const amount = found?.isPartial ? "This deletes at least {amounts}." : "This deletes {amounts}.";
  return (
    <Dialog
      title={title}
      submit={{ verb: t("Delete for good"), isDestructive: true, action: checked }}
    >
      <p role="status">{found && <b>{t(amount, { amounts: amounts(found.counts) })}</b>}</p>
      <Progress of={loaded} />
      <p>{text}</p>
      <Field
        label={found ? t("Type “{name}” to go on", { name: found.name }) : t("Name")}
        value={typed}
        required
        spellcheck={false}
      />
    </Dialog>
  );
}

export function DeleteChannel({ scope }: { scope: Scope }) {
  const chat = useChat();
  const title = chat.titleOf(scope);
  const action = async () => {
    await chat.api.eraseChannel(scope.scopeId);
    if (route.peek().scopeId === scope.scopeId) chat.closeMain({ replace: true });
    notify(t("{name} has been deleted.", { name: title }));
  };
  return (
    <DeleteForGood
      title={t("Delete {name}?", { name: title })}
      text={t("It goes for everyone, with its threads. This cannot be undone; archiving can.")}
      preview={() => chat.api.previewChannelErasure(scope.scopeId)}
      action={action}
    />
  );
}

export function DeleteWorkspace() {
  const [account, { api }] = [useAccount(), useChat()];
  const name = account.workspace?.name ?? "";
  const action = async () => {
    await api.erase();
    await account.refresh();
    notify(t("{name} has been deleted.", { name }));
  };
  return (
    <DeleteForGood
      title={t("Delete {name}?", { name })}
      text={t("It goes for everyone, private channels and DMs too. This cannot be undone.")}
      preview={() => api.previewErasure()}
      action={action}
    />
  );
}
