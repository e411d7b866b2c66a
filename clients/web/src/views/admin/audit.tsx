import { useSignal } from "@preact/signals";
import type { Role, Schemas } from "agentteam-client";
import { dateAndTime } from "../../time.js";
import { t, type Words } from "../../words/index.js";
import { useChat } from "../context.js";
import { Action, Progress, useLoaded } from "../controls.js";
import { roleName } from "../dialogs/people.js";

type Page = Schemas["AuditPage"];
type Details = Partial<Record<"name" | "host" | "scopeId", string>> & {
  role?: Role;
  oldRole?: Role;
  days?: number;
};

const SENTENCES: Record<string, Words> = {
  "workspace.created": "{actor} created the workspace",
  "workspace.changed": "{actor} renamed the workspace to {subject}",
  "member.added": "{actor} added {subject} ({role})",
  "member.role_changed": "{actor} changed the role of {subject} from {oldRole} to {role}",
  "member.removed": "{actor} removed {subject}",
  "machine.created": "{actor} created the machine {subject}",
  "machine.removed": "{actor} removed the machine {subject}",
  "agent.created": "{actor} created the agent {subject}",
  "service_account.created": "{actor} created the service account {subject}",
  "token.replaced": "{actor} replaced the token of {subject}",
  "token.revoked": "{actor} revoked the token {subject}",
  "invitation.created": "{actor} made an invitation ({role})",
  "invitation.accepted": "{actor} accepted an invitation",
  "invitation.revoked": "{actor} revoked an invitation",
  "webhook.created": "{actor} created the webhook {subject}",
  "webhook.removed": "{actor} revoked the webhook {subject}",
  "endpoint.set": "{actor} pointed the machine {subject} at {host}",
  "endpoint.changed": "{actor} pointed the machine {subject} at {host}",
  "endpoint.removed": "{actor} removed the endpoint of {subject}",
  "operator.acted_as": "The operator acted as {actor}",
  "channel.erased": "{actor} deleted the channel {subject} for good",
  "user.erased": "{actor} erased {subject} and all that they wrote",
  "import.started": "{actor} started an import",
  "import.finished": "The import finished",
  "member.claimed": "{subject} claimed their imported account",
};

function wordsFor({ action, details }: Schemas["AuditEntry"]): Words | undefined {
  if ("defaultScopeIds" in details) return "{actor} changed the default channels";
  if (action === "retention.changed") {
    return details.days
      ? "{actor} set the retention of {subject}, in days, to {days}"
      : "{actor} removed the retention setting of {subject}";
  }
  if (action !== "export.created") return SENTENCES[action];
  if (details.of === "own") return "{actor} exported what they wrote";
  if (details.of === "channel") return "{actor} exported the conversation {subject}";
  return details.private
    ? "{actor} exported the workspace, with private channels and DMs"
    : "{actor} exported the public channels";
}

function sentence(entry: Schemas["AuditEntry"], nameOf: (id: string) => string): string {
  const details = entry.details as Details;
  const isExport = entry.action === "export.created";
  const values = {
    actor: entry.actorId === "operator" ? t("The operator") : nameOf(entry.actorId),
    subject: details.name ?? nameOf((isExport && details.scopeId) || entry.subjectId),
    days: details.days ?? "",
    host: details.host ?? "",
    role: details.role ? roleName(details.role) : "",
    oldRole: details.oldRole ? roleName(details.oldRole) : "",
  };
  const words = wordsFor(entry);
  return words ? t(words, values) : `${values.actor}: ${entry.action} ${values.subject}`;
}

export function AuditLog() {
  const { api, directory, state, workspace } = useChat();
  const [newest, older] = [useLoaded(() => api.auditLog()), useSignal<Page[]>([])];
  const loaded = newest.value ? [newest.value, ...older.value] : [];
  const entries = loaded.flatMap((page) => page.entries);
  const names: Record<string, string> = Object.assign({}, ...loaded.map((page) => page.names));
  for (const { action, subjectId, details } of entries) {
    if (action === "machine.created") names[subjectId] = details.name ?? subjectId;
  }
  names[workspace.workspaceId] ??= workspace.name;
  const nameOf = (id: string) =>
    directory.distinctionOf(id)
      ? directory.labelOf(id)
      : (names[id] ?? state.scopes[id]?.name ?? id);
  const cursor = loaded.at(-1)?.nextCursor;
  const loadOlder = async (cursor: string) => {
    const page = await api.auditLog({ cursor });
    older.value = [...older.value, page];
  };
  return (
    <>
      <ol class="records">
        {entries.map((entry) => (
          <li key={entry.entryId}>
            <span class="grow">{sentence(entry, nameOf)}</span>
            {entry.byOperator && <span class="tag">{t("by the operator")}</span>}
            <time dateTime={entry.createdAt}>{dateAndTime(entry.createdAt)}</time>
          </li>
        ))}
      </ol>
      <Progress
        of={{ ...newest, value: newest.value && entries }}
        none={t("Nothing has been recorded yet.")}
      />
      {cursor && <Action onClick={() => loadOlder(cursor)}>{t("Show older entries")}</Action>}
    </>
  );
}
