import type { Member } from "agentteam-client";
import type { ComponentChildren } from "preact";
import { Administration } from "../../state/administration.js";
import type { Chat } from "../../state/chat.js";
import { showDialog } from "../../state/dialogs.js";
import { t } from "../../words/index.js";
import { useChat } from "../context.js";
import { Action, Copyable } from "../controls.js";
import { confirm, Dialog } from "../dialog.js";

export function useAdministration(): Administration {
  return new Administration(useChat().api);
}

export function Intro({ text, children }: { text: string; children?: ComponentChildren }) {
  return (
    <div class="row lead">
      <p class="quiet">{text}</p>
      {children}
    </div>
  );
}

/** A row's button. A screen reader hears whose it is. */
export function RowAction(props: { verb: string; name: string; onClick(): unknown }) {
  return (
    <Action class="link small" label={`${props.verb}: ${props.name}`} onClick={props.onClick}>
      {props.verb}
    </Action>
  );
}

/** Shown even if the dialog that asked has been closed, since there is no second chance. */
export function showSecrets(title: string, secrets: Record<string, string>): void {
  showDialog(
    <Dialog title={title}>
      <p class="quiet">{t("Copy this now and keep it safe: it is not shown again.")}</p>
      {Object.entries(secrets).map(([label, text]) => (
        <Copyable key={label} label={label} text={text} />
      ))}
    </Dialog>,
  );
}

export function askToRemove(chat: Chat, member: Member, onRemoved?: () => unknown): void {
  confirm({
    title: t("Remove {name}?", { name: chat.directory.labelOf(member.memberId) }),
    text: t("They lose access to this workspace at once. Their messages stay."),
    verb: t("Remove"),
    async action() {
      await new Administration(chat.api).removeMember(member.memberId);
      chat.directory.add([{ ...member, removed: true }]);
      await onRemoved?.();
    },
  });
}
