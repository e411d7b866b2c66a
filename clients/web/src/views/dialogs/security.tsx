import { useSignal } from "@preact/signals";
import { notify } from "../../state/notices.js";
import { dateAndTime } from "../../time.js";
import { t } from "../../words/index.js";
import { useAccount } from "../context.js";
import { Action, Copyable, Progress, useLoaded } from "../controls.js";
import { Dialog } from "../dialog.js";
import { Field } from "../parts.js";

export function Password() {
  const { client, me } = useAccount();
  const [login, current, password] = [useSignal(""), useSignal(""), useSignal("")];
  const state = useLoaded(async () => {
    const found = await client.auth.passwordState(me.userId);
    login.value ||= found.login ?? "";
    return found;
  });
  const action = async () => {
    const currentPassword = current.value || undefined;
    await client.auth.setPassword(me.userId, {
      login: login.value,
      password: password.value,
      currentPassword,
    });
    notify(t("Your password is set."));
  };
  return (
    <Dialog title={t("Set a password")} submit={{ verb: t("Save"), action }}>
      <Field
        label={t("Login")}
        value={login}
        required
        autocomplete="username"
        autocapitalize="none"
      />
      {state.value?.hasPassword && (
        <Field
          label={t("Current password")}
          value={current}
          required
          type="password"
          autocomplete="current-password"
        />
      )}
      <Field
        label={t("New password")}
        value={password}
        required
        type="password"
        minLength={8}
        autocomplete="new-password"
      />
      {state.value?.hasPassword && (
        <p class="quiet small">{t("Changing it signs you out everywhere else.")}</p>
      )}
      <Progress of={state} />
    </Dialog>
  );
}

export function Sessions() {
  const { client, me } = useAccount();
  const sessions = useLoaded(() => client.auth.sessions(me.userId));
  const [ended, link] = [useSignal<string[]>([]), useSignal("")];
  const end = async (tokenId: string) => {
    if (!ended.value.includes(tokenId)) await client.auth.revokeSession(tokenId);
    ended.value = [...ended.value, tokenId];
  };
  const endOthers = async () => {
    await client.auth.revokeSessions(me.userId);
    link.value = "";
    await sessions.reload();
    notify(t("You are signed out everywhere else."));
  };
  const makeLink = async () => {
    link.value = (await client.auth.createSignInLink(me.userId)).url;
  };
  return (
    <Dialog
      title={t("Sessions")}
      footer={<Action onClick={endOthers}>{t("End all the others")}</Action>}
    >
      <div class="list tall">
        {sessions.value?.map(({ tokenId, device, createdAt, current }) => (
          <div key={tokenId} class={ended.value.includes(tokenId) ? "item removed" : "item"}>
            <span class="heading">
              <bdi title={device ?? undefined}>{device || t("Unknown device")}</bdi>
              <span>{dateAndTime(createdAt)}</span>
            </span>
            {current ? (
              <span class="tag">{t("this one")}</span>
            ) : (
              <Action class="link small" onClick={() => end(tokenId)}>
                {t(ended.value.includes(tokenId) ? "Ended" : "End session")}
              </Action>
            )}
          </div>
        ))}
        <Progress of={sessions} none={t("None: you are signed in with a token.")} />
      </div>
      <Action onClick={makeLink}>{t("Sign in on another device")}</Action>
      {link.value && (
        <Copyable label={t("Open this link there within 15 minutes")} text={link.value} />
      )}
    </Dialog>
  );
}
