import re
import secrets
import sys
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace

from testkit.databases import throwaway_database
from testkit.process import Process
from testkit.server import ServerProcess
from tests.sign_in import provider
from tests.support.team import Person, call, succeeded

API = "/api/v1"
PASSWORD = "correct horse battery"


def new_login():
    return f"{secrets.token_hex(4)}@example.test"


def anonymous(server, path, **body):
    return call(server, None, "POST", API + path, body)


def accept(server, code, **fields):
    account = {"name": "new", "login": new_login(), "password": PASSWORD}
    return anonymous(server, "/invitations/accept", code=code, **account | fields)


def person_of(server, response):
    found = succeeded(response)
    ids = map(found.get, ("userId", "workspaceId", "memberId"))
    return Person(server, found["token"], *ids)


def own(person, what):
    return f"{API}/users/{person.user_id}/{what}"


def operator(server):
    return Person(server, server.admin_token, None)


def is_signed_in(person):
    return person.request("GET", API + "/me").is_success


def with_token(person, **limits):
    token = person.post(own(person, "tokens"), **limits)["token"]
    return Person(person.server, token, person.user_id, person.workspace_id, person.id)


def with_password(person, password=PASSWORD, login=None):
    return person.post(own(person, "password"), login=login or new_login(), password=password)[
        "login"
    ]


def channels_of(person):
    return {scope["scopeId"] for scope in person.get("/scopes")["scopes"]}


def set_up_codes(server):
    return re.findall(re.escape(server.url) + r"/#set-up=(\w+)", server.log_text())


@contextmanager
def company_site(database_server_url, folder):
    """A server with rate limits, set up by its first link, then restarted with single sign-on."""
    with ExitStack() as running:
        idp = Process(folder / "provider" / "provider.log")
        running.callback(idp.stop)
        idp.run([sys.executable, provider.__file__, str(idp.port)])
        url = running.enter_context(throwaway_database(database_server_url))
        server = ServerProcess(folder, url, rate_limits="on", trusted_proxies="127.0.0.1")
        running.enter_context(server)
        [code] = set_up_codes(server)
        account = {"name": "Ada", "login": "ada", "password": PASSWORD, "workspaceName": "Acme"}
        owner = person_of(server, anonymous(server, "/set-up", code=code, **account))
        issuer = f"http://127.0.0.1:{idp.port}/o"
        server.configure(
            public_url=server.url + "/",
            oidc_issuer=issuer,
            oidc_client_id=provider.CLIENT_ID,
            oidc_client_secret=provider.CLIENT_SECRET,
            oidc_domains=f"@Acme.Test = {owner.workspace_id}, straße.test={owner.workspace_id}",
            jwt_issuer=issuer,
            jwt_audience=provider.CLIENT_ID,
            jwt_jwks_url=issuer + "/.well-known/jwks.json",
        )
        yield SimpleNamespace(server=server.restart(), owner=owner, provider=idp)
