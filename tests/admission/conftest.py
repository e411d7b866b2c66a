import pytest

from testkit.databases import throwaway_database
from testkit.server import ServerProcess
from tests.admission.provider import AUDIENCE, ISSUER, IdentityProvider


@pytest.fixture(scope="session")
def provider():
    with IdentityProvider() as running:
        running.add_key("rsa", "RS256")
        running.add_key("edwards", "EdDSA")
        running.more_jwks = [{"kty": "oct", "kid": "shared", "k": "QUFB" * 16}]
        yield running


@pytest.fixture(scope="session")
def guarded(database_server_url, tmp_path_factory, provider):
    """A server with the default rate limits, small caps, and sign-in."""
    with (
        throwaway_database(database_server_url) as url,
        ServerProcess(
            tmp_path_factory.mktemp("server"),
            url,
            rate_limits=None,
            jwt_jwks_url=provider.url,
            jwt_issuer=ISSUER,
            jwt_audience=AUDIENCE,
            cors_origins="https://App.example.test/, http://localhost:5173",
            trusted_proxies="127.0.0.1",
            max_member_sockets=3,
            max_sockets=5,
            request_seconds=2,
        ) as server,
    ):
        yield server
