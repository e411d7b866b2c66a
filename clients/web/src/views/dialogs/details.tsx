import { useSignal } from "@preact/signals";
import type { Member, Schemas, Scope } from "agentteam-client";
import { closeDialog, openDialog, showDialog } from "../../state/dialogs.js";
import { counted, t } from "../../words/index.js";
import { useChat } from "../context.js";
import { Action, Progress, useLoaded } from "../controls.js";
import { Dialog } from "../dialog.js";
import { AddPeople, askToArchive, askToLeave, EditChannel } from "./channel-changes.js";
import { DeleteChannel } from "./deleting.js";
import { Person } from "./people.js";
import { keptFor, Retention } from "./retention.js";

export function Details({ scope: given }: { scope: Scope }) {
  const chat = useChat();
  const scope = chat.state.scopes[given.scopeId] ?? given;
  const listing = useLoaded(async () => {
    const listed = await chat.directory.listScope(scope.scopeId);
    return listed.sort((a, b) => a.name.localeCompare(b.name));
  });
  const keptDays = useLoaded(() => chat.api.retention(scope.scopeId)).value?.effectiveDays;
  // Their rows stay, so that nobody else's moves under the pointer.
  const removed = useSignal<string[]>([]);
  const members = listing.value?.filter(({ memberId }) => !removed.value.includes(memberId));

  const isChannel = scope.type === "channel";
  const inherits =
    scope.visibility === "private" &&
    !chat.isGuest &&
    members?.every(({ memberId }) => memberId !== scope.createdBy);
  const manages =
    isChannel && (chat.isAdmin || scope.createdBy === chat.state.memberId || inherits);
  const mayChange = manages && !scope.archived;
  const change = (request: Schemas["ChangeScope"]) => chat.api.changeScope(scope.scopeId, request);
  const restore = async () => {
    const shown = openDialog.peek();
    await change({ archived: false });
    if (openDialog.peek() === shown) closeDialog();
  };
  const toggle = ({ memberId }: Member) => {
    const isOut = removed.value.includes(memberId);
    const onClick = async () => {
      await change(isOut ? { addMemberIds: [memberId] } : { removeMemberIds: [memberId] });
      removed.value = isOut
        ? removed.value.filter((id) => id !== memberId)
        : [...removed.value, memberId];
    };
    const name = chat.directory.labelOf(memberId);
    return (
      <Action
        class="link small"
        label={t(isOut ? "Add back {name}" : "Remove {name}", { name })}
        onClick={onClick}
      >
        {t(isOut ? "Add back" : "Remove")}
      </Action>
    );
  };
  return (
    <Dialog title={chat.titleOf(scope)}>
      {scope.topic && <p>{scope.topic}</p>}
      <div class="row">
        {mayChange && (
          <>
            <Action onClick={() => showDialog(<AddPeople scope={scope} members={members ?? []} />)}>
              {t("Add people")}
            </Action>
            <Action onClick={() => showDialog(<EditChannel scope={scope} />)}>{t("Edit")}</Action>
            <Action onClick={() => askToArchive(chat, scope)}>{t("Archive")}</Action>
          </>
        )}
        {manages && scope.archived && <Action onClick={restore}>{t("Unarchive")}</Action>}
        {isChannel && chat.isAdmin && (
          <>
            <Action onClick={() => showDialog(<Retention scope={scope} />)}>
              {t("Retention")}
            </Action>
            <Action onClick={() => showDialog(<DeleteChannel scope={scope} />)}>
              {t("Delete channel")}
            </Action>
          </>
        )}
        {isChannel && scope.joined && members && (
          <Action onClick={() => askToLeave(chat, scope, members)}>{t("Leave")}</Action>
        )}
      </div>
      <Progress of={listing} />
      {members && (
        <p class="quiet" role="status">
          {counted(members.length, "{count} member", "{count} members")}
        </p>
      )}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and may hold no button */}
      <section class="list tall" aria-label={t("Members")} tabIndex={0}>
        {listing.value?.map((member) => (
          <div
            key={member.memberId}
            class={removed.value.includes(member.memberId) ? "item removed" : "item"}
          >
            <Person member={member} />
            {mayChange && member.memberId !== chat.state.memberId && toggle(member)}
          </div>
        ))}
      </section>
      {keptDays ? <p class="quiet">{keptFor(keptDays)}</p> : null}
    </Dialog>
  );
}
