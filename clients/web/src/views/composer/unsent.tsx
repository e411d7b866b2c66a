import { showDialog } from "../../state/dialogs.js";
import { type Outgoing, outbox } from "../../state/outbox.js";
import { t } from "../../words/index.js";
import { Dialog } from "../dialog.js";
import { Icon } from "../parts.js";
import { Refusal } from "./pending.js";

const refused = () => outbox.entries.filter((entry) => entry.failure);

/** The way to every refused message, even one whose thread, channel or workspace is gone. */
export function Unsent() {
  if (!refused().length) return null;
  return (
    <button type="button" class="unsent" onClick={() => showDialog(<UnsentMessages />)}>
      <Icon name="warning" />
      {t("Unsent messages")}
    </button>
  );
}

/** To stand beside Sign out. */
export function UnsentWarning() {
  if (!outbox.entries.length) return null;
  return <p class="failure">{t("Signing out discards your unsent messages.")}</p>;
}

function UnsentMessages() {
  const entries = refused();
  return (
    <Dialog title={t("Unsent messages")}>
      {entries.map((entry) => (
        <UnsentMessage key={entry.clientMessageId} entry={entry} />
      ))}
      {!entries.length && <p class="quiet">{t("None are left.")}</p>}
    </Dialog>
  );
}

function UnsentMessage({ entry }: { entry: Outgoing }) {
  const { rootId, place, text, files } = entry;
  const title = rootId ? t("Thread in {title}", { title: place }) : place;
  return (
    <div class="unsent-message">
      <label class="field">
        <span>{title}</span>
        <textarea
          readOnly
          dir="auto"
          autocomplete="off"
          rows={3}
          value={[text, ...files.map((file) => file.name)].join("\n").trim()}
          onFocus={(event) => event.currentTarget.select()}
        />
      </label>
      <Refusal
        entry={entry}
        onGone={(button) => button.closest("dialog")?.querySelector("button")?.focus()}
      />
    </div>
  );
}
