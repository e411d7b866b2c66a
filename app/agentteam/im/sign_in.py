"""Signing in with a JWT from the operator's own identity provider."""

import asyncio
import math
import time
from contextlib import suppress
from typing import Any, NamedTuple

import jwt
import structlog

from agentteam.errors import Unauthenticated, Unavailable
from agentteam.ids import derived_id
from agentteam.names import as_line, visible_text
from agentteam.tls import client_context

# Never HMAC: with it, whoever can read the key set could sign.
ALGORITHMS_BY_KEY = {
    ("RSA", None): ("RS256", "RS384", "RS512", "PS256", "PS384", "PS512"),
    ("EC", "P-256"): ("ES256",),
    ("EC", "P-384"): ("ES384",),
    ("EC", "P-521"): ("ES512",),
    ("OKP", "Ed25519"): ("EdDSA",),
    ("OKP", "Ed448"): ("EdDSA",),
}
"""By a key's `kty` and `crv`."""
ALGORITHMS = list(dict.fromkeys(name for names in ALGORITHMS_BY_KEY.values() for name in names))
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


class SigningKey(NamedTuple):
    key_id: object
    by_algorithm: dict[str, jwt.PyJWK]


class Provider:
    def __init__(
        self, jwks_url: str, issuer: str, audience: str, identity_claim: str = "sub"
    ) -> None:
        self._issuer, self._audience, self._identity_claim = issuer, audience, identity_claim
        # Its own cache would fetch on every request for as long as the provider is away.
        self._client = jwt.PyJWKClient(
            jwks_url,
            cache_jwk_set=False,
            timeout=FETCH_SECONDS,
            headers={"User-Agent": "agentteam"},
            ssl_context=client_context(),
        )
        self._keys: list[SigningKey] = []
        self._fetched_at = self._tried_at = -math.inf
        self._fetch: asyncio.Task[None] | None = None

    async def verify(self, token: str) -> SignedIn:
        try:
            header = jwt.get_unverified_header(token)
            if header.get("alg") not in ALGORITHMS:
                raise Unauthenticated(f"a JWT must be signed with one of {', '.join(ALGORITHMS)}")
            claims = jwt.decode(
                token,
                await self._key(header.get("kid"), header["alg"]),
                ALGORITHMS,
                issuer=self._issuer,
                audience=self._audience,
                leeway=CLOCK_SKEW_SECONDS,
                options={"require": ["exp", "iss", "aud", self._identity_claim]},
            )
            user_id = user_id_in(claims, self._identity_claim)
            expires_at = int(claims["exp"])
        except jwt.ExpiredSignatureError:
            raise TokenExpired from None
        except jwt.PyJWTError as error:
            raise Unauthenticated(f"the JWT is not valid: {str(error)[:200]!a}") from None
        except (ValueError, TypeError, OverflowError, RecursionError):
            raise Unauthenticated("the JWT is malformed") from None
        if expires_at <= time.time():  # The leeway is for `nbf` and `iat` alone.
            raise TokenExpired
        return SignedIn(user_id, name_in(claims), expires_at)

    async def _key(self, key_id: str | None, algorithm: str) -> jwt.PyJWK:
        now = time.monotonic()
        keys = self._find(key_id)
        is_wanted = not keys or now - self._fetched_at > KEYS_FRESH_SECONDS
        if is_wanted and self._fetch is None and now - self._tried_at > FETCH_PAUSE_SECONDS:
            self._fetch = asyncio.create_task(self._fetch_keys())
        if not keys and self._fetch is not None:
            await asyncio.wait([self._fetch], timeout=FETCH_SECONDS)
            keys = self._find(key_id)
        for key in keys:  # Keys of different types may share a `kid`.
            if algorithm in key.by_algorithm:
                return key.by_algorithm[algorithm]
        if keys:
            raise Unauthenticated(f"the JWT's `alg`, {algorithm}, does not go with its key")
        if self._fetch is not None or self._tried_at > self._fetched_at:
            raise Unavailable("the identity provider's keys cannot be fetched", "provider_away")
        raise Unauthenticated("the JWT's `kid` names no key of the identity provider")

    def _find(self, key_id: str | None) -> list[SigningKey]:
        if time.monotonic() - self._fetched_at > KEYS_USABLE_SECONDS:
            return []
        if key_id is None and len(self._keys) == 1:
            return self._keys
        return [key for key in self._keys if key.key_id == key_id]

    async def _fetch_keys(self) -> None:
        try:
            found = await asyncio.to_thread(lambda: _signing_keys(self._client.fetch_data()))
        except Exception as error:  # Whatever answers at that address may send anything.
            log.warning("jwks_fetch_failed", cause=str(error)[:300])
            self._tried_at = time.monotonic()
        else:
            self._keys = found
            self._tried_at = self._fetched_at = time.monotonic()
        finally:
            self._fetch = None


def _signing_keys(key_set: dict[str, Any]) -> list[SigningKey]:
    """A key serves the `alg` that it names or, naming none, every algorithm of its type."""
    keys = []
    for given in key_set["keys"]:
        with suppress(jwt.PyJWTError, AttributeError, TypeError):  # A bad key spoils no other.
            fitting = ALGORITHMS_BY_KEY.get((given.get("kty"), given.get("crv")), ())
            allowed = [name for name in fitting if (given.get("alg") or name) == name]
            if allowed and given.get("use") in (None, "sig"):
                bound = {name: jwt.PyJWK(given, name) for name in allowed}
                keys.append(SigningKey(given.get("kid"), bound))
    if not keys:
        raise ValueError("the key set holds no usable signing key")
    return keys


def user_id_in(claims: dict[str, Any], identity_claim: str) -> str:
    """Of the value alone, so that users keep their ids if it moves to another claim."""
    identity = claims.get(identity_claim)
    if type(identity) not in (str, int) or identity == "":
        raise Unauthenticated(f"the JWT's `{identity_claim}` is empty, or is not an id")
    return derived_id("usr", claims["iss"], str(identity))


def name_in(claims: dict[str, Any]) -> str:
    for claim in NAME_CLAIMS:
        text = claims.get(claim)
        if isinstance(text, str) and visible_text(name := as_line(text)[:100].strip()):
            return name
    return "user"
