"""What a query means: its words, and its filters with the names in them resolved."""

import re
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta, tzinfo
from itertools import islice, takewhile
from urllib.parse import unquote

from agentteam.errors import BadRequest
from agentteam.im import authz
from agentteam.search import directory
from agentteam.search.content import HAS_FILE, HAS_LINK
from agentteam.search.directory import Directory, Names
from agentteam.search.folding import fold
from agentteam.search.matching import Clause, Phrase
from agentteam.search.syntax import Item, items_of
from agentteam.search.text import MEMBER_ID
from agentteam.wire.search import SearchQuery, milliseconds

NAME_WORDS = 8
"""The most words of a name that need no quotation marks."""
_MEMBER = re.compile(rf"\W*({MEMBER_ID})\W*")
_DAY = re.compile(r"([0-9]{4})(?:[-/.]([0-9]{1,2})(?:[-/.]([0-9]{1,2}))?)?")
_FEATURES = {"file": HAS_FILE, "attachment": HAS_FILE, "link": HAS_LINK, "url": HAS_LINK}


@dataclass
class Choice:
    """Filters of one kind: any of those that are given, and none of those that are excluded."""

    only: set[str] | None = None
    excluded: set[str] = field(default_factory=set)

    def add(self, ids: frozenset[str], is_excluded: bool) -> None:
        if is_excluded:
            self.excluded |= ids
        else:
            self.only = (self.only or set()) | ids

    def narrow_to(self, key: str) -> None:
        self.only = {key} if self.allows(key) else set()

    def allows(self, key: str) -> bool:
        return (self.only is None or key in self.only) and key not in self.excluded


@dataclass
class ParsedQuery:
    first: int
    last: int
    """The first and the last millisecond to search."""
    text: str = ""
    """What was typed, without filters and excluded words."""
    wanted: list[Clause] = field(default_factory=list)
    unwanted: list[Clause] = field(default_factory=list)
    authors: Choice = field(default_factory=Choice)
    homes: Choice = field(default_factory=Choice)
    features: dict[str, bool] = field(default_factory=dict)
    """What a message must have, or lack."""
    has_filters: bool = False


def _days(text: str, zone: tzinfo) -> tuple[date, date] | None:
    """The first and the last day of a year, a month or a day."""
    if text in ("today", "yesterday"):
        day = datetime.now(zone).date() - timedelta(days=text == "yesterday")
        return day, day
    if (found := _DAY.fullmatch(text)) is None:
        return None
    first = date(int(found[1]), int(found[2] or 1), int(found[3] or 1))
    if found[3]:
        return first, first
    if found[2]:
        return first, (first + timedelta(days=31)).replace(day=1) - timedelta(days=1)
    return first, first.replace(month=12, day=31)


def _period(item: Item, zone: tzinfo) -> tuple[int, int]:
    text = fold(item.value).strip()
    with suppress(ValueError, OverflowError):
        if days := _days(text, zone):
            start, end = datetime.combine(days[0], time.min), datetime.combine(days[1], time.max)
            return milliseconds(start, zone), milliseconds(end, zone)
        moment = milliseconds(datetime.fromisoformat(text.upper()), zone)
        return moment, moment
    raise BadRequest(
        f"“{item.value}” is not a date that search knows. Put the year first, as in "
        f"{item.filter}:2027-01-31, or write {item.filter}:yesterday."
    )


class Parser:
    def __init__(
        self,
        names: Directory,
        member: authz.Member,
        query: SearchQuery,
        visible_homes: Callable[[], Awaitable[tuple[Sequence[str], bool]]],
    ) -> None:
        """`visible_homes` gives those that this page covers, and whether they are all."""
        self._names, self._member, self._query = names, member, query
        self._visible_homes = visible_homes
        self._items = deque(items_of(query.q))
        self._parsed = ParsedQuery(*query.period())
        self._typed: list[str] = []

    async def parse(self) -> ParsedQuery:
        parsed = self._parsed
        while self._items:
            item = self._items.popleft()
            if not item.filter:
                await self._add_words(item)
                continue
            try:
                await self._add_filter(item)
                parsed.has_filters = True
            except BadRequest:
                if not item.has_gap:
                    raise
                # Prose, such as a pasted "error in: main".
                self._items.extendleft(reversed(items_of(re.sub("[:：]", "", item.typed, count=1))))
        parsed.text = " ".join(self._typed)
        if self._query.author_member_id:
            parsed.authors.narrow_to(self._query.author_member_id)
        self._check()
        return parsed

    def _check(self) -> None:
        parsed = self._parsed
        if parsed.first > parsed.last:
            raise BadRequest(
                "No time is left between these dates: before: and after: leave out the day "
                "that they name."
            )
        if self._query.mode != "text":
            if not parsed.text:
                raise BadRequest("A search by meaning needs some words beside its filters.")
        elif not parsed.wanted and not parsed.has_filters:
            raise BadRequest(
                "Add a word to look for: this search only says what to leave out. To look for "
                "text that starts with a minus, put it in quotation marks."
                if parsed.unwanted
                else "This search has no letter, digit or emoji to look for."
            )

    async def _add_words(self, item: Item) -> None:
        if item.has_misplaced_star and self._query.mode == "text":
            raise BadRequest(
                f"A * works only at the end of a word, as in migrat*. To look for {item.value} "
                "as it stands, put it in quotation marks."
            )
        member_ids: frozenset[str] = frozenset()
        if item.has_at and not item.filter and not item.is_prefix:
            member_ids, item = await self._take_member(item)
        spellings = dict.fromkeys([item.value, unquote(item.value)])
        phrases = [Phrase(text, is_prefix=item.is_prefix) for text in spellings]
        phrases = [phrase for phrase in phrases if phrase.words]
        if phrases or member_ids:
            clauses = self._parsed.unwanted if item.is_excluded else self._parsed.wanted
            clauses.append(Clause(phrases, member_ids))
        if not item.is_excluded:
            self._typed.append(item.typed)

    async def _add_filter(self, item: Item) -> None:
        parsed = self._parsed
        if item.filter == "from":
            parsed.authors.add(await self._take_known_member(item), item.is_excluded)
        elif item.filter == "in":
            parsed.homes.add(await self._take_homes(item), item.is_excluded)
        elif item.filter == "has":
            feature = _FEATURES.get(fold(item.value).removesuffix("s"))
            if feature is None:
                raise BadRequest(f"There is no filter {item.typed}. Try has:file or has:link.")
            if parsed.features.setdefault(feature, not item.is_excluded) == item.is_excluded:
                raise BadRequest(f"A message cannot fit both {feature} and -{feature}.")
        else:
            first, last = _period(item, self._query.zone())
            if item.filter == "before":
                since, until = (first, None) if item.is_excluded else (None, first - 1)
            else:
                since, until = (None, last) if item.is_excluded else (last + 1, None)
            parsed.first = parsed.first if since is None else max(parsed.first, since)
            parsed.last = parsed.last if until is None else min(parsed.last, until)

    def _take_name(self, item: Item, names: Names, *, in_part: bool) -> tuple[frozenset[str], Item]:
        """Also gives the item with the following words that belong to the name."""
        following = () if item.is_quoted else islice(self._items, NAME_WORDS - 1)
        words = [item.value, *(i.value for i in takewhile(lambda i: i.is_bare, following))]
        ids, used = directory.find(names, words, in_part=in_part)
        rest = "".join([" " + self._items.popleft().value for _ in range(used - 1)])
        return ids, item._replace(typed=item.typed + rest, value=item.value + rest)

    async def _take_member(self, item: Item) -> tuple[frozenset[str], Item]:
        if given := _MEMBER.fullmatch(item.value):
            return frozenset([given[1]]), item
        if fold(item.value) == "me" and not item.is_quoted:
            # The word itself is far too common to stand for a mention.
            return frozenset([self._member.id]), item._replace(value="")
        return self._take_name(item, await self._names.members(), in_part=True)

    async def _take_known_member(self, item: Item) -> frozenset[str]:
        ids, _ = await self._take_member(item)
        # A guest may not learn who is in the workspace, and so finds nothing either way.
        if not ids and (item.has_gap or authz.may_browse(self._member)):
            raise BadRequest(
                f"Nobody here is called “{item.value}”. Check the spelling, or put "
                f"{item.typed} in quotation marks to look for that text."
            )
        return ids

    async def _take_homes(self, item: Item) -> frozenset[str]:
        home_ids, are_all = await self._visible_homes()
        if item.has_at or _MEMBER.fullmatch(item.value):
            people = await self._take_known_member(item)
            return frozenset(await self._names.dms_with(home_ids, people))
        if item.value in home_ids:
            return frozenset([item.value])
        ids, _ = self._take_name(item, await self._names.channels(home_ids), in_part=False)
        if not ids and (are_all or item.has_gap):
            raise BadRequest(
                f"You can see no channel called “{item.value}”. Check the spelling, or write "
                "in:@name for your direct messages with someone."
            )
        return ids
