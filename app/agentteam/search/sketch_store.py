"""The semantic index in its tables. A *sketch* is 100 bytes that stand for one message's embedding
(see sketches.py). A home's sketches are packed into *blocks*, which its *head* lists, and each
message's *place* names its block.

Nothing here needs the `semantic` extra, so a server without it still scrubs.
"""

import struct
import zlib
from collections.abc import AsyncIterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import msgspec
from cachetools import TTLCache

from agentteam.batching import chunks
from agentteam.im.commit.store import Store
from agentteam.im.messages.posting import body_digest
from agentteam.search.loading import read_messages
from agentteam.storage import AsyncQuerier, Transaction, rows

SKETCH_BYTES = 100
KEY = struct.Struct("<10sq")
"""How a sketch begins: its message's scope and `seq`. The time that it was sent follows."""
_TIME = struct.Struct("<q")
BLOCK_SKETCHES = 512
HEADS_AT_ONCE = 1_000
BLOCKS_AT_ONCE = 500
BYTES_AT_ONCE = 2_000_000
CHANGES_AT_ONCE = 64
CACHE_BYTES = 128_000_000
CACHE_SECONDS = 600


class Block(msgspec.Struct, array_like=True, gc=False):
    """What a head says of one block."""

    number: int
    space: int
    """Sketches of different models are never in one block."""
    count: int
    oldest: int
    newest: int
    checksum: int


class Sketch(NamedTuple):
    body_digest: str
    packed: bytes


HomeBlock = tuple[str, Block]
_decode_head = msgspec.msgpack.Decoder(list[Block]).decode


def scope_bytes(scope_id: str) -> bytes:
    return bytes.fromhex(scope_id.removeprefix("scp_"))


def scope_id_of(packed: bytes) -> str:
    return "scp_" + packed.hex()


class LockedSketches:
    """The index of one scope's home, within a transaction that holds its head."""

    def __init__(self, q: Transaction, home_id: str, scope_id: str, head: bytes) -> None:
        self._q, self._home_id, self._scope_id = q, home_id, scope_id
        self._blocks = {block.number: block for block in _decode_head(head)}
        self._contents: dict[int, dict[bytes, bytes]] = {}
        """The sketches of the blocks that have been read, by key."""

    @classmethod
    async def lock(cls, q: Transaction, home_id: str, scope_id: str) -> "LockedSketches":
        await q.later.sketch_head_insert(home_id=home_id)
        head = await q.sketch_head_lock(home_id=home_id)
        assert head is not None
        return cls(q, home_id, scope_id, head)

    async def write(self, sketches: Mapping[int, Sketch | None], space: int = 0) -> None:
        """Saves, replaces or, for None, removes the sketch of each `seq`."""
        q, scope_id = self._q, self._scope_id
        found = await q.sketch_place_list(scope_id=scope_id, seqs=list(sketches))
        old = {place.seq: place for place in found}
        await self._read({place.block for place in found} | set(sorted(self._blocks)[-1:]))
        places = []
        for seq, sketch in sketches.items():
            key = KEY.pack(scope_bytes(scope_id), seq)
            block = self._blocks.get(old[seq].block) if seq in old else None
            if block and (sketch is None or block.space != space):
                self._contents[block.number].pop(key, None)
                block = None
            if sketch:
                block = block or self._open_block(space)
                self._contents[block.number][key] = sketch.packed
                places.append(
                    rows.SearchSketchPlace(scope_id, seq, block.number, sketch.body_digest)
                )
        await q.later.sketch_place_save([place for place in places if place != old.get(place.seq)])
        await q.later.sketch_place_delete(
            scope_id=scope_id, seqs=[seq for seq in old if sketches[seq] is None]
        )
        await self._save()

    async def _read(self, numbers: set[int]) -> None:
        self._contents = {number: {} for number in numbers & self._blocks.keys()}
        for row in await self._q.sketch_block_list(places=[(self._home_id, n) for n in numbers]):
            each = range(0, len(row.sketches), SKETCH_BYTES)
            self._contents[row.block] = {
                row.sketches[at : at + KEY.size]: row.sketches[at : at + SKETCH_BYTES]
                for at in each
            }

    def _open_block(self, space: int) -> Block:
        number = max(self._blocks, default=-1)
        last = self._blocks.get(number)
        if last and last.space == space and len(self._contents[number]) < BLOCK_SKETCHES:
            return last
        self._contents[number + 1] = {}
        return self._blocks.setdefault(number + 1, Block(number + 1, space, 0, 0, 0, 0))

    async def _save(self) -> None:
        q, home_id, changed, emptied = self._q, self._home_id, [], []
        for number, sketches in self._contents.items():
            block, packed = self._blocks[number], b"".join(sketches.values())
            if not sketches:
                emptied.append(self._blocks.pop(number).number)
            elif (len(sketches), checksum := zlib.crc32(packed)) != (block.count, block.checksum):
                times = [_TIME.unpack_from(sketch, KEY.size)[0] for sketch in sketches.values()]
                block.count, block.checksum = len(sketches), checksum
                block.oldest, block.newest = min(times), max(times)
                changed.append(rows.SearchSketchBlock(home_id, number, packed))
        await q.later.sketch_block_save(changed)
        await q.later.sketch_block_delete(home_id=home_id, blocks=emptied)
        if changed or emptied:
            head = msgspec.msgpack.encode(list(self._blocks.values()))
            await q.later.sketch_head_save(blocks=head, home_id=home_id)


async def drop_stale_sketches(store: Store, home_id: str, scope_id: str, seqs: list[int]) -> None:
    """Of those messages that have been deleted, or edited since they were sketched."""
    places = await store.q.sketch_place_list(scope_id=scope_id, seqs=seqs)
    for some in chunks([place.seq for place in places], CHANGES_AT_ONCE):
        await store.db.transact(partial(_drop_stale, home_id, scope_id, some), idempotent=True)


async def _drop_stale(home_id: str, scope_id: str, seqs: list[int], q: Transaction) -> None:
    """Bodies are read under the lock, so none is older than its sketch."""
    index = await LockedSketches.lock(q, home_id, scope_id)
    digests = {
        p.seq: p.body_digest for p in await q.sketch_place_list(scope_id=scope_id, seqs=seqs)
    }
    if stale := [
        message.seq
        async for messages in read_messages(q, [(scope_id, seq) for seq in digests])
        for message in messages
        if message.body is None or body_digest(message.body) != digests[message.seq]
    ]:
        await index.write(dict.fromkeys(stale))


class SketchReader:
    """Reads the index for searches. It keeps blocks in memory, and a head's checksum says whether
    the copy is current, so servers need tell each other nothing."""

    def __init__(self, q: AsyncQuerier) -> None:
        self._q = q
        self.cache: TTLCache[tuple[str, int], tuple[int, bytes]] = TTLCache(
            CACHE_BYTES, CACHE_SECONDS, getsizeof=lambda held: len(held[1]) + 300
        )

    async def list_blocks(self, home_ids: Sequence[str], space: int) -> list[HomeBlock]:
        return [
            (head.home_id, block)
            for some in chunks(home_ids, HEADS_AT_ONCE)
            for head in await self._q.sketch_head_list(home_ids=some)
            for block in _decode_head(head.blocks)
            if block.space == space
        ]

    async def read(self, blocks: Sequence[HomeBlock]) -> AsyncIterator[bytes]:
        """Their sketches, a few megabytes at a time."""
        start = size = 0
        for end, (_, block) in enumerate(blocks, 1):
            size += block.count * SKETCH_BYTES
            if size >= BYTES_AT_ONCE or end in (start + BLOCKS_AT_ONCE, len(blocks)):
                yield await self._read(blocks[start:end])
                start, size = end, 0

    async def _read(self, blocks: Sequence[HomeBlock]) -> bytes:
        found, missing = [], []
        for home_id, block in blocks:
            held = self.cache.get((home_id, block.number))
            if held and held[0] == block.checksum:
                found.append(held[1])
            else:
                missing.append((home_id, block.number))
        for row in await self._q.sketch_block_list(places=missing):
            self.cache[row.home_id, row.block] = zlib.crc32(row.sketches), row.sketches
            found.append(row.sketches)
        return b"".join(found)
