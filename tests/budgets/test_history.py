"""History is cut by its bytes, and paging on still gives every message."""

import random

import pytest

from tests.budgets.kit import EMOJI, ESCAPES, fitting, seqs
from tests.support.team import path_of


def pages(person, path, *, backwards):
    found, query = [], {} if backwards else {"afterSeq": 0}
    while not found or found[-1]["hasMore"]:
        found.append(fitting(person, path, limit=200, **query))
        numbers = seqs(found[-1]["messages"])
        query = {"beforeSeq": numbers[0]} if backwards else {"afterSeq": numbers[-1]}
    return [page["messages"] for page in (found[::-1] if backwards else found)]


@pytest.mark.parametrize("seed", range(2))
def test_pages_of_any_mix_of_sizes_fit_and_join_up(alice, seed):
    scope, choose = alice.channel(), random.Random(seed).choice
    sent = [alice.send(scope, choose([EMOJI, ESCAPES, "hi", "é" * 6_000])) for _ in range(60)]
    for backwards in (False, True):
        found = pages(alice, f"/scopes/{scope}/messages", backwards=backwards)
        assert [message for page in found for message in page] == sent
        assert 2 <= len(found) <= 5


def test_a_thread_is_paged_the_same_way(alice):
    root = alice.send(alice.channel(), "root")
    sent = [alice.reply(root, EMOJI) for _ in range(14)]
    assert pages(alice, path_of(root) + "/thread", backwards=True) == [sent[:2], sent[2:]]


def test_a_few_long_messages_leave_a_page_whole(alice):
    scope = alice.channel()
    sent = [alice.send(scope, EMOJI if n % 10 == 0 else "hi") for n in range(40)]
    assert pages(alice, f"/scopes/{scope}/messages", backwards=True) == [sent]
