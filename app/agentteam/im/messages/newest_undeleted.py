"""After a delete, finding a scope's newest undeleted message and the newest by another author.

Each message links to those two as they were when it was sent, so both are a walk back over what has
been deleted since. A long walk is made once, without the scope's lock, and leaves shortcuts.
"""

from collections.abc import AsyncIterator
from typing import NamedTuple

from agentteam.storage import AsyncQuerier, rows

MAX_LOCKED_STEPS = 16
PAGE = 500
SHORTCUT_EVERY = 200

Link = rows.MessageListLinksRow


class Walk(NamedTuple):
    scope_id: str
    floor: int
    start: int
    not_by: str = ""

    def ends_at(self, link: Link) -> bool:
        return not link.is_deleted and link.author_member_id != self.not_by

    async def links(self, q: AsyncQuerier) -> AsyncIterator[Link]:
        """The messages that it passes, and last the one that it looks for, if there is one."""
        seq, count = self.start, 1
        page: dict[int, Link] = {}
        while seq > self.floor:
            if seq not in page:
                found = await q.message_list_links(
                    scope_id=self.scope_id, after=max(self.floor, seq - count), through=seq
                )
                # The first steps nearly always end the walk; pages pay off in a deleted run.
                page, count = {link.seq: link for link in found}, min(2 * count, PAGE)
            if (link := page.get(seq)) is None:  # Purged, during a walk without the lock.
                return
            yield link
            if self.ends_at(link):
                return
            seq = link.prior_other_seq if link.author_member_id == self.not_by else link.prior_seq


class LongWalk(Exception):
    """Give the lock up, call `add_shortcuts`, and try again."""

    def __init__(self, walk: Walk) -> None:
        self.walk = walk


async def repair(q: AsyncQuerier, scope: rows.Scope, deleted: rows.ScopeMessage) -> None:
    """Changes the scope only once no walk can prove too long."""
    start, live_seq, author_id = deleted.prior_seq, scope.live_seq, scope.live_author_id
    if deleted.seq == live_seq:
        newest = await _finish(q, Walk(scope.id, scope.floor_seq, start))
        live_seq = newest.seq if newest else 0
        if newest and newest.author_member_id == author_id:
            scope.live_seq = live_seq
            return
        author_id = newest.author_member_id if newest else ""
        start = newest.prior_other_seq if newest else 0
    elif deleted.seq != scope.live_other_seq:
        return
    other = await _finish(q, Walk(scope.id, scope.floor_seq, start, author_id))
    scope.live_seq, scope.live_author_id = live_seq, author_id
    scope.live_other_seq = other.seq if other else 0


async def _finish(q: AsyncQuerier, walk: Walk) -> Link | None:
    steps, found = 0, None
    async for link in walk.links(q):
        if (steps := steps + 1) > MAX_LOCKED_STEPS:
            raise LongWalk(walk)
        found = link if walk.ends_at(link) else None
    return found


async def add_shortcuts(q: AsyncQuerier, walk: Walk) -> None:
    """Point some of the messages on the way at its end. Needs no lock: a delete is for good."""
    end = own = others = 0
    own_seqs: list[int] = []
    waiting: list[int] = []
    # A link past deleted messages must not pass one of `not_by`, which may be undeleted.
    prior_seqs: dict[int, int] = {}
    async for link in walk.links(q):
        if walk.ends_at(link):
            end = link.seq
        elif link.author_member_id == walk.not_by:
            prior_seqs |= dict.fromkeys(waiting, link.seq)
            waiting.clear()
            own_seqs += [link.seq] * (own % SHORTCUT_EVERY == 0)
            own += 1
        else:
            waiting += [link.seq] * (others % SHORTCUT_EVERY == 0)
            others += 1
    for seq, prior_seq in (prior_seqs | dict.fromkeys(waiting, end)).items():
        await q.message_shorten_links(
            prior_seq=prior_seq, prior_other_seq=seq, scope_id=walk.scope_id, seq=seq
        )
    for seq in own_seqs:
        await q.message_shorten_links(
            prior_seq=seq, prior_other_seq=end, scope_id=walk.scope_id, seq=seq
        )
