import { useSignal } from "@preact/signals";
import type { Role, Schemas } from "agentteam-client";
import { dateAndTime } from "../../time.js";
import { t, type Words } from "../../words/index.js";
import { useChat } from "../context.js";
import { Action, Progress, useLoaded } from "../controls.js";
import { roleName } from "../dialogs/people.js";

type Page = Schemas["AuditPage"];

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
};

function sentence(entry: Schemas["AuditEntry"], nameOf: (id: string) => string): string {
  const details = entry.details as { name?: string; host?: string; role?: Role; oldRole?: Role };
  const values = {
    actor: entry.actorId === "operator" ? t("The operator") : nameOf(entry.actorId),
    subject: details.name ?? nameOf(entry.subjectId),
    host: details.host ?? "",
    role: details.role ? roleName(details.role) : "",
    oldRole: details.oldRole ? roleName(details.oldRole) : "",
  };
  if ("defaultScopeIds" in details) return t("{actor} changed the default channels", values);
  const words = SENTENCES[entry.action];
  return words ? t(words, values) : `${values.actor}: ${entry.action} ${values.subject}`;
}

export function AuditLog() {
  const { api, directory } = useChat();
  const [newest, older] = [useLoaded(() => api.auditLog()), useSignal<Page[]>([])];
  const loaded = newest.value ? [newest.value, ...older.value] : [];
  const entries = loaded.flatMap((page) => page.entries);
  const names: Record<string, string> = Object.assign({}, ...loaded.map((page) => page.names));
  for (const { action, subjectId, details } of entries) {
    if (action === "machine.created") names[subjectId] = details.name ?? subjectId;
  }
  const nameOf = (id: string) =>
    directory.distinctionOf(id) ? directory.labelOf(id) : (names[id] ?? id);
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
