"""Passwords, sessions, one-time links and single sign-on."""

import re
from datetime import datetime
from typing import Annotated

from msgspec import Meta

from agentteam.errors import BadRequest
from agentteam.names import login_key, without_strays
from agentteam.wire.models import Model, UserId
from agentteam.wire.requests import Name, Request, clean_name, one_line

MIN_PASSWORD, MAX_PASSWORD, MAX_LOGIN = 8, 256, 254

Code = Annotated[str, Meta(max_length=1_000, description="The code, or the whole link.")]
Login = Annotated[
    str,
    Meta(
        max_length=1_000,
        description="Case, spaces and Unicode forms do not matter.",
        examples=["ada@example.com"],
    ),
]
Password = Annotated[str, Meta(max_length=MAX_PASSWORD)]
NewPassword = Annotated[str, Meta(min_length=MIN_PASSWORD, max_length=MAX_PASSWORD)]
DeviceKey = Annotated[
    str,
    Meta(
        max_length=200,
        description="Send it with the next password from this device, which others' wrong "
        "guesses then cannot hold up. It is no credential, and ends with the password.",
    ),
]
Flow = Annotated[
    str,
    Meta(
        max_length=200, description="A secret that ties the sign-in to the browser that began it."
    ),
]

_CODE = re.compile(r"at[a-z]_[0-9a-f]+")


def clean_code(pasted: str) -> str:
    """The code in whatever was pasted: a link, perhaps wrapped or in quotes. Empty if none."""
    codes: list[str] = _CODE.findall("".join(without_strays(pasted).lower().split()))
    return codes[-1] if codes else ""


def clean_login(login: str) -> str:
    login = one_line(" ".join(without_strays(login).split()), "login", MAX_LOGIN)
    if not login_key(login):
        raise BadRequest("`login` is blank, or has only characters that cannot be seen")
    return login


class SignIn(Request):
    """Either `login` and `password`, or `code`."""

    login: Login | None = None
    password: Password | None = None
    device_key: DeviceKey | None = None
    code: Code | None = None

    def __post_init__(self) -> None:
        given = (self.login is not None, self.password is not None, self.code is not None)
        if given not in ((True, True, False), (False, False, True)):
            raise BadRequest("send `login` and `password`, or else `code`")


class SetPassword(Request):
    password: NewPassword
    login: Annotated[Login | None, Meta(description="Needed the first time.")] = None
    current_password: Annotated[
        Password | None, Meta(description="Needed if there is one, except from the operator.")
    ] = None

    def __post_init__(self) -> None:
        if self.login is not None:
            self.login = clean_login(self.login)


class SetUp(Request):
    code: Code
    name: Name
    login: Login
    password: NewPassword
    workspace_name: Name

    def __post_init__(self) -> None:
        self.name, self.login = clean_name(self.name), clean_login(self.login)
        self.workspace_name = clean_name(self.workspace_name, "workspaceName")


class FinishSso(Request):
    """`code` and `state` are what the provider added to the address."""

    flow: Flow
    code: Annotated[str, Meta(max_length=10_000)]
    state: Annotated[str, Meta(max_length=200)]


class SignedIn(Model):
    user_id: UserId
    token_id: str
    token: Annotated[str, Meta(description="The session's. Shown once: only its hash is stored.")]
    expires_at: datetime
    device_key: DeviceKey | None = None


class Session(Model):
    token_id: str
    device: Annotated[str | None, Meta(description="From the `User-Agent` that signed in.")]
    created_at: datetime
    expires_at: datetime | None
    current: bool


class Sessions(Model):
    sessions: Annotated[list[Session], Meta(description="Newest first.")]


class SignInLink(Model):
    code: str
    url: str
    expires_at: datetime


class PasswordState(Model):
    login: str | None
    has_password: bool


class SignInMethods(Model):
    password: bool
    sso: bool


class StartedSso(Model):
    url: Annotated[str, Meta(description="The provider's page, to send the browser to.")]
    flow: Flow
