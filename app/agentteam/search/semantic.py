"""Search by meaning: shortlists messages by their sketches, and ranks those by their embeddings.

Results come in *tiers*. The first is the `TIER` messages whose sketches seem nearest, the second
the next as many, and so on; each is in exact order. So a deep page costs no more than the first.
"""

import asyncio
from collections.abc import Sequence
from copy import copy
from datetime import UTC, datetime
from typing import NamedTuple

from agentteam.backfills import is_finished
from agentteam.batching import chunks
from agentteam.errors import Unavailable
from agentteam.im.commit.store import Store
from agentteam.im.messages.history import MessageKey
from agentteam.im.messages.posting import body_digest
from agentteam.im.paging import bad_cursor
from agentteam.search.backlog import is_caught_up
from agentteam.search.embedder import Embedder
from agentteam.search.index_scan import SortKey
from agentteam.search.model import Model
from agentteam.search.request import TOP, SearchRequest, text_matches
from agentteam.search.sketch_store import HEADS_AT_ONCE, HomeBlock, SketchReader
from agentteam.search.vectors import Vector
from agentteam.settings import Settings
from agentteam.storage import rows
from agentteam.wire.search import SearchPage

MAX_SKETCHES = 1_000_000
MAX_BLOCKS = 15_000
MAX_QUEUED_SCOPES = 200
TIER = 250
TIERS = 20
TIER_STRIDE = 1_000
"""A cursor holds the tier times this, plus a place in the tier."""
NEWEST_MATCHES = 100
NEAREST_COMPARED = 50
"""A hybrid search looks for its words in the text index, and in this many nearest messages."""
FUSION_OFFSET = 60
"""The usual constant of reciprocal rank fusion."""

NOT_EMBEDDED = "Some messages are not embedded yet, and are missing from the ranking by meaning."
NO_MODEL = "The embedding model is unavailable, so only the newest matches of the words are here."
FEW_COMPARED = "The words were looked for only in the newest and the nearest messages."
MORE_HOMES = "You can see more channels than one ranking covers; later pages rank the others."

Ranking = dict[MessageKey, str]
"""Best first, each with the digest of the body by which it was ranked."""


class _Shortlist(NamedTuple):
    target: Vector
    keys: Sequence[MessageKey]


class Semantic:
    def __init__(self, store: Store, settings: Settings) -> None:
        self._store, self._model = store, Model(settings)
        self.embedder = Embedder(store, self._model, settings.embedding_model or "")
        self._sketches = SketchReader(store.q)

    async def step(self) -> None:
        self._sketches.cache.expire()
        await self.embedder.step()

    async def find(self, request: SearchRequest) -> SearchPage:
        tier, start = divmod(request.cursor.skip, TIER_STRIDE)
        if tier >= TIERS:
            raise bad_cursor()
        draft = _Draft(request)
        # At once, so that the database looks for the words while the sketches are compared.
        _, shortlist = await asyncio.gather(draft.match_words(), self._shortlist(draft, tier))
        if shortlist is None:
            messages, _ = await _load(request, draft.matches, 0)
            return await request.page(messages, None, notices=draft.notices)
        keys = {*shortlist.keys, *(() if tier else draft.matches)}
        nearest = await self.embedder.vectors.rank(shortlist.target, sorted(keys))
        draft.nearest = {(near.scope_id, near.seq): near.body_digest for near in nearest}
        ranking = await draft.ranking(tier)
        messages, end = await _load(request, ranking, start)
        if end < len(ranking):
            return await request.page(messages, draft.top, tier * TIER_STRIDE + end, draft.notices)
        below = draft.top if draft.has_next_tier else None
        return await request.page(messages, below, (tier + 1) * TIER_STRIDE, draft.notices)

    async def _shortlist(self, draft: "_Draft", tier: int) -> _Shortlist | None:
        """None if the model is unavailable and the words will do."""
        request = draft.request
        try:
            [target] = await self._model.embed([request.parsed.text], are_queries=True)
            sketcher = await self.embedder.load()
        except Unavailable as error:
            # A later page would go on in another order.
            is_first_hybrid = request.query.mode == "hybrid" and not request.cursor.skip
            if error.code != "model_unavailable" or not is_first_hybrid:
                raise
            draft.notices.append(NO_MODEL)
            return None
        if await self._lacks_some(request.home_ids):
            draft.notices.append(NOT_EMBEDDED)
        blocks = draft.choose(await self._sketches.list_blocks(request.home_ids, sketcher.space))
        first, end = tier * TIER, (tier + 1) * TIER
        shortlist = await sketcher.shortlist(
            target, self._sketches.read(blocks), draft.filters, request.thread_id, end + 1
        )
        draft.has_next_tier = len(shortlist) > end and tier + 1 < TIERS
        return _Shortlist(target, shortlist[first:end])

    async def _lacks_some(self, home_ids: Sequence[str]) -> bool:
        """Each stage is read before the next, so that no message slips between two reads."""
        q = self._store.q
        if home_ids and not await is_finished(q, self.embedder.backfill_name):
            return True
        for some in chunks(home_ids, HEADS_AT_ONCE):
            queued = await q.search_queue_list_in_homes(home_ids=some, limit=MAX_QUEUED_SCOPES)
            scopes = await self._store.scopes.read(q, [row.scope_id for row in queued])
            if (
                len(queued) == MAX_QUEUED_SCOPES
                or any((s := scopes.get(r.scope_id)) and not is_caught_up(r, s) for r in queued)
                or await q.embedding_queue_find_in_homes(home_ids=some)
            ):
                return True
        return False


class _Draft:
    """What one request has found so far."""

    def __init__(self, request: SearchRequest) -> None:
        self.request = request
        self.filters = copy(request.parsed)
        self.filters.last = min(self.filters.last, request.cursor.below.created_at - 1)
        self.matches: Ranking = {}
        self.nearest: Ranking = {}
        self.has_next_tier = False
        self.notices = [] if request.covers_all_homes else [MORE_HOMES]
        self._has_every_match = True
        self._newest = 0

    @property
    def top(self) -> SortKey:
        """Later pages leave out what has been sent since the first, so that ranks stand still."""
        below = self.request.cursor.below
        return SortKey(self._newest + 1) if below == TOP else below

    async def match_words(self) -> None:
        if self.request.query.mode == "hybrid" and self.request.parsed.wanted:
            # On a copy, so that these reads leave the answer its whole budget.
            found, rest = await text_matches(copy(self.request), NEWEST_MATCHES)
            self.matches, self._has_every_match = _ranking_of(found), rest is None
            self._newest = max(self._newest, found[0].created_at if found else 0)
            if rest and len(found) < NEWEST_MATCHES:
                self.notices.insert(0, FEW_COMPARED)

    def choose(self, blocks: list[HomeBlock]) -> list[HomeBlock]:
        """The newest of the period, as far as the budget goes."""
        first, last = self.filters.first, self.filters.last
        blocks = [(home, b) for home, b in blocks if b.newest >= first and b.oldest <= last]
        blocks.sort(key=lambda one: (-one[1].newest, one[0], -one[1].number))
        self._newest = max(self._newest, blocks[0][1].newest if blocks else 0)
        room = MAX_SKETCHES
        for taken, (_, block) in enumerate(blocks):
            room -= block.count
            if room < 0 or taken == MAX_BLOCKS:
                self.notices.append(_too_many(block.newest, last))
                return blocks[:taken]
        return blocks

    async def ranking(self, tier: int) -> Ranking:
        if tier:
            return {key: digest for key, digest in self.nearest.items() if key not in self.matches}
        matches = self.matches
        if not self._has_every_match:
            others = [key for key in list(self.nearest)[:NEAREST_COMPARED] if key not in matches]
            request = copy(self.request)
            loaded = await request.load(others)
            matches = matches | _ranking_of(await request.passing(loaded, request.parsed.wanted))
        return fuse(self.nearest, matches)


def fuse(nearest: Ranking, matches: Ranking) -> Ranking:
    """Reciprocal rank fusion. The text index has no measure of relevance, so its matches are
    ranked by meaning too, after those that are not embedded yet."""
    by_words = [key for key in matches if key not in nearest]
    by_words += [key for key in nearest if key in matches]
    scores = dict.fromkeys([*by_words, *nearest], 0.0)
    for ranking in (by_words, nearest):
        for rank, key in enumerate(ranking, 1):
            scores[key] += 1 / (FUSION_OFFSET + rank)
    digests = nearest | matches
    return {key: digests[key] for key in sorted(scores, key=lambda key: -scores[key])}


def _ranking_of(messages: Sequence[rows.ScopeMessage]) -> Ranking:
    return {(m.scope_id, m.seq): body_digest(m.body or "") for m in messages}


def _too_many(newest_left_out: int, last: int) -> str:
    notice = "There are more messages than one search ranks by meaning"
    if newest_left_out >= last:
        return notice + ". Search fewer channels at a time, with in: or `scopeId`."
    moment = datetime.fromtimestamp(newest_left_out // 1000 + 1, UTC)
    return notice + f", so older ones are missing. For those, add to={moment:%Y-%m-%dT%H:%M:%SZ}"


async def _load(
    request: SearchRequest, ranking: Ranking, start: int
) -> tuple[list[rows.ScopeMessage], int]:
    """A page of the messages that pass the filters and are still as they were ranked, and the
    place after it."""
    keys, limit = list(ranking), request.query.limit
    found: list[rows.ScopeMessage] = []
    end = start
    while len(found) < limit and end < len(keys):
        # After misses, ask for more at once.
        wanted = keys[end : end + max(limit - len(found), 4 * (end - start - len(found)))]
        loaded = await request.load(wanted)
        passing = _ranking_of(await request.passing(loaded))
        for key, message in zip(wanted, loaded, strict=False):
            if len(found) < limit:
                end += 1
                found += [message] if passing.get(key) == ranking[key] else []
        if len(loaded) < len(wanted):
            break
    return found, end
