"""Signing in with a JWT from the operator's own identity provider."""

import asyncio
import math
import time
import unicodedata
from typing import Any, NamedTuple

import jwt
import structlog

from app.errors import Unauthenticated, Unavailable
from app.ids import derived_id

# Never HMAC: with it, whoever can read the key set could sign.
ALGORITHMS = [
    *(f"{kind}{bits}" for kind in ("RS", "PS", "ES") for bits in (256, 384, 512)),
    "EdDSA",
]
NAME_CLAIMS = ("name", "preferred_username", "email", "sub")
CLOCK_SKEW_SECONDS = 60
FETCH_SECONDS = 5
FETCH_PAUSE_SECONDS = 5
KEYS_FRESH_SECONDS = 300
KEYS_USABLE_SECONDS = 86_400
"""While the provider is away."""

log = structlog.get_logger()


class TokenExpired(Unauthenticated):
    default_code = "token_expired"

    def __init__(self) -> None:
        super().__init__("the token has expired; sign in again")


class SignedIn(NamedTuple):
    user_id: str
    name: str
    expires_at: int
    """Seconds since 1970."""


class Provider:
    def __init__(self, jwks_url: str, issuer: str, audience: str) -> None:
        self._issuer, self._audience = issuer, audience
        # Its own cache would fetch on every request for as long as the provider is away.
        self._client = jwt.PyJWKClient(
            jwks_url,
            cache_jwk_set=False,
            timeout=FETCH_SECONDS,
            headers={"User-Agent": "agentteam"},
        )
        self._keys: list[jwt.PyJWK] = []
        self._fetched_at = self._tried_at = -math.inf
        self._fetch: asyncio.Task[None] | None = None

    async def verify(self, token: str) -> SignedIn:
        try:
            header = jwt.get_unverified_header(token)
            if header.get("alg") not in ALGORITHMS:
                raise Unauthenticated(f"a JWT must be signed with one of {', '.join(ALGORITHMS)}")
            claims = jwt.decode(
                token,
                await self._key(header.get("kid")),
                ALGORITHMS,
                issuer=self._issuer,
                audience=self._audience,
                leeway=CLOCK_SKEW_SECONDS,
                options={"require": ["exp", "iss", "aud", "sub"]},
            )
            if not claims["sub"]:
                raise Unauthenticated("the JWT's `sub` is empty")
            user_id = derived_id("usr", self._issuer, claims["sub"])
            expires_at = int(claims["exp"])
        except jwt.ExpiredSignatureError:
            raise TokenExpired from None
        except jwt.PyJWTError as error:
            raise Unauthenticated(f"the JWT is not valid: {str(error)[:200]!a}") from None
        except (ValueError, TypeError, OverflowError, RecursionError):
            raise Unauthenticated("the JWT is malformed") from None
        if expires_at <= time.time():  # The leeway is for `nbf` and `iat` alone.
            raise TokenExpired
        return SignedIn(user_id, _name_in(claims), expires_at)

    async def _key(self, key_id: str | None) -> jwt.PyJWK:
        now = time.monotonic()
        key = self._find(key_id)
        is_wanted = key is None or now - self._fetched_at > KEYS_FRESH_SECONDS
        if is_wanted and self._fetch is None and now - self._tried_at > FETCH_PAUSE_SECONDS:
            self._fetch = asyncio.create_task(self._fetch_keys())
        if key is None and self._fetch is not None:
            await asyncio.wait([self._fetch], timeout=FETCH_SECONDS)
            key = self._find(key_id)
        if key is not None:
            return key
        if self._fetch is not None or self._tried_at > self._fetched_at:
            raise Unavailable("the identity provider's keys cannot be fetched", "provider_away")
        raise Unauthenticated("the JWT's `kid` names no key of the identity provider")

    def _find(self, key_id: str | None) -> jwt.PyJWK | None:
        if time.monotonic() - self._fetched_at > KEYS_USABLE_SECONDS:
            return None
        if key_id is None and len(self._keys) == 1:
            return self._keys[0]
        return next((key for key in self._keys if key.key_id == key_id), None)

    async def _fetch_keys(self) -> None:
        try:
            found = await asyncio.to_thread(self._client.get_jwk_set)
        except Exception as error:  # Whatever answers at that address may send anything.
            log.warning("jwks_fetch_failed", cause=str(error)[:300])
            self._tried_at = time.monotonic()
        else:
            self._keys = [
                key
                for key in found.keys
                if key.algorithm_name in ALGORITHMS and key.public_key_use in (None, "sig")
            ]
            self._tried_at = self._fetched_at = time.monotonic()
        finally:
            self._fetch = None


def _name_in(claims: dict[str, Any]) -> str:
    for claim in NAME_CLAIMS:
        if isinstance(text := claims.get(claim), str):
            text = unicodedata.normalize("NFC", " ".join(text[:1_000].split()))
            name = "".join(c for c in text if unicodedata.category(c) not in ("Cc", "Cs"))
            if name := name[:100].strip():
                return name
    return "user"
