"""The shortlist against exact ranking, with no database."""

import numpy as np
import pytest

from agentteam.search.query import ParsedQuery
from agentteam.search.semantic import TIER, fuse
from agentteam.search.sketches import Sketcher
from agentteam.storage import rows

SCOPE = "scp_" + "ab" * 9 + "00"
EVERYTHING = ParsedQuery(0, 10**15)


def sketches_of(sketcher, vectors):
    blank = dict.fromkeys(rows.ScopeMessage.__struct_fields__)
    blank |= {"scope_id": SCOPE, "author_member_id": "mem_1", "body": ""}
    return [
        sketcher.sketch(rows.ScopeMessage(**blank | {"seq": n, "created_at": 5}), vector)
        for n, vector in enumerate(vectors)
    ]


async def shortlist(sketcher, target, sketches, count, piece=700):
    async def pieces():
        for at in range(0, len(sketches), piece):
            yield b"".join(sketches[at : at + piece])

    keys = await sketcher.shortlist(target, pieces(), EVERYTHING, None, count)
    assert {scope_id for scope_id, _ in keys} == {SCOPE}
    return [seq for _, seq in keys]


@pytest.mark.parametrize(("dimension", "shared"), [(384, 0), (384, 5), (1536, 2)])
async def test_the_shortlist_holds_the_nearest(dimension, shared):
    """`shared` is how much all vectors lean one way, as those of E5 and ada-002 do."""
    dice = np.random.default_rng(dimension + shared)
    points = dice.normal(size=(3_000, 60)) @ dice.normal(size=(60, dimension)) / 60**0.5
    points += shared * dice.normal(size=dimension)
    points = (points / np.linalg.norm(points, axis=1, keepdims=True)).astype(np.float32)
    sketcher, targets, points = Sketcher("model", points[:16]), points[16:36], points[36:]
    sketches, hits = sketches_of(sketcher, points), 0
    for target in targets:
        found = await shortlist(sketcher, target, sketches, TIER // 5)
        hits += len(set(found) & set(np.argsort(-points @ target)[:10]))
    assert hits >= 0.9 * 10 * len(targets)


async def test_a_shortlist_with_ties_begins_every_longer_one_however_it_is_read():
    dice = np.random.default_rng(1)
    points = dice.normal(size=(9, 20)).astype(np.float32)
    sketcher = Sketcher("model", points)
    sketches = sketches_of(sketcher, points[dice.integers(9, size=300)])
    whole = await shortlist(sketcher, points[0], sketches, 400)
    assert sorted(whole) == list(range(300))
    for count, piece in dice.integers(1, 200, size=(20, 2)).tolist():
        dice.shuffle(sketches)
        assert await shortlist(sketcher, points[0], sketches, count, piece) == whole[:count]


def test_fusion_lifts_matches_and_keeps_the_nearest():
    nearest = dict.fromkeys(range(300), "old")
    fused = fuse(nearest, {"not embedded": "new", 299: "new", 40: "new"})
    assert list(fused)[:5] == [40, 299, "not embedded", 0, 1] and len(fused) == 301
    assert (fused[40], fused[41]) == ("new", "old")
