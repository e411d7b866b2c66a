"""Invitations and default channels."""

from datetime import datetime
from typing import Annotated

from msgspec import Meta, field

from agentteam.errors import BadRequest
from agentteam.wire.models import MemberId, Model, Role, ScopeId, UserId, WorkspaceId
from agentteam.wire.requests import ClientRequestId, Name, Request, check_opaque, clean_name
from agentteam.wire.responses import NextCursor
from agentteam.wire.sign_in import Code, DeviceKey, Login, NewPassword, clean_login

MAX_CHANNELS = 20
DAY_SECONDS = 86_400

ScopeIds = Annotated[list[ScopeId], Meta(max_length=MAX_CHANNELS)]


class CreateInvitation(Request):
    role: Role = "member"
    scope_ids: ScopeIds = field(default_factory=list)
    max_uses: Annotated[int, Meta(ge=1, le=1_000_000, description="Else no limit.")] | None = None
    expires_in_seconds: Annotated[int, Meta(ge=1, le=365 * DAY_SECONDS)] = 7 * DAY_SECONDS
    client_request_id: ClientRequestId | None = None
    member_id: Annotated[
        MemberId | None,
        Meta(description="An imported person. The one who accepts becomes them, in their role."),
    ] = None

    def __post_init__(self) -> None:
        if self.member_id and (self.scope_ids or (self.max_uses or 1) > 1 or self.role != "member"):
            raise BadRequest("with `memberId`, leave out `role`, `scopeIds` and `maxUses`")
        check_opaque(self.client_request_id, "clientRequestId")
        self.scope_ids = sorted(set(self.scope_ids))


class InvitationCode(Request):
    code: Code


class AcceptInvitation(InvitationCode):
    """Only `code` with a user's token; all four without one, which makes an account."""

    name: Name | None = None
    login: Login | None = None
    password: NewPassword | None = None

    def __post_init__(self) -> None:
        if len({given is None for given in (self.name, self.login, self.password)}) > 1:
            raise BadRequest("a new account needs `name`, `login` and `password`")
        if self.name is not None and self.login is not None:
            self.name, self.login = clean_name(self.name), clean_login(self.login)


class SetDefaultChannels(Request):
    scope_ids: ScopeIds

    def __post_init__(self) -> None:
        self.scope_ids = sorted(set(self.scope_ids))


class DefaultChannels(Model):
    scope_ids: list[ScopeId]


class Invitation(Model):
    invitation_id: str
    role: Role
    scope_ids: list[ScopeId]
    max_uses: int | None
    uses: int
    created_by: MemberId
    created_at: datetime
    expires_at: datetime
    member_id: Annotated[MemberId | None, Meta(description="The imported person it is for.")] = None


class CreatedInvitation(Invitation, kw_only=True):
    code: Annotated[str, Meta(description="Not listed later: only its hash is stored.")]
    url: str


class InvitationPage(Model):
    invitations: list[Invitation]
    next_cursor: NextCursor


class InvitationPreview(Model):
    workspace_name: str
    invited_by: Annotated[str, Meta(description="A name.")]
    role: Role
    expires_at: datetime
    member_name: Annotated[str | None, Meta(description="The imported person it is for.")] = None


class ImportedPerson(Model):
    """A member whom nobody has claimed yet."""

    member_id: MemberId
    name: str
    email: str | None
    role: Role


class ImportedPersonPage(Model):
    people: list[ImportedPerson]
    next_cursor: NextCursor


class Joined(Model, omit_defaults=True):
    """A new account also gets a session."""

    user_id: UserId
    workspace_id: WorkspaceId
    member_id: MemberId
    token: str | None = None
    device_key: DeviceKey | None = None
