"""How long messages are kept."""

from typing import Annotated

from msgspec import Meta

from agentteam.wire.models import Message, Model, ScopeId
from agentteam.wire.requests import MAX_SEQ, Cursor, PageSize, Request, Seq
from agentteam.wire.responses import NextCursor

MAX_DAYS = 36_500

Days = Annotated[int, Meta(ge=1, le=MAX_DAYS, examples=[90])]


class SetRetention(Request):
    days: Annotated[
        Days | None,
        Meta(
            description="Null: a workspace keeps everything, and a channel follows its workspace."
        ),
    ]


class Retention(Model):
    days: Annotated[int | None, Meta(description="The workspace's or the channel's own setting.")]
    effective_days: Annotated[
        int | None, Meta(description="After how many days messages go here. Null: never.")
    ]


class RetentionPreviewQuery(Request):
    days: Annotated[Days | None, Meta(description="Absent: as if the setting were removed.")] = None
    scope_id: Annotated[ScopeId | None, Meta(description="Absent: the workspace's setting.")] = None
    cursor: Cursor | None = None


class RetentionPreview(Model):
    """Add up the pages."""

    messages: Annotated[int, Meta(description="With replies, and those marked as deleted.")]
    next_cursor: NextCursor


class KeptThreadsQuery(Request):
    before_seq: Seq = MAX_SEQ
    limit: PageSize = 50


class KeptThreads(Model):
    messages: Annotated[list[Message], Meta(description="The threads' roots, newest first.")]
    next_before_seq: Annotated[int | None, Meta(description="Null on the last page.")]
