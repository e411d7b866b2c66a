"""Seeded histories, erased in tiny batches that each run twice, as after a crash."""

from dataclasses import replace
from random import Random
from types import SimpleNamespace

import pytest

from agentteam.accounts import users
from agentteam.clock import now_ms
from agentteam.erasure.runner import Eraser, Stage
from agentteam.erasure.user import content, members, reach, request
from agentteam.erasure.user.stages import user_stages
from agentteam.errors import Conflict
from agentteam.files import freeing
from agentteam.im import workspaces
from agentteam.im.messages import authored, erasing
from agentteam.services import open_services
from agentteam.settings import Settings
from testkit.databases import run_sql, throwaway_database
from testkit.server import ServerProcess
from tests.support.remains import dump, find_remains
from tests.support.tables import wait_for_backfills
from tests.support.team import Person, Team, path_of

SEEDS = range(2)
SIZES = {
    authored: ("SCOPES_PER_SCAN", "ROWS_PER_SCAN"),
    content: ("WRITES_AT_ONCE", "PAGES_PER_BATCH", "SCOPES"),
    erasing: ("MENTION_PAGE",),
    freeing: ("PAGE",),
    members: ("PAGE", "WORKSPACES_AT_ONCE"),
    reach: ("SCOPES", "ROWS"),
    workspaces: ("LEAVE_BATCH",),
}


def history(server, seed):
    """Returns the user, the word in all that they wrote, and how much that is."""
    chance, word = Random(seed), f"{'abcdefgh'[seed]}planted"
    user, counts = Person.new_user(server, word), {"messages": 0, "reactions": 0, "memberships": 3}
    for place in range(3):
        owner = Team(server).owner
        member_id = owner.post("/members", userId=user.user_id)["memberId"]
        gone = Person(server, user.token, user.user_id, owner.workspace_id, member_id)
        rooms = [owner.channel(gone), owner.dm(gone)]
        roots = [owner.send(room, "kept") for room in rooms]
        others = list(roots)
        for step in range(20):
            who = chance.choice((owner, gone))
            text = f"{word} <@{owner.id}> <@channel>" if who is gone else "kept"
            if chance.random() < 0.4:
                who.post(
                    path_of(chance.choice(others)) + "/reactions", reaction=f"{text[:8]}{step}"
                )
                counts["reactions"] += who is gone
                continue
            if chance.random() < 0.5:
                message = who.reply(chance.choice(roots), text)
            else:
                roots.append(message := who.send(chance.choice(rooms), text))
            others += [message] * (who is owner)
            counts["messages"] += who is gone
        for who in (owner, gone, gone):
            who.upload(rooms[0], word.encode() if who is gone else b"kept")
        if place == 0:
            owner.delete(f"/members/{member_id}")
    return user, word, counts


@pytest.fixture(scope="module")
def stopped(database_server_url, tmp_path_factory):
    """A server that has stopped, a history for each seed, and a room to purge."""
    with throwaway_database(database_server_url) as url:
        with ServerProcess(tmp_path_factory.mktemp("stopped"), url) as server:
            histories = [history(server, seed) for seed in SEEDS]
            team = Team(server)
            gone = team.add()
            room = team.owner.channel(gone)
            team.owner.reply(gone.send(room, "purgeable", clientMessageId="rootkey"), "later")
            gone.post(path_of(gone.send(room, "purgeable")) + "/reactions", reaction="purgeable")
            wait_for_backfills(url)
        yield SimpleNamespace(server=server, histories=histories, gone=gone, room=room)


def twice(stage):
    async def run_batch(job):
        await stage.run_batch(replace(job))
        return await stage.run_batch(job)

    return Stage(stage.name, run_batch)


def services_of(server):
    given = {name: getattr(server, name) for name in ("database_url", "data_dir", "admin_token")}
    return open_services(Settings(**given))


async def run_to_the_end(im):
    stages = user_stages(im.store, im.purger, im.search, im.files.sweeper, im.pictures)
    eraser = Eraser(im.store.q, {"user": [twice(stage) for stage in stages]})
    while await im.store.q.erasure_list_unfinished(after_id="", limit=1):
        assert await eraser.advance()


def of_others(url):
    tables = dump(url)
    return (
        {(m["id"], m["body"]) for m in tables["scope_messages"] if m["body"] == "kept"},
        {tuple(r.values()) for r in tables["scope_message_reactions"] if "kept" in r["reaction"]},
    )


@pytest.mark.parametrize("seed", SEEDS)
async def test_batches_of_any_size_find_all_and_may_run_again(stopped, seed, monkeypatch):
    server, chance = stopped.server, Random(seed)
    (user, word, counts), url = stopped.histories[seed], server.database_url
    for module, names in SIZES.items():
        for name in names:
            monkeypatch.setattr(module, name, chance.randint(1, 4))
    monkeypatch.setattr(content, "BATCH_SECONDS", 0 if seed % 2 else 60)
    before = of_others(url)
    async with services_of(server) as im:
        monkeypatch.setattr(request, "PREVIEW_SECONDS", 600)
        preview = await request.preview(im.store, user.user_id)
        assert (preview.counts, preview.is_partial) == (counts | {"files": 0}, False)
        monkeypatch.setattr(request, "PREVIEW_SECONDS", -1)
        assert (await request.preview(im.store, user.user_id)).is_partial

        await request.start(im.store, members.ERASER, user.user_id)
        with pytest.raises(Conflict, match="being erased"):
            await users.set_active(im.store, members.ERASER, user.user_id, True)
        await run_to_the_end(im)
    assert find_remains(url, server.data_dir / "files", [word]) == set()
    assert of_others(url) == before
    deleted = {(m["scope_id"], m["seq"]) for m in dump(url)["scope_messages"] if m["body"] is None}
    assert not deleted & {(row["scope_id"], row["seq"]) for row in dump(url)["message_mentions"]}


async def test_it_finishes_a_purge_that_has_left_their_rows_under_the_floor(stopped):
    url, words = stopped.server.database_url, ["purgeable", "rootkey"]
    async with services_of(stopped.server) as im:
        [reply] = [m for m in dump(url)["scope_messages"] if m["body"] == "later"]
        run_sql(
            url, "UPDATE scope_messages SET created_at = %s WHERE id = %s", [2**50, reply["id"]]
        )
        run_sql(
            url,
            "UPDATE scopes SET latest_message_at = %s WHERE id = %s",
            [2**50, reply["scope_id"]],
        )
        assert not await im.purger.purge(stopped.room, before=now_ms(), seconds=-1)
        assert find_remains(url, None, words)
        await request.start(im.store, members.ERASER, stopped.gone.user_id)
        await run_to_the_end(im)
    assert find_remains(url, None, words) == set()
    assert find_remains(url, None, ["later"])
