import { useSignal } from "@preact/signals";
import type { Member, Role } from "agentteam-client";
import type { Chat } from "../../state/chat.js";
import { showDialog } from "../../state/dialogs.js";
import { listPeople } from "../../state/people.js";
import { matches } from "../../text.js";
import { dateAndTime } from "../../time.js";
import { t } from "../../words/index.js";
import { useChat } from "../context.js";
import { Action, Choice, Copyable, Progress, useLoaded } from "../controls.js";
import { Dialog } from "../dialog.js";
import { Invite } from "../dialogs/invite.js";
import { Person, roleName, roleOptions } from "../dialogs/people.js";
import { MAX_LISTED } from "../dialogs/picker.js";
import { Field } from "../parts.js";
import { askToRemove, RowAction, useAdministration } from "./parts.js";

const POWERS = {
  owner: "An owner does all that an admin does, and appoints other owners.",
  admin: "An admin manages members, agents and the channels that they can read.",
  member: "A member reads and joins public channels, and creates channels.",
  guest: "A guest sees only the conversations that they are added to.",
} as const;

function ChangeRole({ member }: { member: Member }) {
  const [chat, administration, role] = [
    useChat(),
    useAdministration(),
    useSignal<Role>(member.role),
  ];
  const action = async () => {
    if (role.value !== member.role)
      chat.directory.add([await administration.setRole(member.memberId, role.value)]);
  };
  const options = roleOptions(chat.state.viewerRole === "owner" && member.kind === "human");
  return (
    <Dialog title={chat.directory.labelOf(member.memberId)} submit={{ verb: t("Save"), action }}>
      <Choice label={t("Role")} value={role} options={options} />
      <p class="quiet">{t(POWERS[role.value])}</p>
    </Dialog>
  );
}

/** Imported, and still without an account. */
function isUnclaimed({ kind, userId }: Member): boolean {
  return kind === "human" && userId === null;
}

async function inviteToClaim({ api, directory }: Chat, { memberId }: Member): Promise<void> {
  const { url, expiresAt } = await api.invite({ memberId });
  const values = { name: directory.labelOf(memberId), end: dateAndTime(expiresAt) };
  showDialog(
    <Dialog title={t("Invite {name}", values)}>
      <p class="quiet">
        {t(
          "Until {end}, the first person to use this link becomes {name}, with their channels and DMs. Give it to nobody else.",
          values,
        )}
      </p>
      <Copyable label={t("Invitation link")} text={url} />
    </Dialog>,
  );
}

export function Members() {
  const [chat, filter] = [useChat(), useSignal("")];
  const { directory, state } = chat;
  const listing = useLoaded(() => listPeople(chat));
  const listed = directory
    .present()
    .filter(({ memberId }) => matches(directory.labelOf(memberId), filter.value.trim()));
  return (
    <>
      <div class="field-row">
        <Field label={t("Find a member")} value={filter} type="search" />
        <Action class="button primary" onClick={() => showDialog(<Invite />)}>
          {t("Add a person")}
        </Action>
      </div>
      <ul class="records">
        {listed.slice(0, MAX_LISTED).map((member) => {
          const name = directory.labelOf(member.memberId);
          return (
            <li key={member.memberId}>
              <Person member={member} hasRole={false} />
              {isUnclaimed(member) && <span class="tag">{t("Not claimed")}</span>}
              <span class="quiet small">{roleName(member.role)}</span>
              {(member.role !== "owner" || state.viewerRole === "owner") && (
                <span class="row">
                  {isUnclaimed(member) && state.viewerRole === "owner" && (
                    <RowAction
                      verb={t("Invite")}
                      name={name}
                      onClick={() => inviteToClaim(chat, member)}
                    />
                  )}
                  <RowAction
                    verb={t("Change role")}
                    name={name}
                    onClick={() => showDialog(<ChangeRole member={member} />)}
                  />
                  <RowAction
                    verb={t("Remove")}
                    name={name}
                    onClick={() => askToRemove(chat, member)}
                  />
                </span>
              )}
            </li>
          );
        })}
      </ul>
      <Progress
        of={{ ...listing, value: listing.value && listed }}
        none={t("Nothing has that name.")}
      />
      {listed.length > MAX_LISTED && <p class="quiet">{t("Type a name to see the others.")}</p>}
    </>
  );
}
