import { useSignal } from "@preact/signals";
import type { Schemas } from "agentteam-client";
import { listChannels } from "../../state/channels.js";
import { showDialog } from "../../state/dialogs.js";
import { dateAndTime } from "../../time.js";
import { t } from "../../words/index.js";
import { useChat } from "../context.js";
import { Action, Choice, Progress, useLoaded } from "../controls.js";
import { confirm, Dialog } from "../dialog.js";
import { Field, ScopeMark } from "../parts.js";
import { Intro, RowAction, showSecrets, useAdministration } from "./parts.js";

function NewWebhook({ onMade }: { onMade(): unknown }) {
  const { api } = useChat();
  const [name, scopeId] = [useSignal(""), useSignal("")];
  const channels = useLoaded(() => listChannels(api, "all"));
  const action = async () => {
    if (!scopeId.value) throw new Error(t("Choose a channel."));
    const { url } = await api.createWebhook(scopeId.value, name.value);
    showSecrets(name.value, { [t("URL")]: url });
    onMade();
  };
  const options = (channels.value ?? []).map((scope) => [scope.scopeId, `#${scope.name}`] as const);
  return (
    <Dialog title={t("New webhook")} submit={{ verb: t("Create"), action }}>
      <Field label={t("Name")} value={name} required maxLength={100} placeholder="Grafana" />
      <Choice label={t("Channel")} value={scopeId} options={[["", ""], ...options]} />
      <Progress of={channels} none={t("No channels found.")} />
    </Dialog>
  );
}

export function Webhooks() {
  const [{ api, directory }, administration] = [useChat(), useAdministration()];
  const webhooks = useLoaded(() => administration.webhooks());
  const revoke = ({ webhookId, name }: Schemas["Webhook"]) =>
    confirm({
      title: t("Revoke {name}?", { name }),
      text: t("Its URL stops working at once. Its messages stay."),
      verb: t("Revoke"),
      action: () => api.revokeWebhook(webhookId).then(webhooks.reload),
    });
  return (
    <>
      <Intro
        text={t(
          "A webhook is a secret URL that posts to one channel, in Slack's format. These are in the channels that you can read.",
        )}
      >
        <Action
          class="button primary"
          onClick={() => showDialog(<NewWebhook onMade={webhooks.reload} />)}
        >
          {t("New webhook")}
        </Action>
      </Intro>
      <ul class="records">
        {webhooks.value?.map((webhook) => {
          const maker = t("Made by {name}", { name: directory.labelOf(webhook.createdBy) });
          return (
            <li key={webhook.webhookId}>
              <ScopeMark scope={webhook.channel} />
              <span class="heading">
                <b>{webhook.name}</b>
                <span>
                  {[`#${webhook.channel.name}`, maker, dateAndTime(webhook.createdAt)].join(" · ")}
                </span>
              </span>
              <RowAction verb={t("Revoke")} name={webhook.name} onClick={() => revoke(webhook)} />
            </li>
          );
        })}
      </ul>
      <Progress of={webhooks} none={t("There are no webhooks.")} />
    </>
  );
}
