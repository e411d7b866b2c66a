"""Which writes share a batch."""

import asyncio
from typing import NamedTuple

from agentteam.im.commit.lane import HEAVY_KEY_WEIGHT, Lane, Waiting


class Text(NamedTuple):
    length: int
    runs_alone: bool = False

    def weight(self):
        return self.length


async def test_a_short_write_neither_joins_a_flood_of_long_ones_nor_waits_for_it():
    batches, may_end = asyncio.Queue(), asyncio.Event()

    async def commit(lane, batch):
        batches.put_nowait([(waiting.key, waiting.write.length) for waiting in batch])
        if batch[0].key == "flooded":
            await may_end.wait()
        lane.release({waiting.key for waiting in batch})

    async def turns():
        for _ in range(10):
            await asyncio.sleep(0)
        return [batches.get_nowait() for _ in range(batches.qsize())]

    lane, long = Lane(3, commit, lambda: asyncio.sleep(0)), HEAVY_KEY_WEIGHT // 2

    def add(key, length):
        lane.add(Waiting(Text(length), key, holds_up_scope=True))

    for key, length in [("flooded", long), ("calm", 1), ("flooded", 2), ("flooded", long)]:
        add(key, length)
    assert await turns() == [[("flooded", long), ("flooded", 2), ("flooded", long)], [("calm", 1)]]
    add("calm", 3)
    assert await turns() == [[("calm", 3)]]
    may_end.set()
    assert await turns() == []
