"""What clients send over HTTP: bodies and query strings, with their limits."""

import re
import unicodedata
from typing import Annotated, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

from agentteam.errors import BadRequest, TooLarge
from agentteam.names import visible_text, without_strays
from agentteam.wire.models import (
    Action,
    FileId,
    MemberId,
    Notification,
    Role,
    ScopeId,
    UserId,
    Visibility,
    WorkspaceId,
)

MAX_BODY_CHARACTERS = 40_000
MAX_ACTIONS = 25
MAX_ACTORS = 100
MAX_FILES = 10
MAX_LIST = 1_000
MAX_PAGE = 200
MAX_SEQ = 2**53 - 1

Seq = Annotated[int, Meta(ge=0, le=MAX_SEQ)]
PageSize = Annotated[int, Meta(ge=1, le=MAX_PAGE)]
Cursor = Annotated[str, Meta(max_length=1_000)]
Name = Annotated[str, Meta(min_length=1, max_length=100, examples=["releases"])]
Topic = Annotated[str, Meta(max_length=500, examples=["What ships this week"])]
MemberIds = Annotated[list[MemberId], Meta(max_length=MAX_LIST)]
ClientId = Annotated[str, Meta(min_length=1, max_length=200, examples=["laptop"])]
ClientMessageId = Annotated[str, Meta(min_length=1, max_length=128, examples=["7c1e-0042"])]
ClientRequestId = Annotated[
    str,
    Meta(
        min_length=1,
        max_length=128,
        description="Makes a retry safe: a repeat is a 200 with what the first try created.",
        examples=["9f4b-0007"],
    ),
]
Lifetime = Annotated[int, Meta(ge=1, le=10 * 366 * 86_400, examples=[86_400])]
"""A token's, in seconds."""
# The length is checked by hand, since too long a body is a 413 and not a 400.
Body = Annotated[
    str, Meta(examples=["Shipped."], extra_json_schema={"maxLength": MAX_BODY_CHARACTERS})
]

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
MOST_COMPOSED = 4
"""The most code points that normalising joins into one."""


def one_line(text: str, field: str, longest: int) -> str:
    """Text as typed, without the spaces around it and with its accents in one spelling."""
    text = text.strip()
    if len(text) <= MOST_COMPOSED * longest:  # Normalising takes quadratic time.
        text = unicodedata.normalize("NFC", text)
    if len(text) > longest:
        raise BadRequest(f"`{field}` is longer than {longest} characters")
    if _CONTROL.search(text):
        raise BadRequest(f"`{field}` contains a line break or another control character")
    return text


def _visible_line(text: str, field: str, longest: int) -> str:
    text = one_line(without_strays(text), field, longest)
    if not visible_text(text):
        raise BadRequest(f"`{field}` is blank, or has only characters that cannot be seen")
    return text


def clean_name(name: str, field: str = "name") -> str:
    return _visible_line(name, field, 100)


def clean_topic(topic: str | None) -> str | None:
    return one_line(" ".join((topic or "").split()), "topic", 500) or None


def clean_reaction(reaction: str) -> str:
    """To take one back. It may be one that would be refused today."""
    if not (reaction := one_line(reaction, "reaction", 64)):
        raise BadRequest("`reaction` is blank")
    return reaction


def check_opaque(text: str | None, field: str) -> None:
    """A client's own identifier is kept exactly as given."""
    if text is not None and _CONTROL.search(text):
        raise BadRequest(f"`{field}` contains a control character")


class Request(Struct, rename="camel", forbid_unknown_fields=True, gc=False):
    pass


class Named(Request):
    name: Name

    def __post_init__(self) -> None:
        self.name = clean_name(self.name)


class CreateWorkspace(Named):
    client_request_id: ClientRequestId | None = None

    def __post_init__(self) -> None:
        Named.__post_init__(self)
        check_opaque(self.client_request_id, "clientRequestId")


class AddMember(Request):
    user_id: UserId
    role: Role = "member"


class ChangeMember(Request):
    role: Role


class CreateScope(Request):
    type: Literal["channel", "dm"]
    name: Name | None = None
    topic: Topic | None = None
    visibility: Annotated[
        Visibility | None, Meta(description="A channel is private unless this says otherwise.")
    ] = None
    member_ids: MemberIds = []
    client_request_id: ClientRequestId | None = None

    def __post_init__(self) -> None:
        check_opaque(self.client_request_id, "clientRequestId")
        self.topic = clean_topic(self.topic)
        if self.type == "channel":
            if self.name is None:
                raise BadRequest("a channel needs a `name`")
            self.name = clean_name(self.name)
        elif self.name is not None or self.topic is not None or self.visibility == "public":
            raise BadRequest("a DM is always private, and has no `name` or `topic`")


class ChangeScope(Request):
    name: Name | UnsetType = UNSET
    topic: Topic | UnsetType | None = UNSET
    visibility: Visibility | UnsetType = UNSET
    archived: bool | UnsetType = UNSET
    add_member_ids: MemberIds = []
    remove_member_ids: MemberIds = []
    notification: Notification | UnsetType = UNSET

    def __post_init__(self) -> None:
        if self.name is not UNSET:
            self.name = clean_name(self.name)
        if self.topic is not UNSET:
            self.topic = clean_topic(self.topic)
        if not set(self.add_member_ids).isdisjoint(self.remove_member_ids):
            raise BadRequest("a member is in both `addMemberIds` and `removeMemberIds`")


def check_text(text: str, field: str, *, may_be_blank: bool = True) -> None:
    if len(text) > MAX_BODY_CHARACTERS:
        raise TooLarge(f"`{field}` is longer than {MAX_BODY_CHARACTERS:,} characters")
    if not may_be_blank and (not text or text.isspace()):
        raise BadRequest(f"`{field}` is blank")
    if "\0" in text:
        raise BadRequest(f"`{field}` contains a NUL character")


class EditMessage(Request):
    body: Body

    def __post_init__(self) -> None:
        check_text(self.body, "body", may_be_blank=False)


class SendMessage(Request):
    body: Annotated[Body, Meta(description="It may be blank only with `streaming` or files.")] = ""
    client_message_id: ClientMessageId | None = None
    streaming: Annotated[bool, Meta(description="More text will be appended.")] = False
    actions: Annotated[tuple[Action, ...], Meta(max_length=MAX_ACTIONS)] = ()
    actor_ids: Annotated[
        Annotated[tuple[MemberId, ...], Meta(min_length=1, max_length=MAX_ACTORS)] | None,
        Meta(description="Who may choose an action. By default, any person who may write here."),
    ] = None
    file_ids: Annotated[tuple[FileId, ...], Meta(max_length=MAX_FILES)] = ()

    def __post_init__(self) -> None:
        check_text(self.body, "body", may_be_blank=self.streaming or bool(self.file_ids))
        if self.file_ids and len(set(self.file_ids)) < len(self.file_ids):
            raise BadRequest("`fileIds` names a file twice")
        check_opaque(self.client_message_id, "clientMessageId")
        if self.actions or self.actor_ids:
            self._check_actions()

    def _check_actions(self) -> None:
        if not self.actions:
            raise BadRequest("`actorIds` needs `actions`")
        if len({action.action_id for action in self.actions}) < len(self.actions):
            raise BadRequest("two `actions` have the same `actionId`")
        for action in self.actions:
            check_opaque(action.action_id, "actionId")
            action.label = _visible_line(action.label, "label", 100)


class React(Request):
    reaction: Annotated[str, Meta(min_length=1, max_length=64, examples=["👍🏽"])]

    def __post_init__(self) -> None:
        self.reaction = _visible_line(self.reaction, "reaction", 64)
        if self.reaction in (".", ".."):
            raise BadRequest("`reaction` cannot be `.` or `..`: no URL could name it to remove it")


class ChangeConversation(Request):
    pinned: bool | UnsetType = UNSET
    archived: bool | UnsetType = UNSET


class ReadTarget(Request):
    scope_id: ScopeId
    seq: Seq
    activity_seq: Seq | None = None


class MarkRead(Request):
    targets: Annotated[list[ReadTarget], Meta(max_length=MAX_LIST)]


class FromClient(Request):
    client_id: ClientId

    def __post_init__(self) -> None:
        check_opaque(self.client_id, "clientId")


class CreateSyncCursor(FromClient):
    workspace_id: WorkspaceId


class PageQuery(Request):
    cursor: Cursor | None = None
    limit: PageSize = 50


class WorkspacesQuery(PageQuery):
    include_unread: bool = True


class ScopesQuery(PageQuery):
    filter: Annotated[
        Literal["joined", "public", "all", "archived"],
        Meta(description="`all` is joined and public; only `archived` lists archived scopes."),
    ] = "joined"


class ConversationsQuery(PageQuery):
    kind: Literal["all", "channel", "dm", "thread"] = "all"
    archived: Annotated[bool, Meta(description="List those that the caller archived.")] = False


class HistoryQuery(Request, rename={"before_seq": "beforeSeq", "after_seq": "afterSeq"}):
    before_seq: Annotated[Seq | None, Meta(description="Also spelled `before_seq`.")] = None
    after_seq: Annotated[Seq | None, Meta(description="Also spelled `after_seq`.")] = None
    limit: PageSize = 50

    def __post_init__(self) -> None:
        if self.before_seq is not None and self.after_seq is not None:
            raise BadRequest("give `beforeSeq` or `afterSeq`, not both")


class SnapshotQuery(Request):
    client_id: ClientId | None = None
    limit_scopes: PageSize = 50
    limit_messages: Annotated[int, Meta(ge=0, le=MAX_PAGE)] = 30
    advance_stream_cursor: bool = False
    source: Literal["web", "desktop", "miniapp"] | None = None

    def __post_init__(self) -> None:
        check_opaque(self.client_id, "clientId")


class StreamQuery(FromClient):
    cursor: Cursor | None = None
    batch: bool = False


class SyncQuery(Request):
    cursor: Cursor
    limit: Annotated[int, Meta(ge=1, le=MAX_LIST)] = 100
