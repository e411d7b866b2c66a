"""A person's export of what they wrote."""

from datetime import datetime
from typing import Annotated

from msgspec import Meta

from agentteam.wire.models import File, MessageId, MessageState, Model, ScopeId
from agentteam.wire.responses import NextCursor


class Export(Model):
    export_id: Annotated[str, Meta(examples=["exp_52c9e07a4b1d83f6a2e4"])]
    expires_at: datetime


class OwnMessage(Model):
    """It has nothing that others added, since its author may no longer be where it is."""

    message_id: MessageId
    scope_id: ScopeId
    seq: int
    parent_scope_id: Annotated[ScopeId | None, Meta(description="For a reply: its channel or DM.")]
    parent_message_id: MessageId | None
    channel_name: Annotated[
        str | None, Meta(description="Null for a DM, and for a channel that the caller cannot see.")
    ]
    body: str
    created_at: datetime
    edited_at: datetime | None
    state: MessageState
    files: tuple[File, ...]


class OwnMessagePage(Model):
    messages: list[OwnMessage]
    next_cursor: NextCursor
