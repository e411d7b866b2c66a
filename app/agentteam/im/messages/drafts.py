"""Where the text of a streaming message is kept until it ends: its draft row, and its pieces."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from agentteam.batching import chunks, fetch_chunked
from agentteam.im.commit.mutation import Mutation
from agentteam.im.commit.row_set import Source
from agentteam.im.commit.summaries import Place, with_summaries
from agentteam.im.extras import is_streaming
from agentteam.im.messages.stored import MessageId
from agentteam.storage import AsyncQuerier, rows
from agentteam.wire.requests import MAX_BODY_CHARACTERS

PIECE_CHARACTERS = 500
MAX_PIECES = MAX_BODY_CHARACTERS // PIECE_CHARACTERS
MESSAGES_PER_READ = 16

Drafts = Mapping[MessageId, rows.MessageDraft]


async def _read_drafts(q: AsyncQuerier, keys: Iterable[MessageId]) -> Drafts:
    found = await fetch_chunked(lambda some: q.draft_list(pairs=some), keys)
    return {(row.scope_id, row.message_id): row for row in found}


async def _read_pieces(
    q: AsyncQuerier, places: list[Place]
) -> dict[Place, list[rows.MessagePiece]]:
    found = defaultdict(list)
    for some in chunks(places, MESSAGES_PER_READ):
        for row in await q.piece_list(places=some, limit=len(some) * MAX_PIECES):
            found[row.scope_id, row.seq].append(row)
    return found


DRAFTS = Source(_read_drafts)
PIECES = Source(_read_pieces, MESSAGES_PER_READ)


def tail_offset(draft: rows.MessageDraft) -> int:
    return draft.characters - len(draft.tail)


def joined_text(
    message: rows.ScopeMessage, pieces: Iterable[rows.MessagePiece], draft: rows.MessageDraft
) -> str:
    """Pieces that were stored after the draft was read are left out."""
    earlier = [piece.piece for piece in pieces if piece.start_offset < tail_offset(draft)]
    return "".join([message.body or "", *earlier, draft.tail])


class _Changes:
    def __init__(self) -> None:
        self.drafts: dict[MessageId, rows.MessageDraft | None] = {}
        self.pieces: list[rows.MessagePiece] = []
        self.old_pieces: list[rows.MessagePiece] = []

    async def flush(self, q: AsyncQuerier) -> None:
        await q.draft_save([draft for draft in self.drafts.values() if draft])
        await q.piece_insert(self.pieces)
        for keys in chunks([key for key, draft in self.drafts.items() if draft is None]):
            await q.draft_delete(pairs=keys)
        for pieces in chunks(self.old_pieces):
            await q.piece_delete(places=[(p.scope_id, p.seq, p.start_offset) for p in pieces])


def _save(mutation: Mutation, key: MessageId, draft: rows.MessageDraft | None) -> None:
    mutation.put(DRAFTS, key, draft)
    mutation.pending(_Changes).drafts[key] = draft
    mutation.edits += 1


def start_draft(mutation: Mutation, message: rows.ScopeMessage) -> None:
    key, length = (message.scope_id, message.id), len(message.body or "")
    draft = rows.MessageDraft(*key, message.seq, message.author_member_id, length, "", mutation.now)
    _save(mutation, key, draft)


def extend_draft(mutation: Mutation, draft: rows.MessageDraft, text: str) -> None:
    draft.tail += text
    draft.characters += len(text)
    draft.appended_at = mutation.now
    if len(draft.tail) >= PIECE_CHARACTERS:
        piece = rows.MessagePiece(draft.scope_id, draft.seq, tail_offset(draft), draft.tail)
        mutation.pending(_Changes).pieces.append(piece)
        draft.tail = ""
    _save(mutation, (draft.scope_id, draft.message_id), draft)


async def pieces_of(mutation: Mutation, draft: rows.MessageDraft) -> list[rows.MessagePiece]:
    """With those that this transaction will store."""
    place = (draft.scope_id, draft.seq)
    stored = await mutation.get(PIECES, place) or []
    return stored + [p for p in mutation.pending(_Changes).pieces if (p.scope_id, p.seq) == place]


async def discard_draft(mutation: Mutation, draft: rows.MessageDraft) -> None:
    mutation.pending(_Changes).old_pieces += await pieces_of(mutation, draft)
    _save(mutation, (draft.scope_id, draft.message_id), None)


async def load_drafts(q: AsyncQuerier, messages: Iterable[rows.ScopeMessage]) -> Drafts:
    """It sends no statement unless one of them is streaming."""
    return await _read_drafts(
        q, [(m.scope_id, m.id) for m in messages if m.extras and is_streaming(m)]
    )


async def with_text_so_far(
    q: AsyncQuerier, messages: list[rows.ScopeMessage], drafts: Drafts | None = None
) -> list[rows.ScopeMessage]:
    """Completes rows that were just read. One that has ended since then is read again."""
    streaming = [message for message in messages if message.extras and is_streaming(message)]
    if not streaming:
        return messages
    if drafts is None:
        drafts = await load_drafts(q, streaming)
    long = [
        (message.scope_id, message.seq)
        for message in streaming
        if (draft := drafts.get((message.scope_id, message.id)))
        and tail_offset(draft) > len(message.body or "")
    ]
    pieces, ended = await _read_pieces(q, long), []
    for message in streaming:
        draft = drafts.get(key := (message.scope_id, message.id))
        if draft:
            message.body = joined_text(message, pieces.get((draft.scope_id, draft.seq), ()), draft)
        if draft is None or len(message.body or "") != draft.characters:
            ended.append(key)
    again = await fetch_chunked(lambda keys: q.message_list_by_ids(keys=keys), ended)
    newer = {(m.scope_id, m.id): m for m in await with_summaries(q, again)}
    return [newer.get((message.scope_id, message.id), message) for message in messages]
