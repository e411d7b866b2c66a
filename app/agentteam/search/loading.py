"""Reads messages and index rows a bounded number of bytes at a time."""

from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Sequence

from agentteam.batching import chunks
from agentteam.im.messages.history import MessageKey, Messages, load_prefix
from agentteam.search.packing import PARTS
from agentteam.search.text import ANY_TERM, Term
from agentteam.storage import AsyncQuerier, rows

MESSAGES_AT_ONCE = 500
MESSAGE_BYTES_AT_ONCE = 600_000
INDEX_BYTES_AT_ONCE = 4_000_000
_ANY_LENGTH = 1 << 24
USUAL_BYTES = 16_000
"""Few blocks or parts of shelves are longer, and those take a second statement."""
MIN_SHARING_A_NUMBER = 32
"""From this many keys, what the database saves on planning pays for a statement of their own."""

Numbered = tuple[str, int]
"""A home's id, and the number of a block, a shelf or a part."""
Blob = tuple[str, int, bytes]
Blobs = AsyncIterator[Blob]
Fetch = Callable[[Sequence[Numbered], int], Awaitable[list[rows.SearchBlob]]]


async def read_messages(
    q: AsyncQuerier, keys: Sequence[MessageKey], known: Messages | None = None
) -> AsyncIterator[list[rows.ScopeMessage]]:
    """All of them, in order. Those that are `known` are not read again."""
    for rest in chunks(keys, MESSAGES_AT_ONCE):
        at_hand = {key: known[key] for key in rest if key in known} if known else {}
        if len(at_hand) == len(rest) and _are_short(at_hand.values()):
            yield list(at_hand.values())
            continue
        while rest:
            found = await load_prefix(q, rest, MESSAGE_BYTES_AT_ONCE, known=at_hand)
            yield found
            del rest[: len(found)]


def _are_short(messages: Iterable[rows.ScopeMessage]) -> bool:
    return sum([len(message.body or "") for message in messages]) <= MESSAGE_BYTES_AT_ONCE // 4


def read_heads(q: AsyncQuerier, home_ids: Sequence[str]) -> Blobs:
    """The number of each home's open block, and its ranges."""
    return _one_by_one(read_head_pages(q, home_ids))


def read_head_pages(q: AsyncQuerier, home_ids: Sequence[str]) -> AsyncIterator[list[Blob]]:
    return _read_pages(
        lambda some, longest: q.search_head_list(home_ids=[h for h, _ in some], longest=longest),
        [(home_id, 0) for home_id in home_ids],
        usual_bytes=USUAL_BYTES // 4,
    )


def read_blocks(q: AsyncQuerier, blocks: Sequence[Numbered], terms: Sequence[Term] = ()) -> Blobs:
    """Those that hold the first three of the terms."""
    first, second, third, *_ = *terms, ANY_TERM, ANY_TERM, ANY_TERM

    def fetch(some: Sequence[Numbered], longest: int) -> Awaitable[list[rows.SearchBlob]]:
        if home_ids := _homes_of_one_number(some):
            return q.search_block_list_number(
                home_ids=home_ids,
                number=some[0][1],
                first=first,
                second=second,
                third=third,
                longest=longest,
            )
        return q.search_block_list(
            places=some, first=first, second=second, third=third, longest=longest
        )

    return _one_by_one(_read_pages(fetch, blocks))


def read_shelves(
    q: AsyncQuerier, shelves: Sequence[Numbered], part: int, term: Term = ANY_TERM
) -> AsyncIterator[list[Blob]]:
    """One part of each, if it holds the term, a statement's worth at a time."""

    def fetch(some: Sequence[Numbered], longest: int) -> Awaitable[list[rows.SearchBlob]]:
        if home_ids := _homes_of_one_number(some):
            return q.search_shelf_list_number(
                home_ids=home_ids, number=some[0][1], part=part, term=term, longest=longest
            )
        return q.search_shelf_list(places=some, part=part, term=term, longest=longest)

    return _read_pages(fetch, shelves)


def read_parts(q: AsyncQuerier, home_id: str, shelf: int) -> Blobs:
    """Every part of one shelf."""
    pages = _read_pages(
        lambda some, longest: q.search_shelf_list_parts(
            home_id=home_id, shelf=shelf, parts=[part for _, part in some], longest=longest
        ),
        [(home_id, part) for part in range(PARTS)],
    )
    return _one_by_one(pages)


async def _one_by_one(pages: AsyncIterator[list[Blob]]) -> Blobs:
    async for page in pages:
        for blob in page:
            yield blob


async def _read_pages(
    fetch: Fetch, keys: Sequence[Numbered], usual_bytes: int = USUAL_BYTES
) -> AsyncIterator[list[Blob]]:
    """The short ones come with the sizes of the rest, which follow in groups. No page is empty."""
    groups: list[list[Numbered]] = []
    room = 0
    for some in _statements(keys, max(1, INDEX_BYTES_AT_ONCE // usual_bytes)):
        found = await fetch(some, INDEX_BYTES_AT_ONCE // len(some))
        for row in found:
            if row.content is None:
                if row.size > room:
                    groups.append([])
                    room = INDEX_BYTES_AT_ONCE
                groups[-1].append((row.home_id, row.number))
                room -= row.size
        if page := _contents(found):
            yield page
    for group in groups:
        if page := _contents(await fetch(group, _ANY_LENGTH)):
            yield page


def _statements(keys: Sequence[Numbered], size: int) -> list[list[Numbered]]:
    """Most channels are short, so many keys have the same low number. Those go together."""
    by_number: dict[int, list[Numbered]] = defaultdict(list)
    for key in keys:
        by_number[key[1]].append(key)
    shared = {n: same for n, same in by_number.items() if len(same) >= MIN_SHARING_A_NUMBER}
    mixed = [key for key in keys if key[1] not in shared]
    return [some for group in (*shared.values(), mixed) for some in chunks(group, size)]


def _homes_of_one_number(keys: Sequence[Numbered]) -> list[str]:
    """Empty if they are few, or the numbers differ."""
    home_ids, numbers = zip(*keys, strict=True)
    return list(home_ids) if len(keys) >= MIN_SHARING_A_NUMBER and len(set(numbers)) == 1 else []


def _contents(found: list[rows.SearchBlob]) -> list[Blob]:
    return [(row.home_id, row.number, row.content) for row in found if row.content is not None]
