import secrets
from concurrent.futures import ThreadPoolExecutor

import pytest

from agentteam.errors import RateLimited
from agentteam.limits import rates
from agentteam.limits.guesses import Guesses, network_of
from testkit.client import request
from tests.sign_in.kit import API, PASSWORD, own, with_password
from tests.support.team import Person

BURST = rates.GUESSES_AT_A_LOGIN.burst


def guess(server, address, login, password, **more):
    body = {"login": login, "password": password, **more}
    headers = {"X-Forwarded-For": address}
    return request("POST", f"{server.url}{API}/sessions", None, json=body, headers=headers)


def test_a_stranger_is_slowed_and_the_owner_is_not(company):
    server, office = company.server, "192.0.2.1"
    login = with_password(Person.new_user(server))
    key = guess(server, office, login, PASSWORD).json()["deviceKey"]
    spellings = [login.upper() + " " * n for n in range(BURST + 4)]
    with ThreadPoolExecutor(len(spellings)) as threads:
        answers = threads.map(lambda typed: guess(server, office, typed, "wrong"), spellings)
    assert sorted(answer.status_code for answer in answers) == [401] * BURST + [429] * 4
    held = guess(server, office, login, PASSWORD, deviceKey=key.partition(".")[0] + ".é")
    assert held.status_code == 429 and int(held.headers["retry-after"]) > 1
    assert guess(server, office, login, PASSWORD, deviceKey=key).status_code == 201
    assert guess(server, "192.0.2.2", login, PASSWORD).status_code == 201


def test_a_session_cannot_be_used_to_guess_the_password(company):
    user = Person.new_user(company.server)
    with_password(user)
    body = {"password": PASSWORD, "currentPassword": "wrong"}
    answers = [user.request("POST", own(user, "password"), body) for _ in range(BURST + 1)]
    assert [answer.status_code for answer in answers] == [403] * BURST + [429]


def heard(count, times):
    for n in range(times):
        try:
            count(n)
        except RateLimited:
            return n
    return times


@pytest.fixture
def guesses():
    return Guesses(is_on=True, clock=lambda: 1_000.0)


def test_right_passwords_cost_nothing(guesses):
    assert heard(lambda _: guesses.count_from_address("ada", "192.0.2.1")(), 500) == 500


def test_one_address_cannot_try_every_login(guesses):
    tried = heard(lambda _: guesses.count_from_address(secrets.token_hex(), "192.0.2.1"), 500)
    assert tried == rates.GUESSES_FROM_AN_ADDRESS.burst


def test_many_addresses_get_one_try_each_and_so_does_the_owner(guesses):
    tries = [
        heard(lambda _, n=n: guesses.count_from_address("ada", f"192.0.2.{n}"), 100)
        for n in range(200)
    ]
    assert tries == [BURST] * 5 + [1] * 195


def test_an_ipv6_subscriber_is_one_address():
    same = [("2001:db8::1", "2001:db8::ffff:2"), ("::ffff:192.0.2.1", "192.0.2.1")]
    assert all(network_of(one) == network_of(other) for one, other in same)
    assert network_of("2001:db8:0:1::1") != network_of("2001:db8::1")
