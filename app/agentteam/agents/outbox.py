"""From the rows of a machine's outbox to deliveries."""

import re
from functools import partial

import structlog

from agentteam.agents.chains import count_wake
from agentteam.agents.waking import may_wake
from agentteam.clock import now_ms
from agentteam.im.commit.store import Store
from agentteam.im.messages.history import load_prefix
from agentteam.im.views import message_view
from agentteam.storage import AsyncQuerier, rows
from agentteam.wire.agents import Delivery

DELIVERY_BYTES = 400
"""A delivery's JSON, apart from its message."""

Row = rows.ScopeFanoutOutbox
Key = tuple[str, int, str, int, str]

log = structlog.get_logger()
_DELIVERY_ID = re.compile(r"dlv_([0-9]{1,15})_([0-9a-f]{20})_([0-9]{1,16})_([0-9a-f]{20})")


def key_of(row: Row) -> Key:
    return row.machine_id, row.created_at, row.scope_id, row.seq, row.agent_member_id


def delivery_id_of(row: Row) -> str:
    """It encodes the row's key, so any connection of the machine can ack it."""
    return f"dlv_{row.created_at}_{row.scope_id[4:]}_{row.seq}_{row.agent_member_id[4:]}"


def parse_delivery_id(machine_id: str, delivery_id: str) -> Key | None:
    parts = _DELIVERY_ID.fullmatch(delivery_id)
    if parts is None:
        return None
    return machine_id, int(parts[1]), f"scp_{parts[2]}", int(parts[3]), f"mem_{parts[4]}"


async def prepare(store: Store, waiting: list[Row]) -> tuple[int, list[tuple[Key, Delivery]]]:
    """Takes the first rows whose messages fit an answer's budget, and deletes those that are no
    longer due. Returns how many it took, and the deliveries of the others, in order."""
    keys = [(row.scope_id, row.seq) for row in waiting]
    found = await load_prefix(store.q, keys, extra=DELIVERY_BYTES)
    waiting = waiting[: len(found)]
    messages = {(message.scope_id, message.seq): message for message in found}
    accesses = await store.accesses({(row.agent_member_id, row.scope_id) for row in waiting})
    gone = await store.q.member_list_gone(
        ids={row.agent_member_id for row in waiting},
        workspace_ids={message.workspace_id for message in found},
    )
    due = [
        row
        for row in waiting
        if row.agent_member_id not in gone
        and (access := accesses.get((row.agent_member_id, row.scope_id)))
        and may_wake(access)
        and row.seq > access.scope.floor_seq
        and messages[row.scope_id, row.seq].body is not None
    ]
    admitted, stopped = await store.db.transact(
        partial(_admit, waiting=waiting, due=due), idempotent=True
    )
    for row in stopped:
        log.info("agent_loop_ended", agent=row.agent_member_id, scope=row.scope_id, seq=row.seq)
    deliveries = []
    for row in admitted:
        scope = accesses[row.agent_member_id, row.scope_id].scope
        delivery = Delivery(
            delivery_id=delivery_id_of(row),
            agent_member_id=row.agent_member_id,
            scope_id=row.scope_id,
            seq=row.seq,
            message=message_view(messages[row.scope_id, row.seq]),
            reason=row.reason,
            cause=row.cause,
            scope_type=scope.type,
            parent_scope_id=scope.parent_scope_id,
            parent_message_id=scope.parent_message_id,
            attempts=row.attempts,
        )
        deliveries.append((key_of(row), delivery))
    return len(waiting), deliveries


async def _admit(
    q: AsyncQuerier, waiting: list[Row], due: list[Row]
) -> tuple[list[Row], list[Row]]:
    """Count each wake once, and before the agent can answer it. Returns the rows to deliver,
    and those dropped as part of a loop."""
    locked = await q.agent_lock(keys=sorted({(r.machine_id, r.agent_member_id) for r in due}))
    agents = {agent.member_id: agent for agent in locked}
    status = {key_of(r): r.status for r in await q.outbox_list(keys=[key_of(r) for r in due])}
    admitted, stopped = [], []
    for row in due:
        agent, current = agents.get(row.agent_member_id), status.get(key_of(row))
        if agent is None or current is None:
            continue
        if current == "sent" or count_wake(agent, row.chain, row.created_at):
            admitted.append(row)
            if row.chain is not None:
                agent.agent_woke_at = now_ms()
        else:
            stopped.append(row)
    await q.agent_save(locked)
    await q.outbox_mark_sent(keys=[key_of(r) for r in admitted if status[key_of(r)] == "queued"])
    await q.outbox_delete(keys=sorted(set(map(key_of, waiting)) - set(map(key_of, admitted))))
    return admitted, stopped
