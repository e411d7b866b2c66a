import { useSignal } from "@preact/signals";
import type { Role, Schemas } from "agentteam-client";
import { closeDialog, showDialog } from "../../state/dialogs.js";
import { notify } from "../../state/notices.js";
import { navigate } from "../../state/route.js";
import { dateAndTime } from "../../time.js";
import { t } from "../../words/index.js";
import { useAccount, useChat } from "../context.js";
import { Action, Choice, Copyable } from "../controls.js";
import { Dialog } from "../dialog.js";
import { Field } from "../parts.js";
import { roleName, roleOptions } from "./people.js";

export function InvitationLink({ invitation }: { invitation: Schemas["CreatedInvitation"] }) {
  const { workspaceId } = useChat();
  const terms = { role: roleName(invitation.role), end: dateAndTime(invitation.expiresAt) };
  const manage = () => {
    closeDialog();
    navigate({ workspaceId, view: "admin-invitations" });
  };
  return (
    <Dialog
      title={t("Invite people")}
      footer={<Action onClick={manage}>{t("All invitations")}</Action>}
    >
      <p class="quiet">
        {t("Until {end}, whoever has this link can join. Their role: {role}.", terms)}
      </p>
      <Copyable label={t("Invitation link")} text={invitation.url} />
    </Dialog>
  );
}

export function Invite() {
  const [account, chat] = [useAccount(), useChat()];
  const [userId, role] = [useSignal(""), useSignal<Role>("member")];
  const action = async () => {
    const member = await chat.api.addMember({
      userId: userId.value.trim().toLowerCase(),
      role: role.value,
    });
    chat.directory.add([member]);
    notify(
      t("{name} is now in {workspace}.", {
        name: member.name,
        workspace: account.workspace?.name ?? "",
      }),
    );
  };
  const invite = async () =>
    showDialog(<InvitationLink invitation={await chat.api.invite({ role: role.value })} />);
  return (
    <Dialog title={t("Add a person")} submit={{ verb: t("Add"), action }}>
      <Choice
        label={t("Role")}
        value={role}
        options={roleOptions(chat.state.viewerRole === "owner")}
      />
      <Action onClick={invite}>{t("Make an invitation link")}</Action>
      <p class="quiet">
        {t("Or, if they have an account here, give the user ID that they see under Account.")}
      </p>
      <Field label={t("User ID")} value={userId} required placeholder="usr_…" spellcheck={false} />
    </Dialog>
  );
}
