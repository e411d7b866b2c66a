import { useSignal } from "@preact/signals";
import type { Message } from "agentteam-client";
import { useLayoutEffect } from "preact/hooks";
import { closeDialog, showDialog } from "../../state/dialogs.js";
import { act } from "../../state/notices.js";
import { t } from "../../words/index.js";
import { useChat } from "../context.js";
import { Dialog } from "../dialog.js";
import { Icon } from "../parts.js";
import { FileName, type StoredFile, Thumbnail, useObjectUrl } from "./parts.js";
import { saveAs } from "./saving.js";

/** One that has not been sent has no id. */
type Carrier = Pick<Message, "files" | "scopeId"> & { messageId?: string };

export function Attachments({ message }: { message: Carrier }) {
  const { files } = message;
  if (!files?.length) return null;
  return (
    <div class="attachments">
      {files.map((file) =>
        file.image ? (
          <button
            key={file.fileId}
            type="button"
            class="picture"
            onClick={() => showDialog(<Viewer file={file} message={message} />)}
          >
            <Thumbnail file={file} />
          </button>
        ) : (
          <Download key={file.fileId} file={file} />
        ),
      )}
    </div>
  );
}

function Download({ file }: { file: StoredFile }) {
  const { api } = useChat();
  const isBusy = useSignal(false);
  const save = async () => {
    if (isBusy.value) return;
    isBusy.value = true;
    await act(async () => {
      // The blob has the server's type, never the sender's, so no browser would run it.
      saveAs(file.name, await (await api.download(file.fileId)).blob());
    });
    isBusy.value = false;
  };
  return (
    <button
      type="button"
      class="file"
      aria-label={t("Download {name}", { name: file.name })}
      aria-busy={isBusy.value}
      onClick={save}
    >
      <Icon name="file" />
      <FileName file={file} />
      <Icon name="down" />
    </button>
  );
}

function Viewer({ file, message: { scopeId, messageId } }: { file: StoredFile; message: Carrier }) {
  const { api, state } = useChat();
  const held = state.timelines[scopeId]?.messages.findLast((m) => m.messageId === messageId);
  const isGone = messageId !== undefined && (!held || held.deleted);
  useLayoutEffect(() => {
    if (isGone) closeDialog();
  }, [isGone]);
  const url = useObjectUrl(async (signal) => (await api.download(file.fileId, { signal })).blob());
  return (
    <Dialog title={file.name}>
      <div class="viewer">
        {url ? <img src={url} alt={file.name} /> : <Thumbnail file={file} />}
      </div>
      <Download file={file} />
    </Dialog>
  );
}
