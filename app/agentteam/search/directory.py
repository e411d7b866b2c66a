"""Finds members and channels by the names that a query gives them."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Literal, NamedTuple

from agentteam.batching import chunks, keyset_pages
from agentteam.im import authz
from agentteam.limits.pacing import Pacer
from agentteam.search.folding import fold
from agentteam.search.text import words_of
from agentteam.storage import AsyncQuerier, rows

PAGE = 1_000
MAX_MEMBERS = 20_000

State = Literal["active", "removed"]
STATES: tuple[State, ...] = ("active", "removed")
Names = Mapping[tuple[str, ...], set[str]]
"""Ids, by the words of their name."""


class Named(NamedTuple):
    ids: frozenset[str]
    words_used: int
    """Of those that were typed."""


def _key(name: str) -> tuple[str, ...]:
    return tuple(words_of(name) or fold(name).split())


def find(names: Names, typed: Sequence[str], *, in_part: bool) -> Named:
    """By the longest name that the typed words begin with, since a name may have spaces. With
    `in_part`, some of a name's words will do for lack of a whole one."""
    keys = [_key(word) for word in typed]
    counts = range(len(keys), 0, -1)
    starts = [(count, sum(keys[:count], ())) for count in counts if keys[count - 1]]
    for count, key in starts:
        if key in names:
            return Named(frozenset(names[key]), count)
    found, fitting = Named(frozenset(), 1), list(names) if in_part else []
    for count, key in reversed(starts):
        if fitting := list(filter(frozenset(key).issubset, fitting)):
            found = Named(frozenset().union(*map(names.__getitem__, fitting)), count)
    return found


class Directory:
    """Reads the names once for a request, and only if its query needs them."""

    def __init__(self, q: AsyncQuerier, member: authz.Member) -> None:
        self._q, self._member = q, member
        self._members: Names | None = None
        self._homes: list[rows.SearchHomeListNamesRow] | None = None
        self._channels: Names | None = None
        self._pacer = Pacer(in_background=True)

    async def members(self) -> Names:
        """Removed ones too: their messages stay."""
        if self._members is None:
            named: list[tuple[str, str]] = []
            for state in STATES:
                async for page in keyset_pages(partial(self._members_after, state), PAGE):
                    named += [(row.id, row.name) for row in page]
                    if len(named) >= MAX_MEMBERS:
                        break
            self._members = await self._by_name(named)
        return self._members

    async def _members_after(
        self, state: State, last: rows.SearchMemberListNamesRow | None
    ) -> list[rows.SearchMemberListNamesRow]:
        workspace_id = self._member.workspace_id
        ids = await self._q.member_list_ids(
            state=state, workspace_id=workspace_id, after_id=last.id if last else "", limit=PAGE
        )
        found = await self._q.search_member_list_names(ids=ids, workspace_id=workspace_id)
        return sorted(found, key=lambda row: row.id)

    async def channels(self, home_ids: Sequence[str]) -> Names:
        if self._channels is None:
            homes = await self._read_homes(home_ids)
            self._channels = await self._by_name([(h.id, h.name) for h in homes if h.name])
        return self._channels

    async def dms_with(self, home_ids: Sequence[str], member_ids: frozenset[str]) -> set[str]:
        """Group DMs too. Everyone is in all their own, so their own name means notes to self."""
        found = set()
        for home in await self._read_homes(home_ids):
            people = set((home.dm_member_ids or "").split())
            if (people - {self._member.id} or people) & member_ids:
                found.add(home.id)
        return found

    async def _read_homes(self, home_ids: Sequence[str]) -> list[rows.SearchHomeListNamesRow]:
        if self._homes is None:
            self._homes = []
            for some in chunks(home_ids, PAGE):
                self._homes += await self._q.search_home_list_names(
                    ids=some, workspace_id=self._member.workspace_id
                )
        return self._homes

    async def _by_name(self, named: list[tuple[str, str]]) -> Names:
        names: dict[tuple[str, ...], set[str]] = {}
        for subject_id, name in named:
            await self._pacer.yield_if_due()
            names.setdefault(_key(name), set()).add(subject_id)
        return names
