import json
import secrets
from urllib.parse import parse_qsl, urlsplit

import httpx
import pytest

from agentteam.accounts import oidc
from agentteam.errors import CommandError, Unauthenticated, Unavailable
from agentteam.settings import Settings, load_settings
from agentteam.wire.sign_in import FinishSso
from testkit.ports import free_port
from tests.sign_in import provider
from tests.sign_in.kit import API, anonymous, channels_of, operator, own, person_of
from tests.support.team import Person, refusal, succeeded


def fields_of(url):
    return dict(parse_qsl(urlsplit(url).query))


def visit_provider(url, **claims):
    """What a browser does. Returns the fields that it comes back with."""
    with httpx.Client(trust_env=False) as browser:
        login_page = browser.get(url).next_request.url
        consent = browser.post(login_page, data={"claims": json.dumps(claims)}).next_request
        fields = fields_of(browser.get(consent.url).headers["location"])
    return {name: fields[name] for name in ("code", "state")}


def begin(server, **claims):
    started = succeeded(anonymous(server, "/sso/start"))
    claims = {"sub": secrets.token_hex(4)} | claims
    return {"flow": started["flow"], **visit_provider(started["url"], **claims)}


def sign_in(server, **claims):
    return anonymous(server, "/sso/finish", **begin(server, **claims))


def with_jwt(server, **claims):
    """Someone who holds the provider's own token."""
    back = begin(server, **claims)
    form = {
        "grant_type": "authorization_code",
        "code": back["code"],
        "code_verifier": oidc._derived(back["flow"], "verifier"),
        "redirect_uri": server.url + "/",
        "client_id": provider.CLIENT_ID,
        "client_secret": provider.CLIENT_SECRET,
    }
    url = server.env["AGENTTEAM_OIDC_ISSUER"] + "/token/"
    return Person(server, httpx.post(url, data=form, trust_env=False).json()["id_token"], None)


def workspaces_of(person):
    return person.get(API + "/workspaces")["workspaces"]


def test_a_verified_domain_joins_once_and_the_name_follows(company):
    server, owner = company.server, company.owner
    claims = {"sub": "grace", "email": "Grace@ACME.test", "email_verified": True}
    grace = person_of(server, sign_in(server, name="Grace", **claims))
    [joined] = workspaces_of(grace)
    grace.workspace_id, member = joined["workspaceId"], f"/members/{joined['memberId']}"
    assert joined["role"] == "member" and channels_of(grace) == channels_of(owner)

    again = person_of(server, sign_in(server, name=" Grace\nHopper ", **claims))
    assert again.user_id == grace.user_id and owner.get(member)["name"] == "Grace Hopper"
    owner.delete(member)
    assert workspaces_of(person_of(server, sign_in(server, **claims))) == []
    operator(server).patch(f"{API}/users/{grace.user_id}", active=False)
    assert refusal(sign_in(server, **claims)) == (401, "user_deactivated")


@pytest.mark.parametrize(
    ("email", "is_verified", "joins"),
    [
        ("a@xn--strae-oqa.test", "true", True),
        ("a@strasse.test", True, False),
        ("a@acme.test", False, False),
        ("a@acme.test", "false", False),
        ("a@sub.acme.test", True, False),
        ("acme.test", True, False),
    ],
)
def test_which_addresses_join(company, email, is_verified, joins):
    answer = sign_in(company.server, email=email, email_verified=is_verified)
    assert bool(workspaces_of(person_of(company.server, answer))) is joins


def test_a_code_works_once_and_only_for_the_browser_that_asked(company):
    server = company.server
    mine, theirs = begin(server), begin(server)
    # The provider refuses the second, whose state fits but whose PKCE verifier does not.
    for mixed in (mine | {"flow": theirs["flow"]}, theirs | {"code": mine["code"]}):
        assert refusal(anonymous(server, "/sso/finish", **mixed)) == (401, "sso_failed")
    answers = [anonymous(server, "/sso/finish", **theirs).status_code for _ in range(2)]
    assert answers == [201, 401]
    assert theirs["code"] not in server.log_text()


def test_the_providers_jwt_is_the_same_user_and_gets_no_lasting_credential(company):
    server = company.server
    user, jwt = person_of(server, sign_in(server, sub="both")), with_jwt(server, sub="both")
    assert jwt.get(API + "/me")["userId"] == user.user_id
    assert jwt.request("POST", own(user, "sign-in-links")).status_code == 403
    assert refusal(jwt.request("DELETE", API + "/sessions/current")) == (409, "not_revocable")


def client_of(issuer):
    return oidc.OpenIdClient(
        Settings(
            public_url="http://127.0.0.1:1",
            oidc_issuer=issuer,
            oidc_client_id=provider.CLIENT_ID,
            oidc_client_secret=provider.CLIENT_SECRET,
        )
    )


async def test_an_id_token_with_another_nonce_is_refused(company):
    client = client_of(company.server.env["AGENTTEAM_OIDC_ISSUER"])
    started = await client.start()
    url = started.url.replace(fields_of(started.url)["nonce"], "another")
    with pytest.raises(Unauthenticated, match="invalid_claim"):
        await client.finish(FinishSso(started.flow, **visit_provider(url, sub="x")))


async def test_a_provider_that_is_away_or_is_none(company, server):
    for issuer in (f"http://127.0.0.1:{free_port()}", f"http://127.0.0.1:{company.provider.port}"):
        with pytest.raises(Unavailable, match="identity provider"):
            await client_of(issuer).start()
    assert refusal(anonymous(server, "/sso/start")) == (409, "sso_off")


@pytest.mark.parametrize(
    ("name", "value", "problem"),
    [
        ("OIDC_ISSUER", "https://id.example.test", "OIDC_CLIENT_ID and AGENTTEAM_PUBLIC_URL"),
        ("OIDC_ISSUER", "http://id.example.test", "https://"),
        ("OIDC_DOMAINS", "example.test", "example.com=wsp_"),
        ("PUBLIC_URL", "chat.example.test", "https://chat.example.com"),
    ],
)
def test_a_bad_setting_is_named(monkeypatch, name, value, problem):
    monkeypatch.setenv(f"AGENTTEAM_{name}", value)
    with pytest.raises(CommandError, match=problem):
        load_settings()


def test_a_name_from_the_provider_is_cleaned_as_a_typed_one_is(company):
    for given, shown in (("\u202eAda\u200b", "Ada"), ("\u200b\u2800", "a@b.test")):
        answer = sign_in(company.server, sub="hidden", name=given, email="a@b.test")
        assert person_of(company.server, answer).get(API + "/me")["name"] == shown


def test_a_removal_lasts_for_someone_whom_the_domain_did_not_let_in(company):
    server, claims = company.server, {"sub": "added", "email": "added@acme.test"}
    person = person_of(server, sign_in(server, email_verified=False, **claims))
    member_id = company.owner.post("/members", userId=person.user_id)["memberId"]
    company.owner.delete(f"/members/{member_id}")
    assert workspaces_of(person_of(server, sign_in(server, email_verified=True, **claims))) == []
