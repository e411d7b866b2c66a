"""Names and reactions that look the same are the same."""

import random
from functools import partial
from urllib.parse import quote

import pytest

from agentteam.names import name_key
from tests.api.helpers import BAD_REQUEST, at_once
from tests.support.team import Team, path_of, refusal

TAKEN = (409, "name_taken")
HIDDEN = "\u200b\u200c\u200d\u2060\ufeff\u00ad\u200e\u202e\ufe0f\u034f\u3164\U000e0061"


def create(person, name, visibility="public"):
    body = {"type": "channel", "name": name, "visibility": visibility}
    return person.request("POST", "/scopes", body)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("alerts", "alerts"),
        ("alerts", " Alerts "),
        ("alerts", "#alerts"),
        ("\uff03 alerts", "##alerts"),
        ("alerts", "ａｌｅｒｔｓ"),
        ("alerts", "al\u200berts\u200d"),
        ("on call", "on\u00a0 \u2800call"),
        ("Straße", "STRASSE"),
        ("café", "CAFE\u034f\u0301"),
        ("ΟΔΟΣ", "οδος"),
    ],
)
def test_a_second_public_channel_of_a_name_is_refused(alice, bob, first, second):
    assert create(alice, first).status_code == 201
    assert refusal(create(bob, second)) == TAKEN
    assert bob.get("/scopes")["scopes"] == []


def test_other_names_private_channels_and_other_workspaces_are_free(server, alice, bob):
    for name in ("cafe", "café", "ca fe", "警报", "警報"):
        assert create(alice, name, "private").status_code == 201
        assert create(bob, name).status_code == 201
        assert create(bob, name, "private").status_code == 201
    assert create(Team(server).owner, "cafe").status_code == 201


def test_renaming_and_publishing_take_a_name_and_give_one_up(alice):
    def change(scope_id, **fields):
        return alice.request("PATCH", f"/scopes/{scope_id}", fields)

    first, second = (alice.channel(visibility="public", name=name) for name in ("a", "b"))
    hidden = alice.channel(name="A")
    assert refusal(change(second, name="A", topic="lost with it")) == TAKEN
    assert alice.get(f"/scopes/{second}")["topic"] is None
    assert refusal(change(hidden, visibility="public")) == TAKEN
    assert change(first, name="A", archived=True).is_success
    assert refusal(change(second, name="a")) == TAKEN
    assert change(first, visibility="private").is_success
    assert change(hidden, visibility="public").is_success
    assert change(hidden, name="c").is_success
    assert change(second, name="a").is_success
    assert create(alice, "B").status_code == 201
    assert refusal(create(alice, "C")) == TAKEN


@pytest.mark.parametrize("was_used", [False, True])
def test_one_of_many_who_race_for_a_name_gets_it(alice, was_used):
    if was_used:
        alice.patch(f"/scopes/{alice.channel(visibility='public', name='prize')}", name="other")
    renamed = [alice.channel(visibility="public") for _ in range(4)]
    calls = [partial(alice.request, "PATCH", f"/scopes/{s}", {"name": "Prize"}) for s in renamed]
    answers = at_once(calls + [partial(create, alice, "prize")] * 4)
    assert [refusal(answer) for answer in answers if not answer.is_success] == [TAKEN] * 7


@pytest.mark.parametrize("name", ["\u200b", "\u3164", "\u2800", " \u200d\ufe0f "])
def test_a_name_or_reaction_that_cannot_be_seen_is_refused(alice, name):
    message = alice.send(alice.channel(), "hello")
    assert refusal(create(alice, name, "private")) == BAD_REQUEST
    assert refusal(alice.request("POST", "/api/v1/workspaces", {"name": name})) == BAD_REQUEST
    reaction = {"reaction": name}
    assert refusal(alice.request("POST", path_of(message) + "/reactions", reaction)) == BAD_REQUEST


def test_a_name_loses_what_was_pasted_with_it_and_keeps_what_spells_it(alice):
    assert create(alice, "\ufeff\u202estrela\u200b").json()["name"] == "strela"
    for name in ("نامه\u200cها", "👩\u200d💻", "❤\ufe0f"):
        assert create(alice, name).json()["name"] == name


def test_no_hidden_character_or_change_of_case_makes_another_name():
    chance = random.Random(15)
    for _ in range(2_000):
        name = "".join(chance.choices("aZ é\u0301ßЖ警❤1-", k=chance.randint(1, 8)))
        disguised = "".join(
            chance.choice((str.upper, str.lower))(letter) + chance.choice(("", *HIDDEN))
            for letter in name
        )
        assert name_key(disguised) == name_key(name), ascii((name, disguised))


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("❤", "❤\ufe0f"),
        ("❤\ufe0f", "❤"),
        ("🏳\ufe0f\u200d🌈", "🏳\u200d🌈"),
        ("1\u20e3", "1\ufe0f\u20e3"),
    ],
)
def test_two_spellings_of_an_emoji_are_one_reaction(alice, bob, first, second):
    reactions = path_of(alice.send(alice.channel(bob), "hello")) + "/reactions"
    alice.post(reactions, reaction=first)
    for _ in range(2):
        answer = bob.post(reactions, reaction=second)
        assert (answer["reactions"], answer["own"]) == ([{"reaction": first, "count": 2}], [first])
    assert alice.post(reactions, reaction=second)["reactionRevision"] == 2
    assert alice.delete(f"{reactions}/{quote(second)}")["reactions"][0]["count"] == 1


def test_emoji_that_look_different_stay_different(alice):
    reactions = path_of(alice.send(alice.channel(), "hello")) + "/reactions"
    wales = "🏴\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007f"
    different = ["👍", "👍🏽", "👩\u200d💻", "👩💻", "🏴", wales]
    for reaction in different:
        answer = alice.post(reactions, reaction=reaction)
    assert [entry["reaction"] for entry in answer["reactions"]] == different
