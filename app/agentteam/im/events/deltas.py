"""Text appended to streaming messages, on its way to the sockets. It is not part of any stream."""

from collections import defaultdict
from collections.abc import Iterator

import msgspec

from agentteam.cluster.messages import TextAppended
from agentteam.im.commit.hints import ScopeChanged
from agentteam.im.commit.scope_cache import ScopeCache
from agentteam.im.extras import is_streaming
from agentteam.storage import rows
from agentteam.wire.frames import Delta

MAX_WAITING_CHARACTERS = 4_000_000
"""Past this, deltas are dropped until the next round."""

_encode = msgspec.json.Encoder().encode


class Deltas:
    """They go out at the end of the next round, so that one follows its `message.created`, and the
    appends that came before that round share a frame."""

    def __init__(self, scopes: ScopeCache) -> None:
        self._scopes = scopes
        self._waiting: dict[str, dict[str, TextAppended]] = defaultdict(dict)
        self._in_round: dict[str, dict[str, TextAppended]] = {}
        self._characters = 0

    def __bool__(self) -> bool:
        return bool(self._waiting)

    def add(self, hint: TextAppended) -> None:
        self._characters += len(hint.text)
        if self._characters > MAX_WAITING_CHARACTERS:
            return
        waiting = self._waiting[hint.scope_id]
        before = waiting.get(hint.message_id)
        if before is not None and before.offset + len(before.text) == hint.offset:
            hint = msgspec.structs.replace(hint, offset=before.offset, text=before.text + hint.text)
        waiting[hint.message_id] = hint

    def drop_ended(self, change: ScopeChanged) -> None:
        """An event brings the whole text, or else the text has been deleted."""
        for message in change.revised:
            if not is_streaming(message):
                for by_scope in (self._waiting, self._in_round):
                    by_scope.get(message.scope_id, {}).pop(message.id, None)

    def begin_round(self) -> None:
        self._in_round, self._waiting, self._characters = self._waiting, defaultdict(dict), 0

    def take(self) -> Iterator[tuple[rows.Scope, rows.Scope | None, list[bytes]]]:
        """Each scope's frames, with the rows that decide who may have them. None go out by rows
        that are older than the append: they might still show someone who had been removed."""
        while self._in_round:
            scope_id, hints = self._in_round.popitem()
            if (scope := self._scopes.peek(scope_id)) is None:
                continue
            parent = self._scopes.parent_of(scope)
            parent_pos = parent.roster_pos if parent else 0
            frames = [
                _encode(Delta(scope_id, hint.message_id, hint.offset, hint.text))
                for hint in hints.values()
                if hint.roster_pos <= scope.roster_pos and hint.parent_roster_pos <= parent_pos
            ]
            if frames:
                yield scope, parent, frames
