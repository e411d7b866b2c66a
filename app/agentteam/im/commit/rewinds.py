"""Notices a database that has gone back in time, as after a failover to a replica that lagged.

Its numbers would be used again, and a client that holds the lost ones would skip the new ones. So a
process remembers the last rows that it saw committed. A replica has the commits up to some
point, so if any were lost, the last were. It looks for them on each new connection before
that is used, and once a second. If one is gone it starts a new history, which ends every
cursor, and each process that finds the history changed starts again with an empty memory.
"""

import asyncio
import hashlib
from collections.abc import Iterable
from itertools import islice
from typing import TypeVar

import structlog

from agentteam.ids import derived_id
from agentteam.im.commit.hints import Hints, ScopeChanged
from agentteam.im.commit.scope_cache import ScopeCache
from agentteam.storage import AsyncQuerier, DatabaseUnavailable, rows

K = TypeVar("K", bound=tuple[object, ...])

MAX_REMEMBERED = 128
"""Rows of each kind."""
KEPT_AFTER_CHECK = 16

log = structlog.get_logger()


class Rewound(DatabaseUnavailable):
    summary = "the database has gone back in time"


def generation_of(history: str, member_id: str) -> str:
    return derived_id("gen", history, member_id)


class RewindWatch:
    def __init__(self, hints: Hints, scopes: ScopeCache) -> None:
        self.history = ""
        """The secret that names the history which this process remembers. Empty in a command."""
        self.next_history: asyncio.Future[str] = asyncio.get_running_loop().create_future()
        self._cache = scopes
        self._scopes: dict[tuple[str, str], int] = {}
        self._memberships: dict[tuple[str, str, str], int] = {}
        self._stream_rows: dict[tuple[str, str, int], int] = {}
        """Each key is a workspace's id, and then the row's key."""
        hints.listen(ScopeChanged, self._on_scope_changed)

    def _on_scope_changed(self, hint: ScopeChanged) -> None:
        workspace_id = hint.scope.workspace_id
        _remember(self._scopes, (workspace_id, hint.scope.id), hint.scope.version)
        for row in hint.memberships[:1]:
            _remember(self._memberships, (workspace_id, row.member_id, row.scope_id), row.revision)

    def saw_stream_row(self, stream: tuple[str, str], first_event_seq: int, nonce: int) -> None:
        """`stream` is a workspace's id and a member's."""
        _remember(self._stream_rows, (*stream, first_event_seq), nonce)

    def require_not_behind(self, locked: Iterable[rows.ScopeVersion]) -> None:
        """No commit can be newer than a locked row. Behind a proxy that keeps connections open
        through a failover, this stops a write before the next check has looked."""
        for row in locked:
            known = self._cache.peek(row.id)
            if self.history and known is not None and known.version > row.version:
                _remember(self._scopes, (known.workspace_id, known.id), known.version)
                raise Rewound

    async def check(self, q: AsyncQuerier) -> None:
        """Raises `Rewound` unless this process's memory still holds. Not for a transaction."""
        if not self.history:
            return
        if not self.next_history.done():
            if await self._has_lost_commits(q):
                await q.history_replace(digest=hashlib.sha256(self.history.encode()).hexdigest())
                log.warning("database_rewound")  # Only now: a read-only replica may yet catch up.
            present = await q.secret_get(name="history")
            if present != self.history and not self.next_history.done():
                self.next_history.set_result(present or "")
        if self.next_history.done():
            raise Rewound

    async def _has_lost_commits(self, q: AsyncQuerier) -> bool:
        # Copied first: what is seen during the reads may be newer than what they find.
        scopes, memberships = dict(self._scopes), dict(self._memberships)
        stream_rows = dict(self._stream_rows)
        found = await q.witness_list_scopes(
            ids=[key[1] for key in scopes], workspace_ids={key[0] for key in scopes}
        )
        versions = {row.id: row.version for row in found}
        revisions = {
            (row.member_id, row.scope_id): row.revision
            for row in await q.witness_list_memberships(pairs=[key[1:] for key in memberships])
        }
        missed_in = {key[0] for key, seen in scopes.items() if versions.get(key[1], 0) < seen}
        missed_in |= {k[0] for k, seen in memberships.items() if revisions.get(k[1:], 0) < seen}
        missed_in |= await _workspaces_missing_stream_rows(q, stream_rows)
        # Asked last: a workspace's erasure is recorded before it deletes any of these rows.
        if missed_in - set(await q.witness_list_erased(ids=missed_in)):
            return True
        if missed_in:
            _forget_workspaces(self._scopes, missed_in)
            _forget_workspaces(self._memberships, missed_in)
            _forget_workspaces(self._stream_rows, missed_in)
        _forget_older(self._scopes, scopes)
        _forget_older(self._memberships, memberships)
        _forget_older(self._stream_rows, stream_rows)
        return False


async def _workspaces_missing_stream_rows(
    q: AsyncQuerier, nonces: dict[tuple[str, str, int], int]
) -> set[str]:
    found = {
        (row.member_id, row.first_event_seq): row.nonce
        for row in await q.witness_list_stream_rows(pairs=[key[1:] for key in nonces])
    }
    missing = [key for key, nonce in nonces.items() if found.get(key[1:]) != nonce]
    heads = await q.head_list(member_ids={member_id for _, member_id, _ in missing})
    swept_through = {head.member_id: head.floor_event_seq for head in heads}
    return {key[0] for key in missing if key[2] > swept_through.get(key[1], 0)}


def _forget_workspaces(recent: dict[K, int], workspace_ids: set[str]) -> None:
    for key in [key for key in recent if key[0] in workspace_ids]:
        del recent[key]


def _remember(recent: dict[K, int], key: K, number: int) -> None:
    recent[key] = max(number, recent.pop(key, number))
    if len(recent) > MAX_REMEMBERED:
        del recent[next(iter(recent))]


def _forget_older(recent: dict[K, int], checked: dict[K, int]) -> None:
    for key in islice(checked, max(0, len(checked) - KEPT_AFTER_CHECK)):
        if recent.get(key) == checked[key]:
            del recent[key]
