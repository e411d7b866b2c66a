"""Seeded histories, erased in tiny batches that each run twice, as after a crash."""

from dataclasses import replace
from random import Random

import pytest

from agentteam.accounts import users
from agentteam.erasure.runner import Eraser, Stage
from agentteam.erasure.user import content, members, reach, request
from agentteam.erasure.user.stages import user_stages
from agentteam.errors import Conflict
from agentteam.files import freeing
from agentteam.im import workspaces
from agentteam.im.messages import authored, erasing
from agentteam.services import open_services
from agentteam.settings import Settings
from testkit.databases import throwaway_database
from testkit.server import ServerProcess
from tests.support.remains import dump, find_remains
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
    """A server that has stopped, and a history for each seed."""
    with throwaway_database(database_server_url) as url:
        with ServerProcess(tmp_path_factory.mktemp("stopped"), url) as server:
            histories = [history(server, seed) for seed in SEEDS]
        yield server, histories


def twice(stage):
    async def run_batch(job):
        await stage.run_batch(replace(job))
        return await stage.run_batch(job)

    return Stage(stage.name, run_batch)


def of_others(url):
    tables = dump(url)
    return (
        {(m["id"], m["body"]) for m in tables["scope_messages"] if m["body"] == "kept"},
        {tuple(r.values()) for r in tables["scope_message_reactions"] if "kept" in r["reaction"]},
    )


@pytest.mark.parametrize("seed", SEEDS)
async def test_batches_of_any_size_find_all_and_may_run_again(stopped, seed, monkeypatch):
    (server, histories), chance = stopped, Random(seed)
    (user, word, counts), url = histories[seed], server.database_url
    for module, names in SIZES.items():
        for name in names:
            monkeypatch.setattr(module, name, chance.randint(1, 4))
    monkeypatch.setattr(content, "BATCH_SECONDS", 0 if seed % 2 else 60)
    before = of_others(url)
    settings = Settings(database_url=url, data_dir=server.data_dir, admin_token=server.admin_token)
    async with open_services(settings) as im:
        preview = await request.preview(im.store, user.user_id)
        assert (preview.counts, preview.is_partial) == (counts | {"files": 0}, False)
        monkeypatch.setattr(request, "PREVIEW_PAGES", 3)
        assert (await request.preview(im.store, user.user_id)).is_partial

        await request.start(im.store, members.ERASER, user.user_id)
        with pytest.raises(Conflict, match="being erased"):
            await users.set_active(im.store, members.ERASER, user.user_id, True)
        stages = user_stages(im.store, im.purger, im.search, im.files.sweeper, im.pictures)
        eraser = Eraser(im.store.q, {"user": [twice(stage) for stage in stages]})
        while await im.store.q.erasure_list_unfinished(after_id="", limit=1):
            assert await eraser.advance()
    assert find_remains(url, server.data_dir / "files", [word]) == set()
    assert of_others(url) == before
    deleted = {(m["scope_id"], m["seq"]) for m in dump(url)["scope_messages"] if m["body"] is None}
    assert not deleted & {(row["scope_id"], row["seq"]) for row in dump(url)["message_mentions"]}
