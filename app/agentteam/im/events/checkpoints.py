"""Each device's acknowledged position. Acks are gathered and stored together."""

import asyncio

from agentteam.clock import now_ms
from agentteam.im.commit.store import Store
from agentteam.storage import rows
from agentteam.wire.frames import Ack

STORE_SECONDS = 0.5


class Checkpoints:
    """A checkpoint never moves back within a history, so servers may save in any order."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._unsaved: dict[tuple[str, str], tuple[int, str, str]] = {}

    def ack(self, member_id: str, client_id: str, generation: str, frame: Ack) -> None:
        key = (member_id, client_id)
        acked = (frame.acked_event_seq, frame.acked_event_id or "", generation)
        self._unsaved[key] = max(acked, self._unsaved.get(key, acked))

    async def get(
        self, member_id: str, client_id: str, generation: str
    ) -> rows.ImStreamCursor | None:
        await self.save(member_id, client_id)
        stored = await self._store.q.checkpoint_get(member_id=member_id, client_id=client_id)
        return stored if stored and stored.cursor_generation == generation else None

    async def fence(self, member_id: str, client_id: str, seq: int, generation: str) -> None:
        row = rows.ImStreamCursor(member_id, client_id, seq, seq, generation, now_ms(), "", 0)
        await self._store.db.transact(lambda q: q.checkpoint_save([row]), idempotent=True)

    async def save(self, member_id: str, client_id: str) -> None:
        if acked := self._unsaved.get((member_id, client_id)):
            await self._write({(member_id, client_id): acked})

    async def save_all(self) -> None:
        if self._unsaved:
            await self._write(dict(self._unsaved))

    async def step(self) -> None:
        await asyncio.sleep(STORE_SECONDS)
        await self.save_all()

    async def _write(self, acks: dict[tuple[str, str], tuple[int, str, str]]) -> None:
        now = now_ms()
        cursors = [
            rows.ImStreamCursor(*key, seq, 0, generation, now, event_id, seq if event_id else 0)
            for key, (seq, event_id, generation) in sorted(acks.items())
        ]
        await self._store.db.transact(lambda q: q.later.checkpoint_save(cursors), idempotent=True)
        for key, acked in acks.items():
            if self._unsaved.get(key) == acked:
                del self._unsaved[key]
