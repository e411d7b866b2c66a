"""OpenID Connect's code flow with PKCE, through Authlib.

The server keeps nothing between the two steps, so any server can finish what another began. The
browser keeps a random `flow`, from which the state, the nonce and the PKCE verifier all derive. A
code that leaks is worth nothing without it.
"""

import asyncio
import hmac
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from time import monotonic
from typing import Any

import structlog

from agentteam.errors import Unauthenticated, Unavailable
from agentteam.settings import Settings
from agentteam.tls import client_context
from agentteam.wire.sign_in import FinishSso, StartedSso

CALL_SECONDS = 10
METADATA_SECONDS = 300
"""How long the provider's addresses and keys are kept."""

log = structlog.get_logger()


def _derived(flow: str, purpose: str) -> str:
    return hmac.digest(flow.encode(), purpose.encode(), "sha256").hex()


class OpenIdClient:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._redirect_uri = f"{settings.public_url}/"
        self._client: Any = None
        self._made_at = 0.0

    def _make_client(self) -> Any:
        from authlib.integrations.starlette_client import OAuth

        settings = self._settings
        assert settings.oidc_issuer is not None
        discovery = settings.oidc_issuer.rstrip("/") + "/.well-known/openid-configuration"
        return OAuth().register(
            "provider",
            client_id=settings.oidc_client_id,
            client_secret=settings.oidc_client_secret,
            server_metadata_url=discovery,
            client_kwargs={
                "scope": "openid profile email",
                "code_challenge_method": "S256",
                "verify": client_context(),
                "timeout": CALL_SECONDS,
            },
        )

    @asynccontextmanager
    async def _calling(self) -> AsyncIterator[Any]:
        if self._client is None or monotonic() - self._made_at > METADATA_SECONDS:
            # Importing Authlib and loading certificates would hold up the event loop.
            self._client = await asyncio.to_thread(self._make_client)
            self._made_at = monotonic()
        from authlib.integrations.base_client import MismatchingIssuerError, OAuthError

        try:
            async with asyncio.timeout(2 * CALL_SECONDS):
                yield self._client
        except Exception as error:  # Whatever answers at that address may send anything.
            cause = f"{type(error).__name__}: {error}"[:300]
            log.warning("sso_failed", cause=cause)
            if isinstance(error, OAuthError) and not isinstance(error, MismatchingIssuerError):
                refusal = f"single sign-on failed ({str(error.error)[:50]!a}); start again"
                raise Unauthenticated(refusal, "sso_failed") from None
            away = "the identity provider cannot be used; the server's log has the cause"
            raise Unavailable(away, "provider_away") from None

    async def start(self) -> StartedSso:
        flow = secrets.token_hex(32)
        async with self._calling() as client:
            request = await client.create_authorization_url(
                self._redirect_uri,
                state=_derived(flow, "state"),
                nonce=_derived(flow, "nonce"),
                code_verifier=_derived(flow, "verifier"),
            )
        return StartedSso(request["url"], flow)

    async def finish(self, request: FinishSso) -> dict[str, Any]:
        """The claims about the person who has signed in."""
        flow = request.flow
        if not hmac.compare_digest(_derived(flow, "state").encode(), request.state.encode()):
            raise Unauthenticated("this sign-in was begun elsewhere; start again", "sso_failed")
        async with self._calling() as client:
            token = await client.fetch_access_token(
                self._redirect_uri, code=request.code, code_verifier=_derived(flow, "verifier")
            )
            token["userinfo"] = await client.parse_id_token(token, _derived(flow, "nonce"))
            claims = dict(token["userinfo"])
            # A provider may keep these out of the ID token.
            is_whole = {"name", "email", "email_verified"} <= claims.keys()
            if not is_whole and "userinfo_endpoint" in client.server_metadata:
                profile = await client.userinfo(token=token)
                if profile.get("sub") != claims["sub"]:  # OpenID Connect Core, 5.3.2
                    raise Unauthenticated("the provider named two different people", "sso_failed")
                if "email" in profile:  # An address and whether it is verified go together.
                    claims.pop("email_verified", None)
                claims |= {name: value for name, value in profile.items() if name != "iss"}
        return claims
