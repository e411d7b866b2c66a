import type { Target } from "../../state/chat.js";
import { draftFor } from "../../state/drafts.js";
import { detach, uploadsFor } from "../../state/uploads.js";
import { t } from "../../words/index.js";
import { useChat } from "../context.js";
import { FileName, Thumbnail } from "../files/parts.js";
import { Failure, Icon, IconButton } from "../parts.js";

/** A draft's files, and those on their way into it. */
export function Tray({ target, onRemoved }: { target: Target; onRemoved(): void }) {
  const { api } = useChat();
  const [{ files }, uploads] = [draftFor(target), uploadsFor(target)];
  if (!files.length && !uploads.length) return null;
  const button = (name: string, remove: () => void) => (
    <IconButton
      icon="close"
      label={t("Remove the file {name}", { name })}
      onClick={() => {
        remove();
        onRemoved();
      }}
    />
  );
  return (
    <ul class="tray" aria-label={t("Attached files")}>
      {files.map((file) => (
        <li key={file.fileId} class="file">
          {file.image ? <Thumbnail file={file} alt="" /> : <Icon name="file" />}
          <FileName file={file} />
          {button(file.name, () => detach(api, target, file.fileId))}
        </li>
      ))}
      {uploads.map((upload) => {
        const { file, failure, share } = upload;
        const retry = () => {
          void upload.run();
          onRemoved();
        };
        return (
          <li key={upload} class="file">
            <Icon name="file" />
            <FileName file={file}>
              {!failure.value && <progress value={share.value} aria-label={file.name} />}
              <Failure text={failure.value} />
            </FileName>
            {failure.value && (
              <button type="button" class="link" onClick={retry}>
                {t("Retry")}
              </button>
            )}
            {button(file.name, () => upload.remove())}
          </li>
        );
      })}
    </ul>
  );
}
