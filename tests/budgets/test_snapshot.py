"""A snapshot and a list of conversations share their bytes fairly, and can be continued."""

import random

import pytest

from tests.api.helpers import in_bulk, many_channels, scope_ids, send_many
from tests.budgets.kit import EMOJI, ESCAPES, fitting, flood, seqs


def rest_of_list(person, cursor):
    conversations = []
    while cursor:
        page = fitting(person, "/conversations", cursor=cursor)
        assert page["conversations"]
        assert scope_ids(page["scopes"]) == scope_ids(page["conversations"])
        conversations, cursor = conversations + page["conversations"], page["nextCursor"]
    return conversations


def test_a_flooded_channel_takes_only_what_the_others_leave(alice):
    *quiet, flooded = many_channels(alice, 4)
    for scope in quiet:
        send_many(alice, scope, 35)
    flood(alice, flooded, 30)
    snapshot = fitting(alice, "/snapshot")
    assert [seqs(snapshot["messages"][scope]) for scope in quiet] == [list(range(6, 36))] * 3
    assert seqs(snapshot["messages"][flooded]) == list(range(20, 31))
    assert snapshot["nextCursor"] is None


@pytest.mark.parametrize(("limit_messages", "fit"), [(30, 6), (0, 12)])
def test_long_last_messages_cut_the_list_where_its_cursor_goes_on(alice, limit_messages, fit):
    scopes = many_channels(alice, 26)
    sent = [alice.send(scope, EMOJI) for scope in scopes][::-1]
    snapshot = fitting(alice, "/snapshot", limitMessages=limit_messages)
    shown = scope_ids(snapshot["conversations"])
    assert len(shown) == fit
    assert shown == scope_ids(snapshot["scopes"]) == list(snapshot["messages"])
    assert shown == list(snapshot["readState"])
    whole = snapshot["conversations"] + rest_of_list(alice, snapshot["nextCursor"])
    assert [conversation["lastMessage"] for conversation in whole] == sent


@pytest.mark.parametrize("seed", range(3))
def test_any_mix_of_sizes_gives_each_scope_an_unbroken_newest_run(alice, seed):
    dice, sent = random.Random(seed), {}
    for scope in many_channels(alice, 8):
        kinds = dice.choice([["hi"], ["hi", "é" * 5_000], ["hi", EMOJI, ESCAPES], ["\x02" * 4_000]])
        bodies = [{"body": dice.choice(kinds)} for _ in range(dice.choice([0, 1, 5, 35]))]
        answers = in_bulk(alice, "POST", f"/scopes/{scope}/messages", bodies, 1)
        sent[scope] = [answer["message"] for answer in answers]
    snapshot = fitting(alice, "/snapshot")
    for conversation in snapshot["conversations"]:
        scope = conversation["scopeId"]
        run = snapshot["messages"][scope]
        assert run == sent[scope][-max(1, len(run)) :]
        assert conversation["lastMessage"] == (run[-1] if run else None)
    rest = rest_of_list(alice, snapshot["nextCursor"])
    assert sorted(scope_ids(snapshot["conversations"] + rest)) == sorted(sent)
