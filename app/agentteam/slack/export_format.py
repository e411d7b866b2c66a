"""The layout of a Slack export, as `import` reads it and `export` writes it.

    users.json                            [User]
    channels.json, groups.json            [Channel]: public, private
    dms.json, mpims.json                  [Channel]: two people, more
    NAME/2024-01-31.json                  [Message]; a DM's folder is its id
    __uploads/FILE_ID/NAME                a file's bytes
    NAME/attachments/FILE_ID-NAME         the same, where viewers look and `export` writes
    __avatars/USER_ID.webp                a picture
    agentteam.json                        Manifest

A key named `agentteam` holds what Slack's format cannot. Other tools ignore it, and on import it
wins over the fields beside it. Exports of any age may lack a field, or have it as null.
"""

from typing import Any, Literal

from msgspec import Struct

from agentteam.wire.models import Action, MessageState

USERS = "users.json"
USER_LISTS = (USERS, "org_users.json")
"""An Enterprise Grid organisation's export has the second."""
CHANNELS, GROUPS, DMS, MPIMS = "channels.json", "groups.json", "dms.json", "mpims.json"
UPLOADS, ATTACHMENTS, AVATARS = "__uploads", "attachments", "__avatars"
MANIFEST = "agentteam.json"

Timestamp = str | float
"""Seconds since 1970 with six decimals. As `ts` it is also a message's id within its channel, and
gives the order: to keep messages of one millisecond in order, count in the last three digits."""


class Record(Struct, omit_defaults=True, kw_only=True, gc=False):
    pass


class Manifest(Record):
    name: str | None = None
    """The workspace's."""
    default_channels: list[str] | None = None
    """Channel ids."""


class Profile(Record):
    real_name: str | None = None
    display_name: str | None = None
    email: str | None = None
    title: str | None = None
    bot_id: str | None = None
    image_original: str | None = None


class ExactUser(Record):
    member_id: str | None = None
    """How `ExactMessage.body` mentions them."""
    kind: Literal["human", "agent", "service"] | None = None
    removed: bool | None = None
    """False for one who is `deleted` only because their account is deactivated."""


class User(Record):
    id: str
    name: str | None = None
    real_name: str | None = None
    deleted: bool | None = None
    is_bot: bool | None = None
    is_admin: bool | None = None
    is_owner: bool | None = None
    is_restricted: bool | None = None
    """A guest."""
    is_ultra_restricted: bool | None = None
    is_stranger: bool | None = None
    """Of another organisation, in a shared channel."""
    profile: Profile | None = None
    agentteam: ExactUser | None = None


class Topic(Record):
    value: str | None = None
    creator: str | None = None
    last_set: float | None = None


class ExactChannel(Record):
    """If present, both fields count, even as null."""

    name: str | None = None
    topic: str | None = None


class Channel(Record):
    id: str
    name: str | None = None
    """Also its folder's."""
    created: float | None = None
    creator: str | None = None
    is_archived: bool | None = None
    is_general: bool | None = None
    is_private: bool | None = None
    is_im: bool | None = None
    is_mpim: bool | None = None
    user: str | None = None
    """The other person of a DM, where a tool has left out `members`."""
    members: list[str] | None = None
    topic: Topic | None = None
    purpose: Topic | None = None
    agentteam: ExactChannel | None = None


class Edited(Record):
    user: str | None = None
    ts: Timestamp | None = None


class Reaction(Record):
    name: str
    """A shortcode without its colons."""
    users: list[str] | None = None
    count: int | None = None
    agentteam: str | None = None
    """As it was typed."""


class File(Record):
    id: str | None = None
    name: str | None = None
    title: str | None = None
    mimetype: str | None = None
    filetype: str | None = None
    size: int | None = None
    mode: str | None = None
    """`tombstone` and `hidden_by_limit` have neither bytes nor an address."""
    permalink: str | None = None
    url_private: str | None = None
    """Here and in the next, some tools put the path within the export."""
    url_private_download: str | None = None
    thumb_360: str | None = None
    agentteam: str | None = None
    """Its name, where `name` had to change to suit a file system."""


class Reply(Record):
    user: str | None = None
    ts: Timestamp | None = None


class Comment(Record):
    user: str | None = None
    comment: str | None = None


class BotProfile(Record):
    name: str | None = None


class ExactDecision(Record):
    action_id: str
    user: str
    ts: Timestamp


class ExactMessage(Record):
    body: str | None = None
    """The Markdown as stored. It mentions people by their `ExactUser.member_id`."""
    created_at: int | None = None
    """In milliseconds, where `ts` had to differ to keep the order."""
    state: MessageState = "complete"
    actions: tuple[Action, ...] = ()
    actors: tuple[str, ...] = ()
    """User ids."""
    decision: ExactDecision | None = None


class Message(Record):
    """A deleted one that still has a thread has the subtype `tombstone`."""

    type: str | None = None
    subtype: str | None = None
    ts: Timestamp | None = None
    user: str | None = None
    text: str | None = None
    thread_ts: Timestamp | None = None
    """The root's `ts`, on a root too."""
    parent_user_id: str | None = None
    reply_count: int | None = None
    replies: list[Reply] | None = None
    edited: Edited | None = None
    reactions: list[Reaction] | None = None
    files: list[File] | None = None
    agentteam: ExactMessage | None = None

    blocks: Any = None
    attachments: Any = None
    mrkdwn: Any = None
    bot_id: str | None = None
    username: str | None = None
    bot_profile: BotProfile | None = None
    user_profile: Profile | None = None
    file: File | None = None
    """Before 2018, in place of `files`."""
    comment: Comment | None = None
    message: "Message | None" = None
    """For `message_changed` and `message_replied`: the message as it became."""
    original: "Message | None" = None
    """For `message_changed` and `message_deleted` in a compliance export: as it was."""
    original_ts: Timestamp | None = None
    """In place of `original`, in some compliance exports."""
    deleted_ts: Timestamp | None = None
