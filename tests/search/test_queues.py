"""The queues are read by key, and what no hint names is still found."""

from agentteam.cluster.messages import HintsLost
from agentteam.im.commit.hints import ScopeChanged
from agentteam.search import scheduling
from agentteam.search.scheduling import RoundRobin
from tests.search.searching import search_in_this_process, statements_of, step_until, unindexed
from tests.support.tables import count_rows
from tests.support.team import Team, path_of

SCANS = ("SearchQueueList", "ScrubQueueList", "EmbeddingQueueList")


async def test_hints_spare_the_scans_and_the_scans_replace_lost_hints(
    idle_server, small_model, monkeypatch
):
    alice, url = Team(idle_server).owner, idle_server.database_url
    async with search_in_this_process(url, small_model) as (store, search):
        statements = statements_of(store)

        async def step():
            for one in search.background_steps():
                await one()

        def is_done():
            return not unindexed(url) and not count_rows(url, "search_embedding_queue")

        def scans():
            return [statements.count(name) for name in SCANS]

        await step()
        assert scans() == [1, 1, 1]
        for _ in range(3):
            scope = alice.channel()
            alice.delete(path_of(alice.send(scope, "hinted")))
            store.hints.deliver([ScopeChanged(*await store.q.scope_list(ids=[scope]))])
            await step_until(step, is_done)
        assert scans() == [1, 1, 1]
        assert {"SearchQueueGet", "ScrubQueueGet", "EmbeddingQueueListInScope"} <= set(statements)

        alice.send(lost := alice.channel(), "its hint is known to be lost")
        store.hints.deliver([HintsLost()])
        await step()
        assert scans() == [1, 1, 1] and unindexed(url) == {lost}
        monkeypatch.setattr(scheduling, "SCAN_AFTER_LOSS_SECONDS", 0)
        await step_until(step, is_done)
        await step()
        assert scans()[:2] == [2, 2]

        alice.send(alice.channel(), "another server indexes it, and is killed unnoticed")
        async with search_in_this_process(url, small_model) as (_, other):
            await other.indexer.step()
        alice.send(alice.channel(), "nobody hears of it")
        await step()
        assert unindexed(url) and count_rows(url, "search_embedding_queue")
        monkeypatch.setattr(scheduling, "SCAN_SECONDS", 0)
        await step_until(step, is_done)


def test_workspaces_take_turns_and_share_a_round():
    queue = RoundRobin()
    for scope in range(1_000):
        queue.add("flood", f"f{scope}", None)
    queue.add("calm", "c0", None)
    queue.add("calm", "c1", None)
    assert {key: list(scopes) for key, scopes in queue.peek(5).items()} == {
        "flood": ["f0", "f1", "f2"],
        "calm": ["c0", "c1"],
    }
    assert [queue.pop()[1] for _ in range(6)] == ["f0", "c0", "f1", "c1", "f2", "f3"]
