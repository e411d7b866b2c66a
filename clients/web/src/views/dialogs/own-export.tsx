import { useSignal } from "@preact/signals";
import { useEffect, useMemo } from "preact/hooks";
import { notify } from "../../state/notices.js";
import { type Exported, zipOwnWriting } from "../../state/own-export.js";
import { t } from "../../words/index.js";
import { useAccount, useChat } from "../context.js";
import { Dialog } from "../dialog.js";
import { saveAs } from "../files/saving.js";
import { amounts } from "./deleting.js";

/** Closing it stops the download. */
export function OwnExport() {
  const [{ api }, name] = [useChat(), useAccount().workspace?.name ?? ""];
  const [soFar, closed] = [useSignal<Exported>(), useMemo(() => new AbortController(), [])];
  useEffect(() => () => closed.abort(), []);
  const action = async () => {
    try {
      const zip = await zipOwnWriting(api, closed.signal, (counts) => {
        soFar.value = counts;
      });
      if (!closed.signal.aborted) saveAs("my-messages.zip", zip);
    } catch (error) {
      if (!closed.signal.aborted) throw error;
    }
    const count = soFar.value?.missing;
    if (count) notify(t("Files that are no longer on the server: {count}.", { count }));
  };
  return (
    <Dialog title={t("Download what you wrote")} submit={{ verb: t("Download"), action }}>
      <p>
        {t(
          "You get a zip of your own messages and files in {name}, from channels that you have left too. Its admins see that you did this, but not what is in it.",
          { name },
        )}
      </p>
      <p class="quiet" role="status">
        {soFar.value && amounts(soFar.value)}
      </p>
    </Dialog>
  );
}
