import { useSignal } from "@preact/signals";
import { pages, type Role, type Schemas } from "agentteam-client";
import { listChannels } from "../../state/channels.js";
import { showDialog } from "../../state/dialogs.js";
import { dateAndTime } from "../../time.js";
import { counted, t } from "../../words/index.js";
import { useChat } from "../context.js";
import { Action, Choice, Progress, useLoaded } from "../controls.js";
import { confirm, Dialog } from "../dialog.js";
import { InvitationLink } from "../dialogs/invite.js";
import { roleName, roleOptions } from "../dialogs/people.js";
import { Picker } from "../dialogs/picker.js";
import { Field, ScopeMark } from "../parts.js";
import { Intro, RowAction } from "./parts.js";

const DAY_SECONDS = 86_400;

function NewInvitation({ onMade }: { onMade(): unknown }) {
  const { api, state } = useChat();
  const [role, days, uses] = [useSignal<Role>("member"), useSignal("7"), useSignal("")];
  const [channels, chosen] = [useLoaded(() => listChannels(api, "all")), useSignal<string[]>([])];
  const action = async () => {
    const invitation = await api.invite({
      role: role.value,
      scopeIds: chosen.value,
      maxUses: Number(uses.value) || null,
      expiresInSeconds: Number(days.value) * DAY_SECONDS,
    });
    showDialog(<InvitationLink invitation={invitation} />);
    onMade();
  };
  const options = (channels.value ?? []).map((scope) => ({
    id: scope.scopeId,
    text: scope.name ?? "",
    view: (
      <>
        <ScopeMark scope={scope} />
        <bdi class="grow">{scope.name}</bdi>
      </>
    ),
  }));
  return (
    <Dialog title={t("New invitation")} submit={{ verb: t("Create"), action }}>
      <Choice label={t("Role")} value={role} options={roleOptions(state.viewerRole === "owner")} />
      <div class="field-row">
        <Field
          label={t("Days that it lasts")}
          value={days}
          type="number"
          required
          min={1}
          max={365}
        />
        <Field
          label={t("Most uses")}
          value={uses}
          type="number"
          min={1}
          placeholder={t("No limit")}
        />
      </div>
      <Picker
        label={t("Channels to join")}
        options={options}
        chosen={chosen}
        none={<Progress of={channels} none={t("No channels found.")} />}
      />
    </Dialog>
  );
}

export function Invitations() {
  const { api, directory } = useChat();
  const invitations = useLoaded(async () => {
    const [channels, found] = [await listChannels(api, "all"), [] as Schemas["Invitation"][]];
    for await (const page of pages((cursor) => api.invitations({ cursor })))
      found.push(...page.invitations);
    found.sort((a, b) => Date.parse(b.createdAt) - Date.parse(a.createdAt));
    return found.map((invitation) => ({
      ...invitation,
      channels: channels.filter(({ scopeId }) => invitation.scopeIds.includes(scopeId)),
    }));
  });
  const revoke = (invitationId: string) =>
    confirm({
      title: t("Revoke this invitation?"),
      text: t("Its link stops working. Those who have joined by it stay."),
      verb: t("Revoke"),
      action: () => api.revokeInvitation(invitationId).then(invitations.reload),
    });
  return (
    <>
      <Intro text={t("Whoever has an invitation's link can join, with or without an account.")}>
        <Action
          class="button primary"
          onClick={() => showDialog(<NewInvitation onMade={invitations.reload} />)}
        >
          {t("New invitation")}
        </Action>
      </Intro>
      <ul class="records">
        {invitations.value?.map(
          ({ invitationId, role, channels, uses, maxUses, createdBy, expiresAt, memberId }) => {
            const person = memberId ? [directory.labelOf(memberId)] : [];
            const grants = [
              ...person,
              roleName(role),
              ...channels.map(({ name }) => `#${name}`),
            ].join(" · ");
            const facts = [
              t("Made by {name}", { name: directory.labelOf(createdBy) }),
              maxUses
                ? t("{uses} of {maxUses} used", { uses, maxUses })
                : counted(uses, "{count} use", "{count} uses"),
              t("until {end}", { end: dateAndTime(expiresAt) }),
            ];
            return (
              <li key={invitationId}>
                <span class="heading">
                  <b>{grants}</b>
                  <span>{facts.join(" · ")}</span>
                </span>
                <RowAction verb={t("Revoke")} name={grants} onClick={() => revoke(invitationId)} />
              </li>
            );
          },
        )}
      </ul>
      <Progress of={invitations} none={t("There are no invitations.")} />
    </>
  );
}
