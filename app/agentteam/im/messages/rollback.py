"""Copies long messages' summaries into their own rows, which are all that 0.1.0 reads."""

import asyncio
from functools import partial
from itertools import groupby

from msgspec.structs import replace

from agentteam.clock import now_ms
from agentteam.errors import CommandError
from agentteam.im.commit.mutation import Mutation
from agentteam.im.commit.store import Store, mutate
from agentteam.im.commit.summaries import BACKFILL, UnusedSummaries, is_long, with_summaries

OLD_MIGRATIONS = {1, 10_001}
"""Those that 0.1.0 knows. The second is TiDB's alone."""
PAGE = 16
HOLD_MS = 24 * 3_600_000
WRITES_IN_FLIGHT_SECONDS = 5.0


async def prepare_rollback(store: Store) -> None:
    """Servers save summaries in the messages' rows for a day, or until an older server has gone."""
    if not OLD_MIGRATIONS.issuperset(await store.q.migration_list_required()):
        raise CommandError(
            "0.1.0 cannot start on this database, since retention or an erasure has deleted "
            "messages; to go back, restore a backup from before the upgrade"
        )
    await store.q.backfill_insert_if_absent(name=BACKFILL)
    await store.q.backfill_restart(lease_ends_at=now_ms() + HOLD_MS, name=BACKFILL)
    await asyncio.sleep(WRITES_IN_FLIGHT_SECONDS)
    after: str | None = ""
    while after is not None:
        after = await copy_summaries(store, after)


async def copy_summaries(store: Store, after: str) -> str | None:
    """A backfill's batch. It also drops the summaries of messages that 0.1.0 deleted."""
    scope_id, _, seq = after.partition(" ")
    page = await store.q.summary_list_places(
        after_scope_id=scope_id, after_seq=int(seq or 0), limit=PAGE
    )
    for scope_id, places in groupby(page, lambda place: place.scope_id):
        await mutate(store, partial(_copy, scope_id, [place.seq for place in places]), scope_id)
    return f"{page[-1].scope_id} {page[-1].seq}" if len(page) == PAGE else None


async def _copy(scope_id: str, seqs: list[int], mutation: Mutation) -> None:
    """The summaries stay, since a reader may have just read the old row of their message."""
    await mutation.lock([scope_id])
    q = mutation.q
    stored = await q.message_list_in_ranges(ranges=[(scope_id, seq - 1, seq) for seq in seqs])
    current = await with_summaries(q, [replace(message) for message in stored])
    await q.later.message_save_summaries([m for m in current if m not in stored])
    unused = mutation.pending(UnusedSummaries).places
    unused.update((scope_id, message.seq) for message in stored if not is_long(message))
