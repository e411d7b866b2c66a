import { useSignal } from "@preact/signals";
import { useRef } from "preact/hooks";
import { listChannels } from "../../state/channels.js";
import { showDialog } from "../../state/dialogs.js";
import { act, notify } from "../../state/notices.js";
import { t } from "../../words/index.js";
import { useAccount, useChat } from "../context.js";
import { Action, Progress, useLoaded } from "../controls.js";
import { DeleteWorkspace } from "../dialogs/deleting.js";
import { keptFor, Retention } from "../dialogs/retention.js";
import { Field, ScopeMark } from "../parts.js";
import { Intro, useAdministration } from "./parts.js";

function Rename() {
  const [account, { api }] = [useAccount(), useChat()];
  const typed = useSignal(account.workspace?.name ?? "");
  const seen = useRef(typed.value);
  const rename = async () => {
    // Left as it was, it would undo another admin's rename.
    if (typed.value !== seen.current) await api.rename(typed.value);
    await account.refresh();
    typed.value = seen.current = account.workspace?.name ?? "";
    notify(t("Saved."));
  };
  const onSubmit = (event: Event) => {
    event.preventDefault();
    void act(rename);
  };
  return (
    <form class="field-row" onSubmit={onSubmit}>
      <Field label={t("Workspace name")} value={typed} required maxLength={100} />
      <button type="submit" class="button primary">
        {t("Save")}
      </button>
    </form>
  );
}

function DefaultChannels() {
  const [{ api }, administration] = [useChat(), useAdministration()];
  const chosen = useSignal<string[]>([]);
  const saving = useRef(Promise.resolve());
  const channels = useLoaded(async () => {
    chosen.value = (await api.defaultChannels()).scopeIds;
    return listChannels(api, "public");
  });
  const tick = (scopeId: string, isDefault: boolean) => {
    chosen.value = [
      ...chosen.value.filter((id) => id !== scopeId),
      ...(isDefault ? [scopeId] : []),
    ];
  };
  const save = (scopeId: string, isDefault: boolean) => {
    tick(scopeId, isDefault);
    const request = () =>
      administration.setDefault(scopeId, isDefault).catch((error) => {
        tick(scopeId, !isDefault);
        throw error;
      });
    saving.current = saving.current.then(() => act(request));
  };
  return (
    <div>
      {channels.value?.map((scope) => (
        <label key={scope.scopeId} class="item">
          <input
            type="checkbox"
            checked={chosen.value.includes(scope.scopeId)}
            onChange={(event) => save(scope.scopeId, event.currentTarget.checked)}
          />
          <ScopeMark scope={scope} />
          <bdi class="grow">{scope.name}</bdi>
        </label>
      ))}
      <Progress of={channels} none={t("No channels found.")} />
    </div>
  );
}

function WorkspaceRetention() {
  const { api, state } = useChat();
  const loaded = useLoaded(() => api.retention());
  if (!loaded.value) return <Progress of={loaded} />;
  return (
    <Intro text={keptFor(loaded.value.days)}>
      {state.viewerRole === "owner" && (
        <Action onClick={() => showDialog(<Retention onSaved={loaded.reload} />)}>
          {t("Change retention")}
        </Action>
      )}
    </Intro>
  );
}

export function WorkspaceSettings() {
  const isOwner = useChat().state.viewerRole === "owner";
  return (
    <>
      <Rename />
      <h3>{t("Default channels")}</h3>
      <Intro text={t("Each new member joins these public channels. Guests and agents do not.")} />
      <DefaultChannels />
      <h3>{t("Retention")}</h3>
      <WorkspaceRetention />
      {isOwner && (
        <>
          <h3>{t("Delete for good")}</h3>
          <Intro
            text={t("It goes for everyone, private channels and DMs too. This cannot be undone.")}
          >
            <Action onClick={() => showDialog(<DeleteWorkspace />)}>{t("Delete workspace")}</Action>
          </Intro>
        </>
      )}
    </>
  );
}
