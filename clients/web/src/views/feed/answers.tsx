/** What an agent's message has beside its text: how far it has got, and choices to make. */
import { useSignal } from "@preact/signals";
import type { Message } from "agentteam-client";
import { act } from "../../state/notices.js";
import { briefly } from "../../time.js";
import { language, t } from "../../words/index.js";
import { useChat } from "../context.js";
import { Icon } from "../parts.js";

const anyOf = new Intl.ListFormat(language, { type: "disjunction" });

export function Progress({ message, mayWrite }: { message: Message; mayWrite: boolean }) {
  const { store, api } = useChat();
  if (message.state === "stopped") return <p class="progress">{t("Stopped")}</p>;
  if (message.state === "failed") {
    return <p class="progress failed">{t("This answer could not be finished.")}</p>;
  }
  if (message.state !== "streaming") return null;
  return (
    <p class="progress streaming">
      {t("Writing…")}
      {mayWrite && (
        <button
          type="button"
          class="button"
          onClick={() => act(() => store.keep(api.stop(message)))}
        >
          {t("Stop")}
        </button>
      )}
    </p>
  );
}

export function Approval({ message, mayChoose }: { message: Message; mayChoose: boolean }) {
  const { store, api, directory, workspace } = useChat();
  const isChoosing = useSignal(false);
  const { actions = [], actorIds, decision, editedAt } = message;
  if (decision) {
    const choice = actions.find(({ actionId }) => actionId === decision.actionId)?.label;
    const name = directory.nameOf(decision.memberId);
    return (
      <p class="decision">
        <Icon name="check" />
        <span>{t("{name} chose “{choice}”", { name, choice: choice ?? decision.actionId })}</span>
        <time datetime={decision.decidedAt}>{briefly(decision.decidedAt)}</time>
        {editedAt && Date.parse(editedAt) > Date.parse(decision.decidedAt) && (
          <span class="failure">{t("The message has been edited since.")}</span>
        )}
      </p>
    );
  }
  const isAsked = actorIds?.includes(workspace.memberId) ?? true;
  const choose = async (actionId: string) => {
    if (isChoosing.value) return;
    isChoosing.value = true;
    await act(() => store.keep(api.choose(message, actionId)));
    isChoosing.value = false;
  };
  return (
    <div class="approval row">
      {actions.map(({ actionId, label }) => (
        <button
          key={actionId}
          type="button"
          class="button"
          disabled={!mayChoose || !isAsked || message.state === "streaming"}
          aria-busy={isChoosing.value}
          onClick={() => choose(actionId)}
        >
          {label}
        </button>
      ))}
      {actorIds && !isAsked && (
        <span class="quiet small">
          {t("Waiting for {names}", { names: anyOf.format(actorIds.map(directory.nameOf)) })}
        </span>
      )}
    </div>
  );
}
