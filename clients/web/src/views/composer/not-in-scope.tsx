import type { Target } from "../../state/chat.js";
import { keyOf } from "../../state/drafts.js";
import { act } from "../../state/notices.js";
import { outbox } from "../../state/outbox.js";
import { t } from "../../words/index.js";
import { useChat } from "../context.js";
import { IconButton } from "../parts.js";

/** Says whom the last message mentioned in vain, and offers to add them. */
export function NotInScope({ target, onDone }: { target: Target; onDone(): void }) {
  const chat = useChat();
  const memberIds = outbox.notInScope.value[keyOf(target)];
  if (!memberIds?.length) return null;
  const names = memberIds.map(chat.directory.labelOf).join(", ");
  const mayAdd = chat.state.scopes[target.scopeId]?.type === "channel" && !chat.isGuest;
  const dismiss = () => {
    outbox.setNotInScope(target, undefined);
    onDone();
  };
  const add = async () => {
    onDone(); // Not later, when it could take the focus from another box.
    await chat.api.changeScope(target.scopeId, { addMemberIds: memberIds });
    outbox.setNotInScope(target, undefined);
  };
  return (
    <div class="hint row not-in-scope" role="status">
      <span class="grow">{t("Not in this conversation, so not notified: {names}", { names })}</span>
      {mayAdd && (
        <button type="button" class="link" onClick={() => act(add)}>
          {t("Add to the channel")}
        </button>
      )}
      <IconButton icon="close" label={t("Dismiss")} onClick={dismiss} />
    </div>
  );
}
