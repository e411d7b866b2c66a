"""New messages, kept from commit hints so that the indexer need not read them back."""

import sys
from collections import defaultdict
from collections.abc import Iterable

from agentteam.im.authz.scope_access import pos_of
from agentteam.im.commit.hints import ScopeChanged
from agentteam.im.messages.history import MESSAGE_BYTES, Messages
from agentteam.storage import rows

MAX_BYTES = 16_000_000


def _size(message: rows.ScopeMessage) -> int:
    return MESSAGE_BYTES + sys.getsizeof(message.body)


class MessageCache:
    def __init__(self) -> None:
        self.size = 0
        self._by_scope: dict[str, list[tuple[int, rows.ScopeMessage]]] = defaultdict(list)
        """Each with the position of its scope's log in the hint that brought it."""

    def add(self, hint: ScopeChanged) -> None:
        pos = pos_of(hint.scope)
        for message in hint.messages:
            if self.size >= MAX_BYTES:
                break
            self._by_scope[message.scope_id].append((pos, message))
            self.size += _size(message)

    def after(self, queued: Iterable[rows.SearchProgress]) -> Messages:
        return {
            (row.scope_id, message.seq): message
            for row in queued
            for pos, message in self._by_scope.get(row.scope_id, ())
            # An older hint may hold a body from before an edit that is already indexed.
            if pos > row.pos
        }

    def forget(self, scope_id: str, through_seq: float) -> None:
        for pos, message in self._by_scope.pop(scope_id, ()):
            if message.seq > through_seq:
                self._by_scope[scope_id].append((pos, message))
            else:
                self.size -= _size(message)
