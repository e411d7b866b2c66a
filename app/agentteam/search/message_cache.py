"""New messages, kept from commit hints so that the indexer need not read them back."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from agentteam.im.authz.scope_access import pos_of
from agentteam.im.commit.hints import ScopeChanged
from agentteam.im.messages.history import MESSAGE_BYTES, Messages
from agentteam.storage import rows

MAX_BYTES = 16_000_000

_Hinted = tuple[int, Sequence[rows.ScopeMessage], int]
"""The position of a scope's log in a hint, the messages that it brought, and their size."""


class MessageCache:
    def __init__(self) -> None:
        self.size = 0
        self._by_scope: dict[str, list[_Hinted]] = defaultdict(list)

    def add(self, hint: ScopeChanged) -> None:
        size = 0
        for message in hint.messages:
            size += MESSAGE_BYTES + message.body.__sizeof__()
        if size and self.size + size <= MAX_BYTES:
            hinted = pos_of(hint.scope), hint.messages, size
            self._by_scope[hint.messages[0].scope_id].append(hinted)
            self.size += size

    def after(self, queued: Iterable[rows.SearchProgress]) -> Messages:
        return {
            (row.scope_id, message.seq): message
            for row in queued
            for pos, messages, _ in self._by_scope.get(row.scope_id, ())
            # An older hint may hold a body from before an edit that is already indexed.
            if pos > row.pos
            for message in messages
        }

    def forget(self, scope_id: str, through_seq: float) -> None:
        for hinted in self._by_scope.pop(scope_id, ()):
            _, messages, size = hinted
            if messages[-1].seq > through_seq:
                self._by_scope[scope_id].append(hinted)
            else:
                self.size -= size
