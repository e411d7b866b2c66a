"""A scope's floor: the place in its log through which everything has been purged.

The floor rises first, and the rows are deleted afterwards. So a reader who has found a row missing,
and then reads the floor, learns whether it was purged.
"""

from collections.abc import Collection
from typing import NamedTuple

from agentteam.batching import fetch_chunked
from agentteam.storage import AsyncQuerier, rows
from agentteam.wire.requests import MAX_SEQ


class Floor(NamedTuple):
    """The two tails as they once were. So no activity under it names a message above it."""

    seq: int
    activity_seq: int

    @property
    def pos(self) -> int:
        return self.seq + self.activity_seq


NO_FLOOR = Floor(0, 0)
WHOLE_LOG = Floor(MAX_SEQ, MAX_SEQ)
"""The floor of a scope that no longer exists."""


def floor_of(scope: rows.Scope) -> Floor:
    return Floor(scope.floor_seq, scope.floor_activity_seq)


async def read_floors(q: AsyncQuerier, scope_ids: Collection[str]) -> dict[str, Floor]:
    found = await fetch_chunked(lambda ids: q.scope_list(ids=ids), scope_ids)
    return dict.fromkeys(scope_ids, WHOLE_LOG) | {scope.id: floor_of(scope) for scope in found}


def last_seq_of(scope: rows.Scope) -> int:
    """The `seq` of its newest message, or 0 if none is left."""
    return scope.latest_seq if scope.latest_seq > scope.floor_seq else 0


def stand_in(scope_id: str, seq: int) -> rows.ScopeMessage:
    """Takes the place of a purged message. It reads as deleted, and is not for showing."""
    # fmt: off
    return rows.ScopeMessage(
        scope_id, seq, id="", workspace_id="", author_member_id="", client_message_id=None,
        body=None, created_at=0, prior_seq=0, prior_other_seq=0, revision=0, edited_at=None,
        first_body_digest=None, reactions=None, reaction_revision=0, reply_count=0,
        last_reply_at=None, extras=None,
    )
    # fmt: on


def is_stand_in(message: rows.ScopeMessage) -> bool:
    return not message.id


def blank(message: rows.ScopeMessage) -> rows.ScopeMessage:
    """Makes a message under the floor a deleted one, in place, and returns it."""
    if message.body is not None:
        message.revision += 1
        message.reaction_revision += 1
    message.body = message.extras = message.reactions = None
    message.first_body_digest = message.edited_at = None
    return message
