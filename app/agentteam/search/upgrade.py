"""Rebuilds the indexes of an earlier version, as a backfill, while servers go on searching.

It passes over the scopes three times: to mark where each outdated index ends, to index the messages
again behind that mark, and to drop what lies before it. It leaves the queue alone, so new messages
are found as soon as ever, and nothing is embedded again.
"""

from collections.abc import Sequence
from functools import partial
from time import monotonic

from agentteam.im.commit.store import Store
from agentteam.limits.pacing import Pacer
from agentteam.search import packing
from agentteam.search.backlog import read_docs
from agentteam.search.homes import lock_homes, save_homes
from agentteam.search.indexer import TRANSACTION_DOCS
from agentteam.search.loading import read_heads
from agentteam.search.packing import VERSION, HomeRanges
from agentteam.search.rebuild import drop_oldest_before, start_replacing
from agentteam.storage import AsyncQuerier, rows

BACKFILL = f"search_index_{VERSION}"
PASSES = ("mark", "index", "drop")
SCOPES = 200
BATCH_SECONDS = 1.0


async def upgrade_index(store: Store, resume_at: str) -> str | None:
    """One batch. A position is a pass, the last scope that is done, and a scope that is begun with
    its last `seq` that is done."""
    name, after_id, begun_id, seq = (resume_at or f"{PASSES[0]}///0").split("/")
    scopes = await store.q.search_scope_list(after_id=after_id, limit=SCOPES)
    outdated = await _outdated_homes(store.q, scopes)
    transact, ends_at = partial(store.db.transact, idempotent=True), monotonic() + BATCH_SECONDS
    for scope in scopes:
        home_id = scope.parent_scope_id or scope.id
        done = int(seq) if scope.id == begun_id else 0
        is_due = home_id in outdated and (name == "index" or scope.id == home_id)
        while is_due:
            mark = outdated[home_id].rebuilt_from
            if name == "mark":
                await transact(partial(_mark, home_id))
                is_due = False
            elif mark is None:  # An older server has written since, so the backfill will restart.
                is_due = False
            elif name == "index":
                done = await transact(partial(_index_after, scope, done))
                is_due = done < scope.latest_seq
            else:
                is_due = await transact(partial(drop_oldest_before, home_id, mark))
            if monotonic() > ends_at:
                return f"{name}/{after_id}/{scope.id}/{done}" if is_due else f"{name}/{scope.id}//0"
        after_id = scope.id
    if len(scopes) == SCOPES:
        return f"{name}/{after_id}//0"
    return None if name == PASSES[-1] else f"{PASSES[PASSES.index(name) + 1]}///0"


async def _outdated_homes(
    q: AsyncQuerier, scopes: Sequence[rows.SearchScopeListRow]
) -> dict[str, HomeRanges]:
    home_ids = sorted({scope.parent_scope_id or scope.id for scope in scopes})
    heads = {key: packing.decode_ranges(packed) async for key, _, packed in read_heads(q, home_ids)}
    return {home_id: ranges for home_id, ranges in heads.items() if ranges.version != VERSION}


async def _mark(home_id: str, q: AsyncQuerier) -> None:
    await packing.import_numpy()
    homes = await lock_homes(q, [home_id])
    start_replacing(homes[home_id])
    await save_homes(q, homes.values())


async def _index_after(scope: rows.SearchScopeListRow, seq: int, q: AsyncQuerier) -> int:
    """Returns the last `seq` that is done. Bodies are read under the head's lock, so that no text
    comes back after it has been scrubbed."""
    home_id = scope.parent_scope_id or scope.id
    homes = await lock_homes(q, [home_id])
    seqs = range(seq + 1, scope.latest_seq + 1)[:TRANSACTION_DOCS]
    found = await read_docs(q, {scope.id: home_id}, [(scope.id, n) for n in seqs], {})
    docs = [doc for message, doc in found if message.body is not None]
    await homes[home_id].add_all(docs, Pacer(in_background=True))
    await save_homes(q, homes.values())
    return seq + len(found)
