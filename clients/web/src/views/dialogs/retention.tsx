import { useSignal } from "@preact/signals";
import type { Scope } from "agentteam-client";
import { openDialog, showDialog } from "../../state/dialogs.js";
import { notify } from "../../state/notices.js";
import { counted, t } from "../../words/index.js";
import { useAccount, useChat } from "../context.js";
import { Progress, useLoaded } from "../controls.js";
import { Dialog } from "../dialog.js";
import { Field } from "../parts.js";
import { DeleteForGood } from "./deleting.js";

const MAX_DAYS = 36_500;

export function keptFor(days: number | null): string {
  if (days === null) return t("Messages are kept for ever.");
  return counted(
    days,
    "Messages are deleted after {count} day.",
    "Messages are deleted after {count} days.",
  );
}

/** Of a channel, or else of the workspace. */
export function Retention({ scope, onSaved }: { scope?: Scope; onSaved?(): unknown }) {
  const [account, { api }, typed] = [useAccount(), useChat(), useSignal("")];
  const name = scope?.name ?? account.workspace?.name ?? "";
  const loaded = useLoaded(async () => {
    const found = await api.retention(scope?.scopeId);
    typed.value ||= String(found.days ?? "");
    return found;
  });
  const action = async () => {
    if (!loaded.value) throw new Error(t("This did not load"));
    const [days, asked] = [typed.value ? Number(typed.value) : null, openDialog.peek()];
    if (days === loaded.value.days) return;
    const save = async () => {
      notify(keptFor((await api.setRetention(days, scope?.scopeId)).effectiveDays));
      await onSaved?.();
    };
    const messages = await api.previewRetention(days, scope?.scopeId);
    if (openDialog.peek() !== asked) return; // It was cancelled during the count.
    if (!messages) return save();
    showDialog(
      <DeleteForGood
        title={t("Delete the old messages of {name}?", { name })}
        text={t("They go at once, with their files. This cannot be undone.")}
        preview={async () => ({ name, counts: { messages }, isPartial: false })}
        action={save}
      />,
    );
  };
  return (
    <Dialog title={t("Retention in {name}", { name })} submit={{ verb: t("Save"), action }}>
      <Progress of={loaded} />
      {loaded.value && <p>{keptFor(loaded.value.effectiveDays)}</p>}
      <Field
        label={t("Days to keep messages")}
        value={typed}
        type="number"
        min={1}
        max={MAX_DAYS}
      />
      <p class="quiet">
        {t(
          scope
            ? "Leave it empty to follow the workspace's setting."
            : "Leave it empty to keep everything. It covers DMs, and each channel without a setting of its own.",
        )}
      </p>
    </Dialog>
  );
}
