"""One search request: the homes it covers, the index's candidates, and what may be shown."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from agentteam.im import authz
from agentteam.im.commit.store import Store
from agentteam.im.messages.history import MessageKey, encoded_size, load_prefix
from agentteam.im.paging import bad_cursor
from agentteam.im.views import message_view
from agentteam.limits.pacing import Pacer
from agentteam.search.homes import home_of
from agentteam.search.index_scan import IndexScan, ScanFilter, SortKey
from agentteam.search.text import Pattern, Term, term_of
from agentteam.storage import rows
from agentteam.wire.responses import ANSWER_BYTES
from agentteam.wire.search import SearchPage, SearchQuery, SearchResult

MAX_HOMES = 10_000
"""A member who can see more channels and DMs is searched this many at a time."""
MAX_MESSAGES = 1_000
"""Bodies that one request compares with the query."""
MESSAGES_PER_READ = 50
RESULT_BYTES = 120
"""The JSON of a result, apart from its message."""

_ID = r"(scp_[0-9a-f]{20}|)"
_CURSOR = re.compile(
    rf"(text|semantic)\.{_ID}\.([0-9]{{1,16}})\.{_ID}\.([0-9]{{1,16}})\.([0-9]{{1,6}})"
)
TOP = SortKey(10**15)


class Cursor(NamedTuple):
    """Where the next page starts. It is not signed: access is checked on every page."""

    after_home_id: str = ""
    below: SortKey = TOP
    skip: int = 0

    @classmethod
    def of(cls, query: SearchQuery) -> "Cursor":
        if query.cursor is None:
            return cls()
        parts = _CURSOR.fullmatch(query.cursor)
        if parts is None or parts[1] != query.mode:
            raise bad_cursor()
        return cls(parts[2], SortKey(int(parts[3]), parts[4], int(parts[5])), int(parts[6]))


class SearchRequest:
    def __init__(self, store: Store, member: authz.Member, query: SearchQuery) -> None:
        self.cursor = Cursor.of(query)
        self.query = query
        self._store, self._member = store, member
        self._thread_id: str | None = None
        self._next_homes: Cursor | None = None
        self._bytes_left = ANSWER_BYTES

    async def start_scan(self, terms: Sequence[Term]) -> IndexScan:
        query = self.query
        if query.scope_id is None:
            home_ids = await self._visible_homes()
        else:
            scope = (await self._store.visible(self._member, query.scope_id)).scope
            home_ids = [home_of(scope)]
            self._thread_id = scope.id if scope.parent_scope_id else None
        labels = [term_of(label) for label in (self._thread_id, query.author_member_id) if label]
        first, last = query.period()
        below = min(self.cursor.below, SortKey(last + 1))
        terms = [*terms[:1], *labels, *terms[1:]]
        scan = IndexScan(self._store, ScanFilter(home_ids, terms, first, below))
        await scan.start()
        return scan

    async def _visible_homes(self) -> list[str]:
        q, member, after = self._store.q, self._member, self.cursor.after_home_id
        found = await q.membership_list_scopes(
            member_id=member.id, state="joined", after_scope_id=after, limit=MAX_HOMES + 1
        )
        if authz.may_browse(member):
            found += await q.scope_list_public(
                workspace_id=member.workspace_id, after_id=after, limit=MAX_HOMES + 1
            )
        home_ids = sorted(set(found))
        if len(home_ids) > MAX_HOMES:
            self._next_homes = Cursor(home_ids[MAX_HOMES - 1])
        return home_ids[:MAX_HOMES]

    async def load(self, keys: Sequence[MessageKey]) -> list[rows.ScopeMessage]:
        """The first of some messages. All that a request loads would fit in its answer."""
        is_first = self._bytes_left == ANSWER_BYTES
        found = await load_prefix(self._store.q, keys, max(0, self._bytes_left), extra=RESULT_BYTES)
        self._bytes_left -= sum([encoded_size(message) + RESULT_BYTES for message in found])
        return found if is_first or self._bytes_left >= 0 else []

    def passes_filters(self, message: rows.ScopeMessage) -> bool:
        return (
            message.body is not None
            and self.query.author_member_id in (None, message.author_member_id)
            and self._thread_id in (None, message.scope_id)
        )

    async def page(
        self, messages: Sequence[rows.ScopeMessage], below: SortKey | None, skip: int = 0
    ) -> SearchPage:
        """Access is checked last, so nothing that was read after a removal can show."""
        scope_ids = {message.scope_id for message in messages}
        accesses = await self._store.accesses_of(self._member.id, scope_ids)
        visible = {key for key, found in accesses.items() if authz.can_see(self._member, found)}
        results = [
            SearchResult(message.id, message.scope_id, message.seq, message_view(message))
            for message in messages
            if message.scope_id in visible
        ]
        rest = Cursor(self.cursor.after_home_id, below, skip) if below else self._next_homes
        if rest is None:
            return SearchPage(results, None)
        parts = (self.query.mode, rest.after_home_id, *rest.below, rest.skip)
        return SearchPage(results, ".".join(map(str, parts)))


async def find_text(request: SearchRequest) -> SearchPage:
    pattern, limit = Pattern(request.query.q), request.query.limit
    scan = await request.start_scan(pattern.terms)
    found: list[rows.ScopeMessage] = []
    compared, pacer = 0, Pacer(in_background=True)
    unread: list[SortKey] = []
    while len(found) <= limit and compared < MAX_MESSAGES and not unread:
        # One more than a page tells whether another follows. After misses, ask for more at once.
        count = max(limit + 1 - len(found), compared - len(found))
        hits = await scan.take(min(count, MESSAGES_PER_READ, MAX_MESSAGES - compared))
        if not hits:
            break
        messages = await request.load([(hit.scope_id, hit.seq) for hit in hits])
        compared += len(messages)
        unread = hits[len(messages) :]
        passing = filter(request.passes_filters, messages)
        found += [
            message for message in passing if await pattern.matches(message.body or "", pacer)
        ]
    if len(found) <= limit:
        rest = unread[0]._replace(seq=unread[0].seq + 1) if unread else scan.rest
        return await request.page(found, rest)
    last = found[limit - 1]
    return await request.page(found[:limit], SortKey(last.created_at, last.scope_id, last.seq))
