"""What few messages carry beside their text. It is one JSON column, so that a page of history
needs no join and a plain message costs nothing."""

import msgspec
from msgspec import Struct

from agentteam.storage import rows
from agentteam.wire.models import Action, File, MessageState


class Decision(Struct, frozen=True):
    action_id: str
    member_id: str
    decided_at: int


class Extras(Struct, frozen=True, omit_defaults=True):
    """The field names are part of the stored format."""

    state: MessageState = "complete"
    actions: tuple[Action, ...] = ()
    actor_ids: tuple[str, ...] = ()
    decision: Decision | None = None
    files: tuple[File, ...] = ()
    mentions: tuple[str, ...] = ()
    """Those that count."""
    timed_out: bool = False
    changed_at: int | None = None
    """The row's `edited_at` after the last change of state or decision, which is no edit."""
    edited_at: int | None = None
    """The last real edit before that."""


NO_EXTRAS = Extras()
decode_extras = msgspec.json.Decoder(Extras).decode


def extras_of(message: rows.ScopeMessage) -> Extras:
    # A server from before the column leaves it when it deletes a message.
    return (
        decode_extras(message.extras) if message.extras and message.body is not None else NO_EXTRAS
    )


def is_streaming(message: rows.ScopeMessage) -> bool:
    return message.extras is not None and extras_of(message).state == "streaming"


def last_edit(message: rows.ScopeMessage, extras: Extras) -> int | None:
    return extras.edited_at if message.edited_at == extras.changed_at else message.edited_at


def encode_extras(extras: Extras | None) -> str | None:
    return None if extras is None or extras == NO_EXTRAS else msgspec.json.encode(extras).decode()
