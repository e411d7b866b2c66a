"""Exports that once ended an import with a traceback."""

import json

import pytest

from agentteam.errors import CommandError
from fuzz.targets.importing import RECORDS, ZIP


def test_a_zip_that_has_lost_its_start_is_refused_as_damaged():
    [whole] = ZIP.shape.seeds
    with pytest.raises(CommandError, match=r"is damaged: 'users\.json' lies outside it"):
        ZIP.parse(whole[100:])


@pytest.mark.parametrize(
    ("fields", "note"),
    [
        ({"reactions": [{"name": "+1", "count": 10**30}]}, "reactionUnnamed"),
        ({"agentteam": {"actions": [{"actionId": "ok", "label": "\ud800"}]}}, "unreadableField"),
        ({"agentteam": {"actions": [{"actionId": "\ud800", "label": "OK"}]}}, "unreadableField"),
    ],
)
def test_a_message_with_an_impossible_value_is_taken_without_it(fields, note):
    day = json.dumps([{"ts": "1.5", "user": "U1", "text": "kept"} | fields]).encode()
    staged, [entry] = RECORDS.parse(day)
    assert [part.body for part in entry.parts] == ["kept"] and staged.counts[note] > 0
