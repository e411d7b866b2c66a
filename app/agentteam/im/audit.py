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
    "endpoint.changed",
    "endpoint.removed",
    "endpoint.set",
    "invitation.accepted",
    "invitation.created",
    "invitation.revoked",
    "machine.created",
    "machine.removed",
    "member.added",
    "member.removed",
    "member.role_changed",
    "operator.acted_as",
    "password.changed",
    "password.cleared",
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
    "user.reactivated",
    "webhook.created",
    "webhook.removed",
    "workspace.changed",
    "workspace.created",
]
Actor = authz.Member | Principal

NO_WORKSPACE = ""
OUTLIVE_THEIR_CREATOR = (
    "workspace",
    "machine",
    "agent",
    "service_account",
    "webhook",
    "invitation",
)
"""Their `….created` also adds a row to `creations`, which one of `ENDINGS` deletes."""
ENDINGS = ("machine.removed", "member.removed", "webhook.removed", "invitation.revoked")
ONCE = ("user.created", "session.created", "token.created", "operator.acted_as")
"""Like creations, these have one entry for a subject, even if their transaction runs twice."""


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
    noun, _, verb = action.partition(".")
    is_creation = verb == "created" and noun in OUTLIVE_THEIR_CREATOR
    is_once = is_creation or action in ONCE
    given = {_camel(name): value for name, value in details.items() if value is not None}
    entry = rows.AuditEntry(
        id=derived_id("aud", action, workspace_id, subject_id) if is_once else new_id("aud"),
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
    if is_creation:
        name = str(details["name"]) if details.get("name") else None
        member_id = None if isinstance(actor, Principal) else actor_id
        if owner_id == member_id:  # What a program creates is listed under whoever created it.
            for own in await q.creation_list(ids=[owner_id], workspace_id=workspace_id):
                owner_id = own.creator_id
        await q.creation_insert(
            rows.Creation(
                subject_id, workspace_id, noun, name, owner_id, member_id, entry.created_at
            )
        )
    elif action in ENDINGS:
        await q.creation_delete(id=subject_id, workspace_id=workspace_id)


def _camel(name: str) -> str:
    first, *rest = name.split("_")
    return first + "".join(map(str.title, rest))
