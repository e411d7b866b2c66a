"""Every kind of cursor. Each input goes to every reader, since clients mix them up."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, cast

from msgspec.structs import astuple

from agentteam.errors import BadRequest, CursorExpired
from agentteam.im import paging, sync
from agentteam.im.events.encoding import stream_cursor
from agentteam.im.stream.protocol import Session, Start
from agentteam.search import request
from agentteam.wire.search import SearchQuery
from fuzz.shapes import Text, text_of
from fuzz.target import Target
from fuzz.targets.samples import GENERATION, ME, SCOPE, WORKSPACE

_UNUSED = cast(Any, None)
_sync = sync.Sync(_UNUSED, _UNUSED, "secret", lifetime_seconds=10**9)
_sealed = paging.SealedCursors[tuple[str, int]]("secret", tuple[str, int])
_SYNC_PLACE = sync.Cursor(WORKSPACE, ME, "script", GENERATION, 7, 0xABC)


def _stream(cursor: str) -> Start:
    start = Session("phone", GENERATION, 0).start(cursor, None)
    if not isinstance(start, Start):
        raise paging.bad_cursor()
    return start


def _search(cursor: str) -> tuple[object, ...]:
    after_home_id, below, skip = request.Cursor.of(SearchQuery("word", cursor=cursor))
    return after_home_id, *below, skip


READERS: dict[str, Callable[[str], tuple[Any, ...]]] = {
    "key": lambda cursor: (paging.key_after(cursor),),
    "position": paging.position_after,
    "sealed": lambda cursor: _sealed.open(ME, cursor),
    "search": _search,
    "stream": _stream,
    "sync": lambda cursor: astuple(_sync.open(cursor)),
}
WRITERS: dict[str, Callable[..., str]] = {
    "key": str,
    "position": "{}.{}".format,
    "sealed": lambda *place: _sealed.seal(ME, place),
    "search": "text.{}.{}.{}.{}.{}".format,
    "stream": lambda event_seq, nonce: stream_cursor(GENERATION, event_seq, nonce),
    "sync": lambda *fields: _sync._signer.dumps(fields),
}
PLACES: dict[str, tuple[Any, ...]] = {
    "key": (SCOPE,),
    "position": (1_700_000_000_000, SCOPE),
    "sealed": (SCOPE, 12),
    "search": (SCOPE, 1_700_000_000_000, SCOPE, 12, 3),
    "stream": (7, 0xABC),
    "sync": astuple(_SYNC_PLACE),
}
UNFORGEABLE = ("sealed", "sync")


def _read(data: bytes) -> dict[str, tuple[Any, ...]]:
    places = {}
    for kind, read in READERS.items():
        with suppress(BadRequest, CursorExpired):
            places[kind] = read(text_of(data))
    return places


def _check(_: bytes, places: dict[str, tuple[Any, ...]]) -> None:
    assert len(places) <= 1, "it passes for two kinds"
    for kind, place in places.items():
        assert READERS[kind](WRITERS[kind](*place)) == place
        assert kind not in UNFORGEABLE or place == PLACES[kind], "it was forged"
        for value in place[: -1 if kind == "stream" else None]:  # A nonce is only compared.
            assert value.isascii() if isinstance(value, str) else -1 <= value < 2**63


CURSORS = Target(
    _read,
    _check,
    Text(
        [WRITERS[kind](*place) for kind, place in PLACES.items()],
        [*"._-=09afAF+/", "9" * 15, "scp_", "hybrid", SCOPE],
    ),
    usual_bytes=1_000,
)
