"""Rows as clients see them."""

from collections.abc import Iterable, Mapping, Sequence

import msgspec
from msgspec import UNSET

from agentteam.clock import moment
from agentteam.ids import conversation_id_of, thread_id_of
from agentteam.im.authz.scope_access import Key, ScopeAccess
from agentteam.im.commit.access_loader import load_memberships
from agentteam.im.commit.conversation_order import sort_at
from agentteam.im.extras import Extras, extras_of, last_edit
from agentteam.storage import AsyncQuerier, rows
from agentteam.wire import models

decode_reactions = msgspec.json.Decoder(list[models.ReactionCount]).decode


def reaction_counts(message: rows.ScopeMessage) -> list[models.ReactionCount]:
    return decode_reactions(message.reactions) if message.reactions else []


def thread_badge(row: rows.ScopeMessage) -> models.ThreadBadge | None:
    if row.last_reply_at is None:
        return None
    thread_id = thread_id_of(row.scope_id, row.id)
    return models.ThreadBadge(thread_id, row.reply_count, moment(row.last_reply_at))


def message_view(row: rows.ScopeMessage) -> models.Message:
    view = models.Message(
        row.id,
        row.scope_id,
        row.seq,
        row.revision,
        row.author_member_id,
        row.body,
        moment(row.created_at),
        None if row.edited_at is None else moment(row.edited_at),
        row.body is None,
        row.client_message_id,
        reaction_counts(row),
        row.reaction_revision,
        thread_badge(row),
    )
    if row.extras:
        _show_extras(view, row, extras_of(row))
    return view


def _show_extras(view: models.Message, row: rows.ScopeMessage, extras: Extras) -> None:
    edited_at = last_edit(row, extras)
    view.edited_at = None if edited_at is None else moment(edited_at)
    view.state, view.files = extras.state, extras.files
    view.mentions = list(extras.mentions) or UNSET
    view.actions = list(extras.actions) or UNSET
    view.actor_ids = list(extras.actor_ids) or UNSET
    if made := extras.decision:
        view.decision = models.Decision(made.action_id, made.member_id, moment(made.decided_at))


async def member_views(
    q: AsyncQuerier, members: Sequence[rows.WorkspaceMember]
) -> list[models.Member]:
    """Members of one workspace, with each person's profile and each program's creator."""
    if not members:
        return []
    users = {u.id: u for u in await q.user_list(ids={m.user_id for m in members if m.user_id})}
    creations = await q.creation_list(
        ids=[m.id for m in members if m.kind != "human"], workspace_id=members[0].workspace_id
    )
    creators = {row.id: row.creator_member_id for row in creations}
    views = []
    for row in members:
        view = models.Member(
            row.id, row.user_id, row.kind, row.name, row.role, row.state != "active"
        )
        if user := users.get(row.user_id or ""):
            view.title, view.picture_id = user.title, user.picture_id
            view.deactivated = not user.active
        view.created_by = creators.get(row.id)
        views.append(view)
    return views


async def member_view(q: AsyncQuerier, member: rows.WorkspaceMember) -> models.Member:
    return (await member_views(q, [member]))[0]


def scope_view(access: ScopeAccess, *, is_person: bool) -> models.Scope:
    scope = access.scope
    membership = access.membership if access.joined else None
    return models.Scope(
        scope_id=scope.id,
        workspace_id=scope.workspace_id,
        conversation_id=conversation_id_of(scope.id),
        type=scope.type,
        name=scope.name,
        topic=scope.topic,
        visibility=scope.visibility,
        archived=access.archived,
        created_by=scope.created_by,
        created_at=moment(scope.created_at),
        member_count=scope.member_count,
        member_ids=scope.dm_member_ids.split() if scope.dm_member_ids else None,
        parent_scope_id=scope.parent_scope_id,
        parent_message_id=scope.parent_message_id,
        joined=membership is not None,
        notification=(membership and membership.notification) or "active",
        effective_from_seq=membership.effective_from_seq if membership else None,
        revision=access.revision,
        last_seq=scope.latest_seq,
        last_activity_seq=scope.latest_activity_seq,
        has_unread=access.is_unread(is_person=is_person),
        has_mention=access.has_mention(is_person=is_person),
        floor_seq=scope.floor_seq,
    )


def conversation_view(access: ScopeAccess, newest: models.Message | None) -> models.Conversation:
    """`newest` is the message at the scope's tail."""
    scope, membership = access.scope, access.membership
    assert membership is not None
    last = newest if scope.latest_seq >= membership.effective_from_seq else None
    return models.Conversation(
        conversation_id=conversation_id_of(scope.id),
        scope_id=scope.id,
        kind=scope.type,
        pinned=membership.pinned,
        archived=membership.archived,
        revision=membership.list_revision,
        sort_at=moment(sort_at(scope, membership)),
        last_message_id=last.message_id if last else None,
        last_message_seq=last.seq if last else None,
        last_message=last,
    )


def peer_keys(access: ScopeAccess) -> list[Key]:
    assert access.membership is not None
    people = (access.scope.dm_member_ids or "").split()
    return [(peer, access.scope.id) for peer in people if peer != access.membership.member_id]


async def load_peers(
    q: AsyncQuerier, accesses: Iterable[ScopeAccess]
) -> dict[Key, rows.Membership]:
    """The memberships of the others in each DM, for `read_state_view`."""
    return await load_memberships(q, {key for access in accesses for key in peer_keys(access)})


def read_state_view(access: ScopeAccess, peers: Mapping[Key, rows.Membership]) -> models.ReadState:
    membership = access.membership
    assert membership is not None
    return models.ReadState(
        scope_id=membership.scope_id,
        member_id=membership.member_id,
        last_read_seq=membership.last_read_seq,
        last_read_activity_seq=membership.last_read_activity_seq,
        revision=membership.read_revision,
        peers={key[0]: peers[key].last_read_seq for key in peer_keys(access) if key in peers},
    )
