"""What travels over the bus: numbered, signed, and without any text.

Two versions share the bus during an upgrade, so these types are a format of their own. Fields are
known by position: add one only at the end, with a default. Any other change needs a new `FORMAT`.
A process that cannot read a batch still learns from its envelope that it has missed something.
"""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Literal

import msgspec
from itsdangerous import BadSignature, Signer
from msgspec import Raw, Struct

FORMAT = 2


class Tails(Struct, array_like=True):
    """The columns of a scope that change without a new revision."""

    version: int
    latest_seq: int
    latest_activity_seq: int
    latest_message_at: int
    live_seq: int
    live_author_id: str
    live_other_seq: int
    markers_armed: bool
    search_queued: bool


class _Message(Struct, tag=True, array_like=True):
    pass


class ScopeUpdate(_Message, tag="scope"):
    scope_id: str
    revision: int
    tails: Tails
    has_activity: bool
    changed_member_ids: list[str]
    marked_member_ids: list[str]


class RoleChanged(_Message):
    member_id: str


class AccessRevoked(_Message):
    """A token was revoked or a member removed."""

    subject_id: str


class PresenceChanged(_Message):
    workspace_id: str
    scope_id: str
    member_id: str
    state: Literal["typing", "active", "away"]
    revision: int
    greeting: bool = False
    """The member has just arrived, and would like to hear who else is there."""


class DeliveriesQueued(_Message):
    """A machine's outbox has grown."""

    machine_id: str
    oldest: int = 0
    """No new row has a lower `created_at`. Zero costs a scan from the oldest key."""


class HintsLost(_Message):
    """Something may have been committed without a hint: look in the database."""


PlainHint = RoleChanged | AccessRevoked | PresenceChanged | DeliveriesQueued | HintsLost
Message = ScopeUpdate | PlainHint


class Envelope(Struct, array_like=True):
    """The same in every format."""

    format: int
    server_id: str
    after: int
    through: int
    """The sender had published `after` counted hints before these, and `through` with them."""
    messages: Raw


def count(published: Sequence[object]) -> int:
    """Presence is not in the database, so its loss is no reason to look there."""
    return sum(type(message) is not PresenceChanged for message in published)


class Codec:
    def __init__(self, secret: str) -> None:
        # Hints fill caches, so whoever else can publish on the bus must not be able to make one.
        self._signer = Signer(secret, salt="bus", digest_method=hashlib.sha256)
        self._decode_envelope = msgspec.msgpack.Decoder(Envelope).decode
        self._decode_messages = msgspec.msgpack.Decoder(list[Message]).decode

    def pack(
        self, server_id: str, after: int, published: Sequence[Message], max_bytes: int
    ) -> Iterator[bytes]:
        """One payload, or as many as it takes to stay within `max_bytes`."""
        messages = Raw(msgspec.msgpack.encode(published))
        envelope = Envelope(FORMAT, server_id, after, after + count(published), messages)
        payload = self._signer.sign(msgspec.msgpack.encode(envelope))
        if len(payload) <= max_bytes:
            yield payload
        elif len(published) > 1:
            first, rest = published[: len(published) // 2], published[len(published) // 2 :]
            yield from self.pack(server_id, after, first, max_bytes)
            yield from self.pack(server_id, after + count(first), rest, max_bytes)
        elif count(published) and published[0] != HintsLost():
            yield from self.pack(server_id, after, [HintsLost()], max_bytes)

    def open(self, payload: bytes) -> Envelope | None:
        """None for anything but a batch of this deployment."""
        try:
            return self._decode_envelope(self._signer.unsign(payload))
        except (BadSignature, msgspec.DecodeError):
            return None

    def read(self, envelope: Envelope) -> list[Message] | None:
        """None for another format, or for a kind of message that a later version has added."""
        with suppress(msgspec.DecodeError):
            if envelope.format == FORMAT:
                return self._decode_messages(envelope.messages)
        return None
