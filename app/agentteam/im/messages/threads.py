"""Reading threads: scopes that hang under a message and show a badge on it."""

from agentteam.clock import moment
from agentteam.ids import thread_id_of
from agentteam.im import authz
from agentteam.im.commit.store import Store
from agentteam.im.floors import blank
from agentteam.im.messages.history import load_prefix, page_of, read_message
from agentteam.storage import AsyncQuerier, rows
from agentteam.wire.requests import HistoryQuery
from agentteam.wire.responses import ThreadPage


async def read_thread(
    store: Store, member: authz.Member, scope_id: str, message_id: str, query: HistoryQuery
) -> ThreadPage:
    root = await read_message(store, member, scope_id, message_id)
    if root.last_reply_at is None:
        return ThreadPage([], False, None, 0, None)
    thread = (await store.visible(member, thread_id_of(scope_id, message_id))).scope
    page = await page_of(store.q, thread, query)
    last_reply_at = moment(root.last_reply_at)
    return ThreadPage(page.messages, page.has_more, thread.id, root.reply_count, last_reply_at)


async def kept_roots(
    q: AsyncQuerier, scope: rows.Scope, before_seq: int, limit: int
) -> tuple[list[rows.ScopeMessage], int | None]:
    """The purged messages whose threads still have replies, newest first, and the `before_seq` of
    the next page. A page may be short while the rows under the floor are being deleted."""
    through = min(scope.floor_seq, before_seq - 1)
    seqs = await q.message_list_kept(scope_id=scope.id, through=through, limit=limit + 1)
    found = await load_prefix(q, [(scope.id, seq) for seq in seqs[:limit]])
    roots = [blank(message) for message in found if message.last_reply_at is not None]
    return roots, found[-1].seq if len(found) < len(seqs) else None
