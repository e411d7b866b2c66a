"""What a search asks and answers."""

from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from typing import Annotated, Literal

from msgspec import Meta, field

from agentteam.errors import BadRequest
from agentteam.wire.models import MemberId, Message, MessageId, Model, ScopeId
from agentteam.wire.requests import Cursor, PageSize, Request

MAX_QUERY_CHARACTERS = 500

Moment = Annotated[
    str,
    Meta(
        max_length=40,
        description="An ISO 8601 date or time, in UTC unless it has an offset. Inclusive.",
        examples=["2027-01-31"],
    ),
]


def _milliseconds(text: str, name: str, time_of_day: time) -> int:
    text = text.strip().upper()
    with suppress(ValueError):
        text = datetime.combine(date.fromisoformat(text), time_of_day).isoformat()
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise BadRequest(
            f"`{name}` must be a date such as 2027-01-31 or a time such as 2027-01-31T09:30:00Z; "
            "in a URL, an offset's + is written %2B"
        ) from None
    since_1970 = moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.fromtimestamp(0, UTC)
    return since_1970 // timedelta(milliseconds=1)


class SearchQuery(Request):
    q: Annotated[
        str,
        Meta(
            max_length=MAX_QUERY_CHARACTERS,
            description='Words and "quoted phrases", all of which must occur.',
            examples=["release notes"],
        ),
    ]
    mode: Literal["text", "semantic"] = "text"
    scope_id: Annotated[
        ScopeId | None, Meta(description="One thread, or a channel or DM with its threads.")
    ] = None
    author_member_id: MemberId | None = None
    from_: Moment | None = field(default=None, name="from")
    to: Moment | None = None
    cursor: Cursor | None = None
    limit: PageSize = 20

    def __post_init__(self) -> None:
        if not self.q.strip():
            raise BadRequest("`q` is blank")
        first, last = self.period()
        if first > last:
            raise BadRequest("`from` is later than `to`")

    def period(self) -> tuple[int, int]:
        """The first and the last millisecond to search."""
        return (
            _milliseconds(self.from_ or date.min.isoformat(), "from", time.min),
            _milliseconds(self.to or date.max.isoformat(), "to", time.max),
        )


class SearchResult(Model):
    message_id: MessageId
    scope_id: ScopeId
    seq: int
    message: Message


class SearchPage(Model):
    """A page may be short, or empty, and still have a `nextCursor`."""

    results: list[SearchResult]
    next_cursor: str | None
