"""Turns another process's news of a scope into a hint with this process's own rows."""

import asyncio
from collections.abc import Callable

from msgspec.structs import asdict, replace

from app.cluster.messages import ScopeNews
from app.im.hints import ScopeChanged
from app.im.standing import load_memberships
from app.im.store import Store
from app.storage import rows

MAX_WAITING = 20_000


class ScopeNewsReader:
    def __init__(
        self, store: Store, remembers_member: Callable[[str], bool], on_loss: Callable[[], None]
    ) -> None:
        """Only the memberships of members whom this process remembers are worth a read."""
        self._store, self._remembers_member, self._on_loss = store, remembers_member, on_loss
        self._waiting: list[ScopeNews] = []
        self._has_work = asyncio.Event()

    def hear(self, news: ScopeNews) -> None:
        if len(self._waiting) >= MAX_WAITING:
            self._waiting.clear()
            self._on_loss()
        self._waiting.append(news)
        self._has_work.set()

    async def step(self) -> None:
        await self._has_work.wait()
        self._has_work.clear()
        waiting, self._waiting = self._waiting, []
        try:
            await self._deliver(waiting)
        except Exception:
            self._on_loss()
            raise

    async def _deliver(self, waiting: list[ScopeNews]) -> None:
        store = self._store
        scopes = [self._from_memory(news) for news in waiting]
        unknown = {news.scope_id for news, scope in zip(waiting, scopes, strict=True) if not scope}
        read = await store.scopes.at_versions(store.q, (), also=unknown)
        keys = [
            [
                (member_id, news.scope_id)
                for member_id in news.changed_member_ids
                if self._remembers_member(member_id)
            ]
            for news in waiting
        ]
        memberships = await load_memberships(store.q, {key for some in keys for key in some})
        hints = []
        for news, remembered, some in zip(waiting, scopes, keys, strict=True):
            if scope := remembered or read.get(news.scope_id):
                changed = [memberships[key] for key in some if key in memberships]
                hints.append(
                    ScopeChanged(
                        scope, changed, news.marked_member_ids, has_activity=news.has_activity
                    )
                )
        store.hints.deliver(hints)

    def _from_memory(self, news: ScopeNews) -> rows.Scope | None:
        """While a scope's revision stands still, only its tails move."""
        known = self._store.scopes.peek(news.scope_id)
        if known is None or known.version >= news.tails.version:
            return known
        return replace(known, **asdict(news.tails)) if known.revision == news.revision else None
