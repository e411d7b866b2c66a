import asyncio
import secrets
import time
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agentteam.errors import Unauthenticated, Unavailable
from agentteam.ids import derived_id
from agentteam.im import sign_in
from agentteam.im.stream.close_codes import CloseCode
from tests.admission.provider import AUDIENCE, ISSUER, NEW_KEY, IdentityProvider
from tests.support.certificates import PrivateCa, use_strict_defaults
from tests.support.team import Person, Team, call, refusal, succeeded

ME = "/api/v1/me"


def signed_in(server, token):
    return Person(server, token, succeeded(call(server, token, "GET", ME))["userId"])


def test_a_subject_becomes_one_user_whatever_key_signed(guarded, provider):
    first, *others = (
        succeeded(call(guarded, provider.token(key, sub="ada", name=" Ada\n Ł "), "GET", ME))
        for key in ("main", "rsa", "edwards")
    )
    assert first["name"] == "Ada Ł"
    assert others == [first, first]
    other = succeeded(call(guarded, provider.token(sub="Ada", aud=["x", AUDIENCE]), "GET", ME))
    assert other["userId"] != first["userId"]
    assert other["name"] == "Ada"


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"iss": "https://other.example.test/"}, "issuer"),
        ({"iss": ISSUER[:12]}, "issuer"),
        ({"aud": "another-app"}, "Audience"),
        ({"exp": 1}, "expired"),
        ({"exp": "soon"}, "exp"),
        ({"exp": float("inf")}, "JWT"),
        ({"nbf": 2**40}, "not yet valid"),
        ({"sub": ""}, "sub"),
        ({"sub": 7}, "Subject"),
        ({"sub": "\ud800"}, "malformed"),
        *(({claim: None}, claim) for claim in ("iss", "aud", "exp", "sub")),
        ({"signed_with": ("ES256", NEW_KEY["ES256"]())}, "Signature"),
        ({"signed_with": ("EdDSA", NEW_KEY["EdDSA"]())}, "alg"),
        ({"signed_with": ("none", None)}, "signed with"),
        ({"key_id": "shared", "signed_with": ("HS256", b"A" * 48)}, "signed with"),
        ({"key_id": "unheard-of", "signed_with": ("ES256", NEW_KEY["ES256"]())}, "kid"),
    ],
    ids=lambda value: value if isinstance(value, str) else "-".join(value),
)
def test_a_bad_jwt_is_refused_with_the_cause(guarded, provider, changes, cause):
    response = call(guarded, provider.token(**changes), "GET", ME)
    assert response.status_code == 401
    assert cause in response.json()["error"]["message"]


@settings(derandomize=True, max_examples=25, deadline=None)
@given(name=st.one_of(st.text(st.characters(), max_size=150), st.integers()))
def test_any_name_claim_gives_a_usable_name(guarded, provider, name):
    token = provider.token(sub=secrets.token_hex(8), name=name, exp=10**400)
    assert 0 < len(succeeded(call(guarded, token, "GET", ME))["name"]) <= 100


def test_a_jwt_means_nothing_to_a_server_without_a_provider(server, provider):
    assert refusal(call(server, provider.token(), "GET", ME)) == (401, "unauthenticated")


def test_a_jwt_buys_no_lasting_token(guarded, provider):
    user = signed_in(guarded, provider.token(sub="grace"))
    path = f"/api/v1/users/{user.user_id}/tokens"
    assert refusal(user.request("POST", path)) == (403, "forbidden")
    assert user.get(path)["tokens"] == []


def test_expiry_closes_the_socket_and_a_new_token_resumes(guarded, provider):
    owner = Team(guarded).owner
    user = signed_in(guarded, provider.token(sub="linus"))
    user.workspace_id, user.id = (
        owner.workspace_id,
        owner.post("/members", userId=user.user_id)["memberId"],
    )
    room, cursor = owner.channel(user), user.snapshot()["streamCursor"]
    lasting, user.token = user.token, provider.token(sub="linus", exp=int(time.time()) + 4)
    with user.follow(cursor, subprotocols=["agentteam.v1", f"bearer.{user.token}"]) as device:
        assert device.close_code() == CloseCode.TOKEN_EXPIRED
    assert refusal(user.request("GET", ME)) == (401, "token_expired")
    missed, user.token = owner.send(room, "while signed out"), lasting
    with user.follow(cursor) as device:
        device.until_message(missed)


async def test_keys_are_fetched_sparingly_and_outlast_the_provider(monkeypatch):
    async def verdicts(tokens):
        results = await asyncio.gather(*map(checker.verify, tokens), return_exceptions=True)
        return {type(result) for result in results}

    with IdentityProvider() as provider:
        checker = sign_in.Provider(provider.url, ISSUER, AUDIENCE)
        monkeypatch.setattr(sign_in, "FETCH_PAUSE_SECONDS", 3_600)
        strangers = [provider.token(str(n), signed_with=provider.keys["main"]) for n in range(50)]
        assert await verdicts([provider.token()] * 20) == {sign_in.SignedIn}
        assert await verdicts(strangers) == {Unauthenticated}
        assert provider.fetches == 1

        monkeypatch.setattr(sign_in, "FETCH_PAUSE_SECONDS", 0)
        provider.add_key("next")
        retired = provider.token()
        del provider.keys["main"]
        assert await verdicts([provider.token("next")] * 20) == {sign_in.SignedIn}
        assert provider.fetches == 2
        assert await verdicts([retired]) == {Unauthenticated}

        provider.broken_answer, fetches = b"<html>", provider.fetches
        assert await verdicts(strangers) == {Unavailable}
        monkeypatch.setattr(sign_in, "FETCH_PAUSE_SECONDS", 3_600)
        monkeypatch.setattr(sign_in, "KEYS_FRESH_SECONDS", 0)
        assert await verdicts(strangers) == {Unavailable}
        assert await verdicts([provider.token("next")]) == {sign_in.SignedIn}
        assert provider.fetches == fetches + 1


async def test_a_key_serves_its_alg_or_else_every_algorithm_of_its_type():
    rsa = {"RS256", "RS384", "RS512", "PS256", "PS384", "PS512"}
    with IdentityProvider() as provider:
        for algorithm in NEW_KEY:
            provider.add_key(algorithm, algorithm)
        public = {key["kid"]: key for key in provider.jwks()["keys"]}
        provider.more_jwks = [
            "junk",
            {"kty": "RSA", "kid": "broken"},
            public["RS256"] | {"kid": "pinned", "alg": "PS384"},
            public["RS256"] | {"kid": "mislabelled", "alg": "HS256"},
            public["RS256"] | {"kid": "for encryption", "use": "enc"},
            *(public[name] | {"kid": "two types"} for name in ("RS256", "EdDSA")),
        ]
        checker = sign_in.Provider(provider.url, ISSUER, AUDIENCE)
        signers = {name: provider.keys[name][1] for name in NEW_KEY}
        signers |= dict.fromkeys(rsa, signers["RS256"]) | {"HS256": public["RS256"]["n"]}
        for key_id, expected in {
            "RS256": rsa,
            "ES256": {"ES256"},
            "ES384": {"ES384"},
            "EdDSA": {"EdDSA"},
            "pinned": {"PS384"},
            "mislabelled": set(),
            "for encryption": set(),
            "two types": rsa | {"EdDSA"},
        }.items():
            accepted = set()
            for signer in signers.items():
                with suppress(Unauthenticated):
                    await checker.verify(provider.token(key_id, signed_with=signer))
                    accepted.add(signer[0])
            assert accepted == expected, key_id


def test_the_identity_claim_is_a_setting(guarded, provider, start_server):
    by_sub = signed_in(guarded, provider.token(sub="00u1", uid="other")).user_id
    assert by_sub == derived_id("usr", ISSUER, "00u1")
    okta = start_server(
        jwt_jwks_url=provider.url,
        jwt_issuer=ISSUER,
        jwt_audience=AUDIENCE,
        jwt_identity_claim="uid",
    )
    for address in ("ada@example.test", "renamed@example.test", None):
        assert signed_in(okta, provider.token(sub=address, uid="00u1")).user_id == by_sub
    assert signed_in(okta, provider.token(sub="ada@example.test", uid=7)).user_id != by_sub
    for uid in (None, "", True, ["00u1"], 1.5):
        response = call(okta, provider.token(sub="00u1", uid=uid), "GET", ME)
        assert response.status_code == 401 and "uid" in response.json()["error"]["message"]


async def test_a_provider_may_have_a_private_ca(tmp_path, monkeypatch):
    use_strict_defaults(monkeypatch)
    monkeypatch.setenv("no_proxy", "*")
    ca = PrivateCa(tmp_path)
    with IdentityProvider(ca.server_context()) as provider:
        with pytest.raises(Unavailable):
            await sign_in.Provider(provider.url, ISSUER, AUDIENCE).verify(provider.token())
        monkeypatch.setenv("SSL_CERT_FILE", str(ca.file))
        assert await sign_in.Provider(provider.url, ISSUER, AUDIENCE).verify(provider.token())
