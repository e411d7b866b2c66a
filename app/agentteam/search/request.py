"""One search request: the homes it covers, the index's candidates, and what may be shown."""

import re
from collections.abc import Sequence
from typing import NamedTuple, Self

from agentteam.im import authz
from agentteam.im.commit.store import Store
from agentteam.im.messages.history import MessageKey, encoded_size, load_prefix
from agentteam.im.paging import bad_cursor
from agentteam.im.views import message_view
from agentteam.limits.pacing import Pacer
from agentteam.search.content import features_of
from agentteam.search.directory import Directory
from agentteam.search.excerpts import excerpt_of
from agentteam.search.homes import home_of
from agentteam.search.index_scan import MAX_TAKEN, IndexScan, ScanFilter, SortKey
from agentteam.search.matching import Clause, any_of, lookups_of, matches
from agentteam.search.query import ParsedQuery, Parser
from agentteam.storage import rows
from agentteam.wire.responses import ANSWER_BYTES
from agentteam.wire.search import SearchPage, SearchQuery, SearchResult

MAX_HOMES = 10_000
"""A member who can see more channels and DMs is searched this many at a time."""
MAX_MESSAGES = MAX_TAKEN
"""Bodies that one request compares with the query."""
MESSAGES_PER_READ = 50
RESULT_BYTES = 700
"""About the JSON of a result, apart from its message."""

_ID = r"(scp_[0-9a-f]{20}|)"
_CURSOR = re.compile(
    rf"(text|semantic|hybrid)\.{_ID}\.([0-9]{{1,16}})\.{_ID}\.([0-9]{{1,16}})\.([0-9]{{1,6}})"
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
    """Made by `open`, and the same for every mode."""

    parsed: ParsedQuery
    home_ids: list[str]
    """Those that the member may see and that pass the filters."""
    thread_id: str | None = None

    def __init__(self, store: Store, member: authz.Member, query: SearchQuery) -> None:
        self.cursor = Cursor.of(query)
        self.query = query
        self._store, self._member = store, member
        self._visible: list[str] | None = None
        self._next_homes: Cursor | None = None
        self._bytes_left = ANSWER_BYTES
        self._pacer = Pacer(in_background=True)

    @classmethod
    async def open(cls, store: Store, member: authz.Member, query: SearchQuery) -> Self:
        self = cls(store, member, query)
        names = Directory(store.q, member)
        self.parsed = await Parser(names, member, query, self._visible_homes).parse()
        if query.scope_id is None:
            home_ids, _ = await self._visible_homes()
        else:
            scope = (await store.visible(member, query.scope_id)).scope
            home_ids, self._next_homes = [home_of(scope)], None
            self.thread_id = scope.id if scope.parent_scope_id else None
        self.home_ids = list(filter(self.parsed.homes.allows, home_ids))
        return self

    async def _visible_homes(self) -> tuple[list[str], bool]:
        """Those that this page covers, and whether they are all."""
        q, member, after = self._store.q, self._member, self.cursor.after_home_id
        if self._visible is None:
            found = await q.membership_list_scopes(
                member_id=member.id, state="joined", after_scope_id=after, limit=MAX_HOMES + 1
            )
            if authz.may_browse(member):
                found += await q.scope_list_public(
                    workspace_id=member.workspace_id, after_id=after, limit=MAX_HOMES + 1
                )
            self._visible = sorted(set(found))
            if len(self._visible) > MAX_HOMES:
                self._next_homes = Cursor(self._visible[MAX_HOMES - 1])
        return self._visible[:MAX_HOMES], self.covers_all_homes

    @property
    def covers_all_homes(self) -> bool:
        return not (self.cursor.after_home_id or self._next_homes)

    async def start_scan(self, clauses: Sequence[Clause]) -> IndexScan:
        """For the messages that may pass the filters and hold these clauses."""
        parsed = self.parsed
        labels = any_of([self.thread_id] if self.thread_id else [])
        labels += any_of(sorted(parsed.authors.only or ()))
        features = [one for name, has in parsed.features.items() if has for one in any_of([name])]
        lookups = lookups_of(clauses, labels, features)
        home_ids = [] if parsed.authors.only == set() else self.home_ids
        below = min(self.cursor.below, SortKey(parsed.last + 1))
        scan = IndexScan(self._store, ScanFilter(home_ids, lookups, parsed.first, below))
        await scan.start()
        return scan

    async def load(self, keys: Sequence[MessageKey]) -> list[rows.ScopeMessage]:
        """The first of some messages. All that a request loads would fit in its answer."""
        is_first = self._bytes_left == ANSWER_BYTES
        found = await load_prefix(self._store.q, keys, max(0, self._bytes_left), extra=RESULT_BYTES)
        self._bytes_left -= sum([encoded_size(message) + RESULT_BYTES for message in found])
        return found if is_first or self._bytes_left >= 0 else []

    async def passing(
        self, messages: Sequence[rows.ScopeMessage], clauses: Sequence[Clause] = ()
    ) -> list[rows.ScopeMessage]:
        """Of some messages of `home_ids`, those that pass every filter and hold these clauses."""
        parsed = self.parsed
        return [
            message
            for message in messages
            if message.body is not None
            and parsed.first <= message.created_at <= parsed.last
            and parsed.authors.allows(message.author_member_id)
            and self.thread_id in (None, message.scope_id)
            and all((name in features_of(message)) == has for name, has in parsed.features.items())
            and await matches(message, clauses, parsed.unwanted, self._pacer)
        ]

    async def page(
        self,
        messages: Sequence[rows.ScopeMessage],
        below: SortKey | None,
        skip: int = 0,
        notices: Sequence[str] = (),
    ) -> SearchPage:
        """Access is checked last, so nothing that was read after a removal can show."""
        excerpts = []
        for message in messages:
            await self._pacer.yield_if_due()
            excerpts.append(excerpt_of(message, self.parsed.wanted))
        scope_ids = {message.scope_id for message in messages}
        accesses = await self._store.accesses_of(self._member.id, scope_ids)
        floors = {
            key: found.scope.floor_seq
            for key, found in accesses.items()
            if authz.can_see(self._member, found)
        }
        results = [
            SearchResult(message.id, message.scope_id, message.seq, message_view(message), excerpt)
            for message, excerpt in zip(messages, excerpts, strict=True)
            if message.seq > floors.get(message.scope_id, message.seq)
        ]
        rest = Cursor(self.cursor.after_home_id, below, skip) if below else self._next_homes
        parts = (self.query.mode, rest.after_home_id, *rest.below, rest.skip) if rest else ()
        cursor = ".".join(map(str, parts)) or None
        return SearchPage(results, cursor, bool(notices), " ".join(notices) or None)


async def find_text(request: SearchRequest) -> SearchPage:
    return await request.page(*await text_matches(request, request.query.limit))


async def text_matches(
    request: SearchRequest, limit: int
) -> tuple[list[rows.ScopeMessage], SortKey | None]:
    """The newest ones, and what the rest lie below."""
    scan = await request.start_scan(request.parsed.wanted)
    found: list[rows.ScopeMessage] = []
    compared = 0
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
        found += await request.passing(messages, request.parsed.wanted)
    if len(found) <= limit:
        rest = unread[0]._replace(seq=unread[0].seq + 1) if unread else scan.rest
        return found, rest
    last = found[limit - 1]
    return found[:limit], SortKey(last.created_at, last.scope_id, last.seq)
