"""Incoming webhooks: secret URLs that can only post to one channel.

Each writes as a member of its own: a guest service account that has joined the channel and has no
token. So its messages take the same path and the same access check as anyone's. The two ids differ
only in their prefix, and removing either removes both.
"""

import hmac
import secrets

from msgspec.structs import asdict

from agentteam.clock import moment
from agentteam.errors import BadRequest, Conflict, NotFound, Unauthenticated
from agentteam.ids import author_id_of, id_and_digest, webhook_id_of
from agentteam.im import audit, authz
from agentteam.im.authz.callers import require_may_grant
from agentteam.im.authz.scope_access import ScopeAccess
from agentteam.im.commit.mutation import Mutation
from agentteam.im.commit.store import Store, mutate
from agentteam.im.messages import sending
from agentteam.im.scopes.roster import change_roster
from agentteam.im.workspaces import (
    find_member,
    finish_removal,
    forget_webhook,
    insert_member,
    new_member,
)
from agentteam.slack import layout
from agentteam.storage import AsyncQuerier, rows
from agentteam.wire.requests import MAX_BODY_CHARACTERS, SendMessage
from agentteam.wire.webhooks import CreatedWebhook, Webhook

MAX_WEBHOOKS_PER_CHANNEL = 50

Row = rows.IncomingWebhook


def _view(row: Row, name: str) -> Webhook:
    return Webhook(
        row.id, row.scope_id, author_id_of(row.id), name, row.created_by, moment(row.created_at)
    )


async def _require_manager(
    source: Store | Mutation, member: authz.Member, access: ScopeAccess
) -> None:
    if access.scope.type != "channel":
        raise BadRequest(f"only a channel has webhooks, and this is a {access.scope.type}")
    creator = (access.scope.created_by, access.scope.id)
    authz.require_manager(member, access, (await source.accesses([creator]))[creator])


async def create_webhook(
    store: Store, actor: authz.Member, scope_id: str, name: str, url_prefix: str
) -> CreatedWebhook:
    """Locks the channel, whose members get `scope.upserted` for the new member."""
    require_may_grant(actor, "a webhook")
    secret = secrets.token_hex(24)
    webhook_id, digest = id_and_digest("whk", secret)
    author = new_member(actor.workspace_id, name, "guest", kind="service")
    author.id = author_id_of(webhook_id)
    row = Row(webhook_id, actor.workspace_id, scope_id, digest, actor.id, author.created_at)

    async def create(mutation: Mutation) -> None:
        q, access = mutation.q, await mutation.lock_visible(actor, scope_id)
        await _require_manager(mutation, actor, access)
        authz.require_unarchived(access)
        others = await q.webhook_list_of_scope(scope_id=scope_id, limit=MAX_WEBHOOKS_PER_CHANNEL)
        if row in others:  # The answer to its commit was lost.
            return
        if len(others) == MAX_WEBHOOKS_PER_CHANNEL:
            raise Conflict(
                f"a channel has at most {MAX_WEBHOOKS_PER_CHANNEL} webhooks", "too_many_webhooks"
            )
        await insert_member(q, author)
        await q.webhook_insert(row)
        await audit.record(q, actor, "webhook.created", webhook_id, name=name, scope_id=scope_id)

    async def join(mutation: Mutation) -> None:
        await change_roster(mutation, await mutation.lock_one(scope_id), actor.id, add=[author.id])

    # Apart, since nothing that adds to a log locks a member's row. A failure between the two
    # leaves a webhook that cannot post, and whose URL nobody was told.
    await mutate(store, create, scope_id)
    await mutate(store, join, scope_id)
    return CreatedWebhook(**asdict(_view(row, name)), url=url_prefix + secret)


async def list_webhooks(store: Store, member: authz.Member, scope_id: str) -> list[Webhook]:
    await _require_manager(store, member, await store.visible(member, scope_id))
    found = await store.q.webhook_list_of_scope(scope_id=scope_id, limit=MAX_WEBHOOKS_PER_CHANNEL)
    authors = await store.q.member_list(
        ids=[author_id_of(row.id) for row in found], workspace_id=member.workspace_id
    )
    names = {webhook_id_of(author.id): author.name for author in authors}
    return [_view(row, names[row.id]) for row in sorted(found, key=lambda row: row.created_at)]


async def remove_webhook(store: Store, actor: authz.Member, webhook_id: str) -> None:
    """An admin may remove one from a channel that they cannot see, as they may any member."""
    workspace_id = actor.workspace_id
    row = await store.q.webhook_get(id=webhook_id, workspace_id=workspace_id)
    if row is None:
        raise NotFound("webhook")
    if not authz.is_admin(actor):
        access = (await store.accesses_of(actor.id, [row.scope_id])).get(row.scope_id)
        if access is None or not authz.can_see(actor, access):
            raise NotFound("webhook")
        await _require_manager(store, actor, access)
    author = await find_member(store.q, workspace_id, author_id_of(webhook_id))

    async def remove(q: AsyncQuerier) -> None:
        await q.member_set_gone(state="leaving", id=author.id, workspace_id=workspace_id)
        await forget_webhook(q, actor, author)

    await store.db.transact(remove, idempotent=True)
    await finish_removal(store, author)


async def authenticate(q: AsyncQuerier, workspace_id: str, secret: str) -> Row:
    webhook_id, digest = id_and_digest("whk", secret)
    row = await q.webhook_get(id=webhook_id, workspace_id=workspace_id)
    if row is None or not hmac.compare_digest(row.digest, digest):
        raise Unauthenticated("the webhook is unknown or has been revoked")
    return row


async def post(store: Store, webhook: Row, message: layout.Json) -> None:
    body = layout.to_markdown(message, MAX_BODY_CHARACTERS)
    if not body:
        raise BadRequest("nothing in `text`, `blocks` or `attachments` can be shown", "no_text")
    author = await find_member(store.q, webhook.workspace_id, author_id_of(webhook.id))
    if author.state != "active":  # Its workspace is being erased.
        raise NotFound("webhook")
    try:
        await sending.send(store, author, webhook.scope_id, SendMessage(body))
    except NotFound:
        raise Conflict(
            "this webhook has been taken out of its channel: add it again", "not_joined"
        ) from None
