"""Getting a token, and looking after sessions and passwords."""

from agentteam_client.models import (
    InvitationPreview,
    Joined,
    PasswordState,
    Session,
    Sessions,
    SignedIn,
    SignInLink,
    SignInMethods,
    StartedSso,
)
from agentteam_client.transport import Transport, given, path_of

API = "/api/v1"


class SigningIn:
    """The calls that return a token need none. Wherever a code goes, its whole link will do."""

    transport: Transport

    async def sign_in_methods(self) -> SignInMethods:
        return await self.transport.call(SignInMethods, "GET", API + "/sign-in-methods")

    async def set_up(
        self, code: str, *, name: str, login: str, password: str, workspace_name: str
    ) -> Joined:
        """Makes a new server's first account and workspace."""
        body = given(
            code=code, name=name, login=login, password=password, workspaceName=workspace_name
        )
        return await self.transport.call(Joined, "POST", API + "/set-up", body, repeatable=False)

    async def sign_in(self, login: str, password: str, device_key: str | None = None) -> SignedIn:
        body = given(login=login, password=password, deviceKey=device_key)
        return await self.transport.call(SignedIn, "POST", API + "/sessions", body)

    async def sign_in_with_code(self, code: str) -> SignedIn:
        path = API + "/sessions"
        return await self.transport.call(SignedIn, "POST", path, {"code": code}, repeatable=False)

    async def start_sso(self) -> StartedSso:
        return await self.transport.call(StartedSso, "POST", API + "/sso/start")

    async def finish_sso(self, flow: str, code: str, state: str) -> SignedIn:
        path, body = API + "/sso/finish", given(flow=flow, code=code, state=state)
        return await self.transport.call(SignedIn, "POST", path, body, repeatable=False)

    async def preview_invitation(self, code: str) -> InvitationPreview:
        path = API + "/invitations/preview"
        return await self.transport.call(InvitationPreview, "POST", path, {"code": code})

    async def accept_invitation(
        self,
        code: str,
        *,
        name: str | None = None,
        login: str | None = None,
        password: str | None = None,
    ) -> Joined:
        """As this client's user or, on a client without a token, with a new account."""
        path = API + "/invitations/accept"
        body = given(code=code, name=name, login=login, password=password)
        return await self.transport.call(Joined, "POST", path, body, repeatable=False)

    async def sign_out(self) -> None:
        """Revokes this client's token."""
        await self.transport.call(object, "DELETE", API + "/sessions/current", repeatable=False)

    async def sessions(self, user_id: str) -> list[Session]:
        path = API + path_of("users", user_id, "sessions")
        return (await self.transport.call(Sessions, "GET", path)).sessions

    async def revoke_sessions(self, user_id: str) -> None:
        """All but this client's own."""
        await self.transport.call(object, "DELETE", API + path_of("users", user_id, "sessions"))

    async def create_sign_in_link(self, user_id: str) -> SignInLink:
        path = API + path_of("users", user_id, "sign-in-links")
        return await self.transport.call(SignInLink, "POST", path)

    async def password_state(self, user_id: str) -> PasswordState:
        path = API + path_of("users", user_id, "password")
        return await self.transport.call(PasswordState, "GET", path)

    async def set_password(
        self, user_id: str, password: str, *, login: str | None = None, current: str | None = None
    ) -> PasswordState:
        path = API + path_of("users", user_id, "password")
        body = given(password=password, login=login, currentPassword=current)
        return await self.transport.call(PasswordState, "POST", path, body, repeatable=False)

    async def clear_password(self, user_id: str) -> PasswordState:
        """For the operator."""
        path = API + path_of("users", user_id, "password")
        return await self.transport.call(PasswordState, "DELETE", path)
