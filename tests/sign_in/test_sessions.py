"""Passwords, sessions and sign-in links."""

import asyncio
import threading
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from agentteam.accounts import hashing
from agentteam.accounts.links import MAX_LINKS
from agentteam.accounts.sessions import MAX_SESSIONS
from agentteam.names import login_key
from testkit.databases import run_sql
from tests.sign_in.kit import (
    API,
    PASSWORD,
    anonymous,
    is_signed_in,
    new_login,
    operator,
    own,
    person_of,
    with_password,
    with_token,
)
from tests.support.team import refusal, succeeded


def sign_in(server, login, password=PASSWORD):
    return anonymous(server, "/sessions", login=login, password=password)


def link_for(person, by=None):
    return (by or person).post(own(person, "sign-in-links"))["code"]


def redeem(server, code):
    return anonymous(server, "/sessions", code=code)


def session_of(person):
    session = person_of(person.server, redeem(person.server, link_for(person)))
    session.workspace_id, session.id = person.workspace_id, person.id
    return session


@settings(derandomize=True, database=None, deadline=None)
@given(st.text(st.characters(categories=["L", "N", "P"], exclude_characters="#＃﹟"), max_size=12))
@example("İıßẞςǅ")
def test_case_spaces_and_unicode_forms_make_no_other_login(login):
    forms = [unicodedata.normalize(form, login) for form in ("NFC", "NFD", "NFKC", "NFKD")]
    typed = [*forms, login.upper(), login.lower(), " ".join(login), f"\ufeff{login}\u00a0\r\n"]
    assert {login_key(text) for text in typed} == {login_key(login)}


def test_accents_and_punctuation_do_make_another():
    assert len({login_key(login) for login in ("rene", "rené", "re.ne", "re-ne")}) == 4


def test_signing_in_as_people_type(server, alice):
    login = with_password(alice, "pässwörd one", "Zoë Işık " + new_login())
    decomposed = unicodedata.normalize("NFD", login.upper().replace(" ", ""))
    session = person_of(server, sign_in(server, f" {decomposed}\n", "pa\u0308sswo\u0308rd one"))
    assert session.get(API + "/me")["userId"] == alice.user_id
    wrong, unknown = sign_in(server, login, "PÄSSWÖRD ONE"), sign_in(server, new_login())
    assert (wrong.status_code, wrong.text) == (401, unknown.text)
    sql = f"SELECT password_hash FROM passwords WHERE user_id = '{alice.user_id}'"
    assert run_sql(server.database_url, sql)[0][0].startswith("$argon2id$")


async def test_hashing_leaves_the_event_loop_and_takes_few_threads(monkeypatch):
    threads, running, most, real = set(), [], [], hashing._hash

    def watched(password):
        running.append(password)
        threads.add(threading.current_thread())
        most.append(len(running))
        try:
            return real(password)
        finally:
            running.pop()

    monkeypatch.setattr(hashing, "_hash", watched)
    hasher = hashing.Hasher()
    assert not any(await asyncio.gather(*(hasher.matches(None, PASSWORD) for _ in range(6))))
    assert len(most) == 6 and max(most) <= hashing.THREADS
    assert threading.current_thread() not in threads


def test_a_change_needs_the_old_password_and_ends_other_sessions(server, alice, bob):
    login, taken = with_password(alice), with_password(bob)
    here, elsewhere, link = session_of(alice), session_of(alice), link_for(alice)
    new = {"password": "another long one"}
    for body, expected in [
        (new, (403, "wrong_password")),
        (new | {"currentPassword": "wrong"}, (403, "wrong_password")),
        (new | {"currentPassword": PASSWORD, "login": taken.upper()}, (409, "login_taken")),
    ]:
        assert refusal(here.request("POST", own(alice, "password"), body)) == expected
    succeeded(sign_in(server, login))
    with elsewhere.follow() as device:
        here.post(own(alice, "password"), currentPassword=PASSWORD, **new)
        assert device.close_code() == 4401
    assert [is_signed_in(who) for who in (alice, here, elsewhere)] == [True, True, False]
    assert (sign_in(server, login).status_code, redeem(server, link).status_code) == (401, 401)
    succeeded(sign_in(server, login, new["password"]))


def test_the_operator_resets_a_forgotten_password(server, alice):
    login, old = with_password(alice), session_of(alice)
    state = operator(server).delete(own(alice, "password"))
    assert state == {"login": login, "hasPassword": False}
    assert not is_signed_in(old) and sign_in(server, login).status_code == 401
    back = person_of(server, redeem(server, link_for(alice, operator(server))))
    back.post(own(alice, "password"), password="remembered now")
    succeeded(sign_in(server, login, "remembered now"))


def test_sessions_are_listed_and_revoked(server, alice):
    first, second, third, expired = (session_of(alice) for _ in range(4))
    newest = expired.get(own(alice, "sessions"))["sessions"][0]
    sql = f"UPDATE auth_tokens SET expires_at = 1 WHERE id = '{newest['tokenId']}'"
    run_sql(server.database_url, sql)
    listed = first.get(own(alice, "sessions"))["sessions"]
    assert [found["current"] for found in listed] == [False, False, True]
    assert "httpx" in listed[0]["device"]
    first.delete(f"{API}/tokens/{listed[0]['tokenId']}")
    assert (is_signed_in(second), is_signed_in(third)) == (True, False)
    first.delete(own(alice, "sessions"))
    assert [is_signed_in(who) for who in (alice, first, second)] == [True, True, False]
    with first.follow() as device:
        first.delete(API + "/sessions/current")
        assert device.close_code() == 4401
    assert alice.get(own(alice, "sessions")) == {"sessions": []}


def test_a_user_has_few_sessions_and_links(server, alice):
    old = ", ".join(
        f"('tok_{n:03}{alice.user_id[7:]}', '', '{alice.user_id}', {n}, 'session')"
        for n in range(MAX_SESSIONS)
    )
    columns = "id, digest, owner_id, created_at, kind"
    run_sql(server.database_url, f"INSERT INTO auth_tokens ({columns}) VALUES {old}")
    listed = session_of(alice).get(own(alice, "sessions"))["sessions"]
    assert len(listed) == MAX_SESSIONS and listed[0]["current"]
    assert listed[-1]["tokenId"].startswith("tok_001")
    codes = [link_for(alice) for _ in range(MAX_LINKS + 1)]
    assert [redeem(server, codes[n]).status_code for n in (0, 1, -1)] == [401, 201, 201]


def test_a_link_works_once(server, alice):
    made = operator(server).post(own(alice, "sign-in-links"))
    assert made["url"] == f"{server.url}/#sign-in={made['code']}"
    with ThreadPoolExecutor(6) as threads:
        answers = threads.map(lambda _: redeem(server, made["url"]).status_code, range(6))
    assert sorted(answers) == [201] + [401] * 5


def test_a_link_ends_with_its_time_and_with_the_token_that_made_it(server, alice, bob):
    session = session_of(alice)
    orphan, late = link_for(session), link_for(bob)
    session.delete(API + "/sessions/current")
    sql = f"UPDATE sign_in_links SET expires_at = 1 WHERE user_id = '{bob.user_id}'"
    run_sql(server.database_url, sql)
    assert {refusal(redeem(server, code)) for code in (orphan, late, "")} == {(401, "bad_code")}


def test_deactivation_shuts_every_way_in_and_ends_links_for_good(server, alice):
    admin, user = operator(server), f"{API}/users/{alice.user_id}"
    login, link = with_password(alice), link_for(alice, admin)
    admin.patch(user, active=False)
    assert refusal(sign_in(server, login)) == (401, "user_deactivated")
    assert refusal(sign_in(server, login, "a wrong one")) == (401, "wrong_password")
    assert admin.request("POST", own(alice, "sign-in-links")).status_code == 409
    admin.patch(user, active=True)
    assert redeem(server, link).status_code == 401
    succeeded(sign_in(server, login))


@pytest.mark.parametrize("limit", [{"readOnly": True}, {"expiresInSeconds": 600}])
def test_a_limited_token_makes_nothing_stronger_but_can_sign_out(alice, limit):
    limited, password = with_token(alice, **limit), {"login": new_login(), "password": PASSWORD}
    assert limited.request("POST", own(alice, "sign-in-links")).status_code == 403
    assert limited.request("POST", own(alice, "password"), password).status_code == 403
    limited.delete(API + "/sessions/current")
    assert not is_signed_in(limited)
