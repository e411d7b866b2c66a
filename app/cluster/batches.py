"""Hints as they travel between processes: numbered, signed, and without message text."""

import hashlib
from collections.abc import Iterator, Sequence

import msgspec
from itsdangerous import BadSignature, Signer

from app.im.hints import AnyHint, HintsLost, PresenceChanged, ScopeChanged


class Batch(msgspec.Struct, array_like=True):
    server_id: str
    after: int
    """How many counted hints the sender had published before these."""
    hints: list[AnyHint]

    @property
    def through(self) -> int:
        return self.after + count(self.hints)


def count(hints: Sequence[AnyHint]) -> int:
    """Presence is not in the database, so its loss is no reason to look there."""
    return sum(type(hint) is not PresenceChanged for hint in hints)


def _without_text(hint: AnyHint) -> AnyHint:
    if type(hint) is ScopeChanged and hint.messages:
        return msgspec.structs.replace(hint, messages=[])
    return hint


class Codec:
    def __init__(self, secret: str) -> None:
        # Hints fill caches, so whoever else can publish on the bus must not be able to make one.
        self._signer = Signer(secret, salt="bus", digest_method=hashlib.sha256)
        self._decode = msgspec.msgpack.Decoder(Batch).decode

    def pack(self, batch: Batch, max_bytes: int) -> Iterator[bytes]:
        """One payload, or as many as it takes to stay within `max_bytes`."""
        server_id, after, hints = batch.server_id, batch.after, batch.hints
        payload = self._sign(Batch(server_id, after, [_without_text(hint) for hint in hints]))
        if len(payload) <= max_bytes:
            yield payload
        elif len(hints) == 1:
            yield self._sign(Batch(server_id, after, [HintsLost()] * count(hints)))
        else:
            first = Batch(server_id, after, hints[: len(hints) // 2])
            yield from self.pack(first, max_bytes)
            yield from self.pack(
                Batch(server_id, first.through, hints[len(hints) // 2 :]), max_bytes
            )

    def _sign(self, batch: Batch) -> bytes:
        return self._signer.sign(msgspec.msgpack.encode(batch))

    def unpack(self, payload: bytes) -> Batch | None:
        """None for anything but a batch of this deployment, in this version's shape."""
        try:
            return self._decode(self._signer.unsign(payload))
        except (BadSignature, msgspec.DecodeError):
            return None
