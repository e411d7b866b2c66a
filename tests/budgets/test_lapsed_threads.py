"""Threads that lapse with their channel never crowd the other conversations out."""

import pytest

from tests.api.helpers import at_once, in_bulk, many_channels, remove, scope_ids
from tests.support.tables import count_rows

THREADS = 450


@pytest.mark.parametrize(
    ("ending", "path"), [("archive", "/snapshot"), ("leave", "/conversations")]
)
def test_the_first_list_afterwards_holds_the_others(server, alice, bob, ending, path):
    others, busy = many_channels(alice, 3, bob), alice.channel(bob)
    roots = in_bulk(alice, "POST", f"/scopes/{busy}/messages", [{"body": "root"}] * THREADS)
    paths = [f"/scopes/{busy}/messages/{root['message']['messageId']}/thread" for root in roots]
    for reply in paths:
        in_bulk(bob, "POST", reply, [{"body": "reply"}], 1)
    bob.sync_cursor()
    bob.snapshot()
    if ending == "archive":
        alice.patch(f"/scopes/{busy}", archived=True)
    else:
        remove(bob, busy, bob)
    for page in at_once([lambda: bob.get(path)] * 2):
        assert sorted(scope_ids(page["conversations"])) == sorted(others)
        assert page["nextCursor"] is None
    # So no later request reads them again.
    assert count_rows(server.database_url, "im_conversation_index", member_id=bob.id) == 3
