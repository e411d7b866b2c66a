"""Writing the audit log: one call, `record`, inside the transaction of the action itself.

An entry is an insert under a key of its own, so entries never wait for each other.
"""

from typing import Literal

import msgspec

from agentteam.clock import now_ms
from agentteam.ids import derived_id, new_id
from agentteam.im import authz
from agentteam.im.authz.callers import OPERATOR, Caller, Principal
from agentteam.storage import AsyncQuerier, rows

Action = Literal[
    "agent.created",
    "channel.erased",
    "endpoint.changed",
    "endpoint.removed",
    "endpoint.set",
    "erasure.forgotten",
    "export.created",
    "import.finished",
    "import.started",
    "invitation.accepted",
    "invitation.created",
    "invitation.revoked",
    "machine.created",
    "machine.removed",
    "member.added",
    "member.claimed",
    "member.removed",
    "member.role_changed",
    "operator.acted_as",
    "password.changed",
    "password.cleared",
    "retention.changed",
    "service_account.created",
    "session.created",
    "session.revoked",
    "sign_in_link.created",
    "token.created",
    "token.replaced",
    "token.revoked",
    "user.changed",
    "user.created",
    "user.deactivated",
    "user.erased",
    "user.reactivated",
    "webhook.created",
    "webhook.removed",
    "workspace.changed",
    "workspace.created",
    "workspace.erased",
]
Actor = authz.Member | Principal

NO_WORKSPACE = ""
CREATIONS = (
    "workspace.created",
    "machine.created",
    "agent.created",
    "service_account.created",
    "webhook.created",
    "invitation.created",
)
"""What these make outlives its creator, so it has a row in `creations` until one of `ENDINGS`."""
ENDINGS = ("machine.removed", "member.removed", "webhook.removed", "invitation.revoked")
ONCE = ("user.created", "session.created", "token.created", "operator.acted_as", "export.created")
"""Like creations, these have one entry for a subject, even if their transaction runs twice."""


def only_entry_id(action: Action, workspace_id: str, subject_id: str) -> str:
    """For an action that has one entry for a subject."""
    return derived_id("aud", action, workspace_id, subject_id)


async def record(
    q: AsyncQuerier,
    actor: Actor,
    action: Action,
    subject_id: str,
    *,
    workspace_id: str | None = None,
    user_id: str | None = None,
    **details: object,
) -> None:
    """Say that `actor` did this to the thing with that id.

    Pass the actor as the route got it: it knows the token, and whether the operator holds it.
    The entry goes to a member's workspace or to `workspace_id`, or else to the log of accounts.
    `user_id` is the person to whom it was done, if any. Admins read `details`, and
    they stay for good: give ids, roles and the `name` of a thing, but no secret, no message and
    no person's name.
    """
    if isinstance(actor, Principal):
        principal, actor_id, owner_id = actor, actor.owner_id, actor.owner_id
        workspace_id = workspace_id or NO_WORKSPACE
    else:
        actor_id, owner_id, workspace_id = actor.id, actor.user_id or actor.id, actor.workspace_id
        principal = actor.principal if isinstance(actor, Caller) else Principal(owner_id, None)
    is_once = action in CREATIONS or action in ONCE
    given = {_camel(name): value for name, value in details.items() if value is not None}
    entry = rows.AuditEntry(
        id=only_entry_id(action, workspace_id, subject_id) if is_once else new_id("aud"),
        workspace_id=workspace_id,
        user_id=user_id,
        actor_user_id=owner_id if principal.is_user else None,
        created_at=now_ms(),
        action=action,
        actor_id=actor_id,
        token_id=principal.token_id,
        by_operator=principal.owner_id == OPERATOR or principal.kind == "borrowed",
        subject_id=subject_id,
        details=msgspec.json.encode(given).decode(),
    )
    await q.audit_insert(entry)
    await _track_creations(q, entry, details)


async def _track_creations(
    q: AsyncQuerier, entry: rows.AuditEntry, details: dict[str, object]
) -> None:
    kind, subject_id, workspace_id = (
        entry.action.partition(".")[0],
        entry.subject_id,
        entry.workspace_id,
    )
    name = details.get("name")
    if entry.action in ENDINGS:
        await q.creation_delete(id=subject_id, workspace_id=workspace_id)
    if kind == "endpoint" or entry.action == "machine.removed":  # It has no id but its machine's.
        name, subject_id = f"{subject_id} to {details.get('host')}"[:100], "ept" + subject_id[3:]
        await q.creation_delete(id=subject_id, workspace_id=workspace_id)
    if entry.action not in CREATIONS and entry.action not in ("endpoint.set", "endpoint.changed"):
        return
    member_id = entry.actor_id if entry.actor_id.startswith("mem_") else None
    user_id = entry.actor_user_id
    if user_id is None:  # What a program creates is listed under whoever created the program.
        for own in await q.creation_list(ids=[entry.actor_id], workspace_id=workspace_id):
            user_id = own.creator_user_id
    label = str(name) if name else None
    await q.creation_insert(
        rows.Creation(subject_id, workspace_id, kind, label, user_id, member_id, entry.created_at)
    )


def _camel(name: str) -> str:
    first, *rest = name.split("_")
    return first + "".join(map(str.title, rest))
