import type { Signal } from "@preact/signals";
import type { Member, Role } from "agentteam-client";
import { listPeople } from "../../state/people.js";
import { t } from "../../words/index.js";
import { useChat } from "../context.js";
import { Progress, useLoaded } from "../controls.js";
import { MemberTags } from "../feed/byline.js";
import { MemberAvatar } from "../parts.js";
import { Picker } from "./picker.js";

const ROLES = { member: "Member", admin: "Admin", guest: "Guest", owner: "Owner" } as const;

export function roleName(role: Role): string {
  return t(ROLES[role]);
}

/** Only an owner makes an owner, and only of a person. */
export function roleOptions(withOwner: boolean) {
  const roles = (Object.keys(ROLES) as Role[]).filter((role) => withOwner || role !== "owner");
  return roles.map((role) => [role, roleName(role)] as const);
}

export function Person({ member, hasRole = true }: { member: Member; hasRole?: boolean }) {
  const { memberId, name, title, kind, role, deactivated } = member;
  const note = useChat().directory.distinctionOf(memberId) || title;
  return (
    <>
      <MemberAvatar memberId={memberId} />
      <span class="heading">
        <bdi>{name}</bdi>
        {note && <span>{note}</span>}
      </span>
      <MemberTags memberId={memberId} />
      {deactivated && <span class="tag">{t("deactivated")}</span>}
      {hasRole && kind === "human" && role !== "member" && (
        <span class="tag">{roleName(role)}</span>
      )}
    </>
  );
}

export function PeoplePicker(props: {
  label: string;
  chosen: Signal<string[]>;
  excluded?: string[];
}) {
  const chat = useChat();
  const excluded = new Set([chat.workspace.memberId, ...(props.excluded ?? [])]);
  const listing = useLoaded(() => listPeople(chat));
  const options = chat.directory
    .present()
    .filter(({ memberId, deactivated }) => !excluded.has(memberId) && !deactivated)
    .map((member) => ({
      id: member.memberId,
      text: chat.directory.labelOf(member.memberId),
      view: <Person member={member} />,
    }));
  const none = (
    <Progress
      of={{ ...listing, value: listing.value && [] }}
      none={
        chat.isGuest
          ? t("Once you are in a channel, you can write to the people in it.")
          : t("Nobody else is here yet.")
      }
    />
  );
  return <Picker label={props.label} options={options} chosen={props.chosen} none={none} />;
}
