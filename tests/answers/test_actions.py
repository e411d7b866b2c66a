from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.answers.kit import finish, read, start
from tests.support.team import Person, message_in, path_of, refusal

ACTIONS = [{"actionId": "yes", "label": "Deploy"}, {"actionId": "no", "label": "Cancel"}]


def try_choose(person, message, action_id):
    return person.request("POST", path_of(message) + "/actions", {"actionId": action_id})


def test_the_first_choice_stands_and_everyone_sees_who_made_it(alice, bob, room):
    asked = alice.send(room, "Deploy?", actions=ACTIONS)
    assert (asked["actions"], "decision" in asked) == (ACTIONS, False)
    with alice.follow() as device:
        decided = try_choose(bob, asked, "yes").json()["message"]
        assert message_in(device.until_type("message.updated")[-1]) == decided
    assert (decided["decision"]["actionId"], decided["decision"]["memberId"]) == ("yes", bob.id)
    assert decided["editedAt"] is None
    assert try_choose(bob, asked, "yes").json()["message"] == decided
    for person, action_id in ((bob, "no"), (alice, "no"), (alice, "yes")):
        assert refusal(try_choose(person, asked, action_id)) == (409, "already_decided")
    edited = alice.patch(path_of(asked), body="Deployed.")["message"]
    assert (edited["decision"], bool(edited["editedAt"])) == (decided["decision"], True)


def test_a_choice_keeps_the_time_of_an_earlier_edit(alice, bob, room):
    asked = alice.send(room, "Deploy?", actions=ACTIONS)
    edited_at = alice.patch(path_of(asked), body="Deploy now?")["message"]["editedAt"]
    assert try_choose(bob, asked, "no").json()["message"]["editedAt"] == edited_at
    deleted = alice.delete(path_of(asked))["message"]
    assert (deleted["editedAt"], "actions" in deleted) == (edited_at, False)


def test_of_choices_made_together_one_wins(alice, bob, room):
    for _ in range(5):
        asked = alice.send(room, "?", actions=ACTIONS)
        with ThreadPoolExecutor(2) as pool:
            answers = list(pool.map(try_choose, [alice, bob], [asked] * 2, ["yes", "no"]))
        [won] = [answer.json()["message"] for answer in answers if answer.is_success]
        assert read(alice, asked) == won


def test_only_the_named_people_choose(team, alice, bob, carol):
    machine = team.owner.post("/machines", name="box")["machineId"]
    programs = [
        Person(alice.server, made["token"], None, alice.workspace_id, made["memberId"])
        for made in (
            team.owner.post("/agents", name="agent", machineId=machine),
            team.owner.post("/service-accounts", name="script"),
        )
    ]
    room = alice.channel(bob, *programs, visibility="public")
    named = [bob.id, carol.id, *(program.id for program in programs)]
    asked = alice.send(room, "?", actions=ACTIONS, actorIds=named)
    for person in (alice, carol, *programs):
        assert try_choose(person, asked, "yes").status_code == 403
    assert refusal(try_choose(bob, asked, "maybe")) == (400, "unknown_action")
    assert try_choose(bob, asked, "yes").is_success


def test_nothing_is_chosen_before_the_question_is_whole(alice, bob, room):
    asked = start(alice, room, "Delete", actions=ACTIONS)
    assert refusal(try_choose(bob, asked, "yes")) == (409, "message_streaming")
    finish(alice, asked, body="Delete everything?")
    assert try_choose(bob, asked, "no").is_success


def test_a_repeated_send_must_have_the_same_actions(alice, room):
    first = alice.send(room, "?", actions=ACTIONS, clientMessageId="k")
    assert alice.send(room, "?", actions=ACTIONS, clientMessageId="k") == first
    other = {"body": "?", "actions": ACTIONS[:1], "clientMessageId": "k"}
    assert refusal(alice.request("POST", f"/scopes/{room}/messages", other))[0] == 409


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"actions": ACTIONS[:1] * 2}, "same `actionId`"),
        ({"actions": [{"actionId": "a", "label": " \u200b"}]}, "`label` is blank"),
        ({"actions": [{"actionId": str(n), "label": "x"} for n in range(26)]}, "25"),
        ({"actorIds": ["mem_1"]}, "needs `actions`"),
        ({"actions": ACTIONS, "actorIds": []}, "actorIds"),
    ],
)
def test_bad_actions_are_named(alice, room, fields, cause):
    response = alice.request("POST", f"/scopes/{room}/messages", {"body": "?", **fields})
    assert (response.status_code, cause in response.json()["error"]["message"]) == (400, True)
