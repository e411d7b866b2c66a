"""What a search asks and answers."""

from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import Annotated, Literal
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from msgspec import UNSET, Meta, UnsetType, field

from agentteam.errors import BadRequest
from agentteam.wire.models import MemberId, Message, MessageId, Model, ScopeId
from agentteam.wire.requests import Cursor, PageSize, Request

MAX_QUERY_CHARACTERS = 500

Moment = Annotated[
    str,
    Meta(
        max_length=40,
        description="An ISO 8601 date or time, in `timeZone` unless it has an offset. Inclusive.",
        examples=["2027-01-31"],
    ),
]


def milliseconds(moment: datetime, zone: tzinfo) -> int:
    since_1970 = moment.replace(tzinfo=moment.tzinfo or zone) - datetime.fromtimestamp(0, UTC)
    return since_1970 // timedelta(milliseconds=1)


def _read_moment(text: str, name: str, time_of_day: time) -> datetime:
    text = text.strip().upper()
    with suppress(ValueError):
        text = datetime.combine(date.fromisoformat(text), time_of_day).isoformat()
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        raise BadRequest(
            f"`{name}` must be a date such as 2027-01-31 or a time such as 2027-01-31T09:30:00Z; "
            "in a URL, an offset's + is written %2B"
        ) from None


class SearchQuery(Request):
    q: Annotated[
        str,
        Meta(
            # Checked by hand, for an error that the person who typed can read.
            extra_json_schema={"maxLength": MAX_QUERY_CHARACTERS},
            description='Words, prefixes* and "quoted phrases", all of which must occur; @name for '
            "mentions; from:, in:, before:, after:, has:file and has:link; -word to leave out.",
            examples=["release notes"],
        ),
    ]
    mode: Literal["text", "semantic", "hybrid"] = "text"
    scope_id: Annotated[
        ScopeId | None, Meta(description="One thread, or a channel or DM with its threads.")
    ] = None
    author_member_id: MemberId | None = None
    from_: Moment | None = field(default=None, name="from")
    to: Moment | None = None
    time_zone: Annotated[
        str, Meta(max_length=64, description="Where the dates are.", examples=["Europe/Paris"])
    ] = "UTC"
    cursor: Cursor | None = None
    limit: PageSize = 20

    def __post_init__(self) -> None:
        if not self.q.strip():
            raise BadRequest("The search is blank. Type a word to look for.")
        if len(self.q) > MAX_QUERY_CHARACTERS:
            raise BadRequest(
                f"A search can have up to {MAX_QUERY_CHARACTERS} characters, and this one has "
                f"{len(self.q):,}. Keep the words that matter most."
            )
        first, last = self.period()
        if first > last:
            raise BadRequest("`from` is later than `to`")

    def period(self) -> tuple[int, int]:
        """The first and the last millisecond to search."""
        first = _read_moment(self.from_ or date.min.isoformat(), "from", time.min)
        last = _read_moment(self.to or date.max.isoformat(), "to", time.max)
        return milliseconds(first, self.zone()), milliseconds(last, self.zone())

    def zone(self) -> tzinfo:
        try:
            return ZoneInfo(self.time_zone.strip())
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise BadRequest("`timeZone` must be a name such as Europe/Paris or UTC") from None


class TextRange(Model):
    """From `start` up to but not including `end`, counted in Unicode code points."""

    start: int
    end: int


class Excerpt(Model):
    """Up to about 260 characters of the body or of a file's name, with … where it is cut."""

    text: str
    ranges: list[TextRange]
    """What matched in `text`, in order and without overlaps."""


class SearchResult(Model):
    message_id: MessageId
    scope_id: ScopeId
    seq: int
    message: Message
    excerpt: Annotated[Excerpt | UnsetType, Meta(description="Absent before version 0.2.")] = UNSET


class SearchPage(Model):
    """A page may be short, or empty, and still have a `nextCursor`."""

    results: list[SearchResult]
    next_cursor: str | None
    partial: bool = False
    """Whether the ranking by meaning has left out messages that the caller may see."""
    notice: str | None = None
    """If it is partial: why, in sentences for the caller."""
