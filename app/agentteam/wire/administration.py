"""Users, their tokens and the audit log: the calls and their answers."""

from datetime import datetime
from typing import Annotated, Any, ClassVar

from msgspec import UNSET, Meta, UnsetType

from agentteam.errors import BadRequest
from agentteam.names import without_strays
from agentteam.wire.models import MemberId, Model, PictureId, TokenKind, UserId, WorkspaceId
from agentteam.wire.requests import Lifetime, Name, Request, clean_name, one_line
from agentteam.wire.responses import NextCursor

MAX_PICTURE_BYTES = 10 * 2**20

Title = Annotated[str, Meta(max_length=100, examples=["Support, Lisbon"])]


class ChangeUser(Request):
    name: Name | UnsetType = UNSET
    title: Title | UnsetType | None = UNSET
    active: Annotated[bool, Meta(description="For the operator.")] | UnsetType = UNSET
    may_create_workspaces: Annotated[bool, Meta(description="For the operator.")] | UnsetType = (
        UNSET
    )

    def __post_init__(self) -> None:
        if self.name is not UNSET:
            self.name = clean_name(self.name)
        if self.title is not UNSET:
            self.title = one_line(without_strays(self.title or ""), "title", 100) or None


class CreateToken(Request):
    may_be_absent: ClassVar[bool] = True

    name: Name | None = None
    expires_in_seconds: Lifetime | None = None
    read_only: bool = False
    borrowed: Annotated[
        bool, Meta(description="The operator keeps it, to act as the user. Its use is audited.")
    ] = False

    def __post_init__(self) -> None:
        if self.name is not None:
            self.name = clean_name(self.name)


class LookUpToken(Request):
    token: Annotated[str, Meta(max_length=200, description="A token, or its id.")]

    def __post_init__(self) -> None:
        self.token = without_strays(self.token).strip()
        if not self.token:
            raise BadRequest("`token` is blank")


class AppointOwner(Request):
    user_id: UserId


class User(Model):
    user_id: UserId
    name: Annotated[str, Meta(examples=["Ana"])]
    title: Title | None
    picture_id: PictureId | None
    active: bool
    may_create_workspaces: Annotated[
        bool, Meta(description="True for everyone, unless the operator has limited it.")
    ]
    created_at: datetime


class UserPage(Model):
    users: list[User]
    next_cursor: NextCursor


class Creation(Model):
    """Something that goes on working without the person who created it."""

    id: str
    kind: Annotated[
        str,
        Meta(
            examples=[
                "workspace",
                "machine",
                "agent",
                "service_account",
                "webhook",
                "endpoint",
                "invitation",
            ]
        ),
    ]
    name: str | None
    workspace_id: WorkspaceId
    created_by: Annotated[
        MemberId | None, Meta(description="The person, or an agent or service account of theirs.")
    ]
    created_at: datetime


class CreationPage(Model):
    creations: list[Creation]
    next_cursor: NextCursor


class ChangedUser(User):
    created: Annotated[
        CreationPage | None,
        Meta(description="With `active: false`, the first page of what the user created."),
    ]


class TokenSummary(Model):
    token_id: str
    created_at: datetime
    kind: TokenKind = "api"
    name: str | None = None
    read_only: bool = False
    expires_at: datetime | None = None


class TokenPage(Model):
    tokens: list[TokenSummary]
    next_cursor: NextCursor


class TokenOwner(Model):
    token: TokenSummary
    owner_id: Annotated[str, Meta(description="A user, a machine, an agent or a service account.")]
    owner_name: str
    workspace_id: Annotated[WorkspaceId | None, Meta(description="Null for a user.")]
    works: Annotated[bool, Meta(description="False once it has expired, or its owner has gone.")]


class AuditEntry(Model):
    entry_id: str
    created_at: datetime
    action: Annotated[str, Meta(examples=["member.role_changed"])]
    workspace_id: Annotated[WorkspaceId | None, Meta(description="Null in the log of accounts.")]
    actor_id: Annotated[str, Meta(description="A member, a user, or `operator`.")]
    actor_user_id: UserId | None
    by_operator: Annotated[bool, Meta(description="Also true if the operator acted as the actor.")]
    token_id: Annotated[str | None, Meta(description="The token that the actor called with.")]
    subject_id: Annotated[str, Meta(description="What it was done to.")]
    user_id: Annotated[UserId | None, Meta(description="The person it was done to, if any.")]
    details: dict[str, Any]


class AuditPage(Model):
    entries: list[AuditEntry]
    names: Annotated[
        dict[str, str], Meta(description="By id, what the page's users and members are called now.")
    ]
    next_cursor: NextCursor
