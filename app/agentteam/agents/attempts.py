"""An agent's attempts at a delivery: what each begins with, and giving up.

The count is kept in the outbox, so a delivery that kills its daemon is given up on like one that
raises an error. The notice to the asker is the only record of a delivery that was set aside.
"""

from contextlib import suppress

from agentteam.agents import outbox
from agentteam.agents.waking import may_wake
from agentteam.batching import fetch_chunked
from agentteam.clock import moment
from agentteam.errors import Conflict, Forbidden, NotFound
from agentteam.ids import derived_id
from agentteam.im import authz
from agentteam.im.authz.scope_access import ScopeAccess
from agentteam.im.commit.store import Store
from agentteam.im.commit.summaries import with_summaries
from agentteam.im.extras import Extras, extras_of
from agentteam.im.floors import is_stand_in
from agentteam.im.messages.history import as_shown, find_message, load_prefix
from agentteam.im.messages.posting import Post
from agentteam.im.messages.sending import commit_post
from agentteam.im.views import message_view
from agentteam.mentions import CHANNEL, mentions, replace_mentions
from agentteam.storage import AsyncQuerier, rows
from agentteam.wire.agents import Attempt, BeginAttempt, Utterance
from agentteam.wire.responses import ANSWER_BYTES

NOTICE = "I could not finish my work on your message, and have set it aside. You can ask again."
MAX_NAMED = 1_000
"""Further mentions keep their ids."""


class DeliveryGone(NotFound):
    default_code = "delivery_gone"

    def __init__(self) -> None:
        super().__init__("delivery: it has been acked, set aside or withdrawn")


async def _find(q: AsyncQuerier, agent: authz.Member, delivery_id: str) -> outbox.Row:
    key = outbox.parse_delivery_id(agent.machine_id or "", delivery_id)
    found = await q.outbox_list(keys=[key]) if key else []
    if not found or found[0].agent_member_id != agent.id:
        raise DeliveryGone
    return found[0]


async def begin_attempt(
    store: Store, agent: authz.Member, delivery_id: str, request: BeginAttempt
) -> Attempt:
    q, row = store.q, await _find(store.q, agent, delivery_id)
    access = (await store.accesses_of(agent.id, [row.scope_id])).get(row.scope_id)
    if access is None or not may_wake(access) or row.seq <= access.scope.floor_seq:
        raise DeliveryGone
    said = await _conversation(q, access, row, request.history)
    if said[-1].body is None:
        raise DeliveryGone
    await q.outbox_count_attempt(attempts=request.attempt, keys=[outbox.key_of(row)])
    answer = await _find_own(q, agent.id, row.scope_id, delivery_id)
    return Attempt(
        agent_name=agent.name,
        message=message_view(said[-1]),
        history=await _with_names(q, agent, said),
        answer=message_view(answer) if answer else None,
    )


async def _conversation(
    q: AsyncQuerier, access: ScopeAccess, row: outbox.Row, limit: int
) -> list[rows.ScopeMessage]:
    """What came before the delivery's message, then what the agent has said since, then the
    message. So a question that waited its turn follows the answer to the one before it."""
    scope, budget = access.scope, ANSWER_BYTES // 3
    earlier = [(scope.id, seq) for seq in range(row.seq, scope.floor_seq, -1)[: limit + 1]]
    later = [(scope.id, seq) for seq in range(scope.latest_seq, row.seq, -1)[:limit]]
    message, *before = await load_prefix(q, earlier, budget)
    since = await load_prefix(q, later, budget) if later else []
    said = [m for m in since if _is_earlier_answer(m, row)] + before
    said = [m for m in said if _is_said(m)][:limit]
    if limit and access.parent and scope.parent_message_id:
        root = await find_message(q, access.parent.scope.id, scope.parent_message_id)
        said += [root] if _is_said(as_shown(access.parent.scope, root)) else []
    return [*reversed(said), message]


def _is_earlier_answer(message: rows.ScopeMessage, row: outbox.Row) -> bool:
    is_of_this = (message.client_message_id or "").startswith(outbox.delivery_id_of(row))
    return message.author_member_id == row.agent_member_id and not is_of_this


def _is_said(message: rows.ScopeMessage) -> bool:
    extras = extras_of(message)
    return bool(message.body or extras.files) and extras.state in ("complete", "stopped")


def _text_of(message: rows.ScopeMessage, names: dict[str, str]) -> str:
    body = replace_mentions(message.body or "", lambda key: "@" + names.get(key, key))
    files = [f"[file: {file.name}]" for file in extras_of(message).files]
    return "\n".join(filter(None, [body, *files]))


async def _with_names(
    q: AsyncQuerier, agent: authz.Member, said: list[rows.ScopeMessage]
) -> list[Utterance]:
    mentioned = dict.fromkeys(key for message in said[::-1] for key in mentions(message.body))
    found = await fetch_chunked(
        lambda ids: q.member_list(ids=ids, workspace_id=agent.workspace_id),
        {message.author_member_id for message in said} | {*list(mentioned)[:MAX_NAMED]},
    )
    names = {member.id: member.name for member in found} | {CHANNEL: "channel"}
    return [
        Utterance(
            message_id=message.id,
            author_member_id=message.author_member_id,
            author_name=names.get(message.author_member_id, message.author_member_id),
            text=_text_of(message, names),
            created_at=moment(message.created_at),
            files=extras_of(message).files,
        )
        for message in said
    ]


async def _find_own(
    q: AsyncQuerier, agent_id: str, scope_id: str, client_message_id: str
) -> rows.ScopeMessage | None:
    key = (scope_id, derived_id("msg", scope_id, agent_id, client_message_id))
    found = await with_summaries(q, await q.message_list_by_ids(keys=[key]))
    return found[0] if found else None


def _notice_key(seq: int) -> str:
    return f"set-aside.{seq}"


async def set_aside(store: Store, agent: authz.Member, delivery_id: str) -> None:
    """Tell the asker, then drop the delivery. If that is cut short, a repeat tells nobody twice."""
    row = await _find(store.q, agent, delivery_id)
    [asked] = await load_prefix(store.q, [(row.scope_id, row.seq)])
    if is_stand_in(asked):
        raise DeliveryGone
    decision = extras_of(asked).decision if asked.author_member_id == agent.id else None
    asker_id = decision.member_id if decision else asked.author_member_id
    key = _notice_key(row.seq)
    message_id = derived_id("msg", row.scope_id, agent.id, key)
    body, extras = f"<@{asker_id}> {NOTICE}", Extras(state="failed")
    with suppress(Forbidden, NotFound, Conflict):  # The agent can no longer write there.
        await commit_post(store, Post(row.scope_id, agent, message_id, body, key, extras=extras))
    await store.q.outbox_delete(keys=[outbox.key_of(row)])


async def was_set_aside(q: AsyncQuerier, agent_id: str, message: rows.ScopeMessage) -> bool:
    return await _find_own(q, agent_id, message.scope_id, _notice_key(message.seq)) is not None
