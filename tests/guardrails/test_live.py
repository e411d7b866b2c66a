"""Bad queries and bad servers, on the seeded database of each adapter."""

import asyncio
import random
import re
import time
from contextlib import ExitStack, closing
from dataclasses import replace
from unittest.mock import patch

import pytest

from agentteam.im import snapshot
from agentteam.im.commit.conversation_order import SECTION_SIZE
from agentteam.im.messages.posting import Post
from agentteam.im.unread import UnreadRuntime
from agentteam.storage import DatabaseAddress, rows
from agentteam.storage.packets import Packet
from guardrails.evidence import ENGINES, MYSQL, Evidence, Figures
from guardrails.live import amplification, budgets, isolation, plans, repeats, replay, scenario
from guardrails.live.recorder import Execution, bound_of
from guardrails.live.run import Run, engines_at, play
from guardrails.live.stage import seeded_database
from guardrails.live.world import SEEDED_AT, TENFOLD
from guardrails.message import workspace_row
from guardrails.project import Project
from testkit.databases import run_sql
from tests.guardrails.examples import GOOD, SCANS_ON, checkout, examples_project, rules_of
from tests.guardrails.test_static import notes

pytestmark = pytest.mark.timeout(600)


@pytest.fixture(scope="module")
def databases(database_server_url):
    project = Project()
    with ExitStack() as cleanup:
        yield [
            cleanup.enter_context(seeded_database(project, database_server_url, engine))
            for engine in engines_at(database_server_url)
        ]


def findings_for(seeded, statement):
    [(middle_key,)] = run_sql(
        seeded.url,
        "SELECT sort_key FROM im_conversation_index WHERE member_id = %s AND scope_id = %s",
        (TENFOLD.member("reader"), TENFOLD.quiet(TENFOLD.scopes // 2)),
    )
    assert middle_key > SECTION_SIZE
    values = {
        "workspace": TENFOLD.id,
        "hot": TENFOLD.hot,
        "quiet": TENFOLD.quiet(0),
        "reader": TENFOLD.member("reader"),
        "veteran": TENFOLD.member("veteran"),
        "middle_key": middle_key,
    }
    sql = re.sub(r"sqlc\.arg\((\w+)\)", lambda arg: repr(values[arg[1]]), statement.source.sql)
    with closing(DatabaseAddress.parse(seeded.url).connect()) as connection:

        async def ask(sql):
            cursor = connection.cursor()
            changed = cursor.execute(sql)
            return cursor.fetchall(), changed

        measuring = seeded.engine.measure(ask, " ".join(sql.split()), in_transaction=False)
        _, count = asyncio.run(measuring)
    bound = bound_of(statement, {})
    ceiling = seeded.engine.ceiling(bound, ranges=2, has_limit=statement.has_limit)
    execution = Execution(statement, "an example", "", 0, count, bound, ceiling, 0)
    print(seeded.engine.name, count)
    return list(plans.check_bounds(Run(seeded.engine, [execution], {}, set(), {})))


def test_the_examples_that_scan_are_caught_and_their_twins_pass(databases, tmp_path):
    statements = examples_project(tmp_path).statements
    wrong = []
    for seeded in databases:
        for name in (*SCANS_ON, *GOOD):
            should_scan = SCANS_ON.get(name) in ("all", seeded.engine.name.partition(",")[0])
            if should_scan or name in GOOD:
                print(name, end=" ")
                if bool(findings_for(seeded, statements[name])) != should_scan:
                    wrong.append((seeded.engine.name, name))
    assert wrong == []


def test_a_count_that_cannot_be_trusted_is_no_bound(databases, tmp_path, is_tidb):
    """Both read 20,480 rows, and TiDB's built-in store reports none."""
    statements = examples_project(tmp_path).statements
    for seeded in databases:
        [recounted] = findings_for(seeded, statements["LimitOverScan"])
        assert recounted.rule == "rows-examined" and "examined 20,48" in recounted.problem
        [hidden] = findings_for(seeded, statements["AggregateOverScan"])
        is_counted = not is_tidb or "examined 20,48" in hidden.problem
        assert hidden.rule == ("rows-examined" if is_counted else "untrusted-count")


async def few_steps(v):
    await v.call("snapshot", "reader", "GET W/snapshot")
    await v.call("history", "reader", f"GET W/scopes/{v.world.hot}/messages", grows="it does not")
    await v.call("", "veteran", "GET /api/v1/workspaces", limit=1)
    await v.call(
        scenario.WITHOUT_UNREAD, "veteran", "GET /api/v1/workspaces", includeUnread=False, limit=1
    )
    await v.call(scenario.WARM_UNREAD, "veteran", "GET /api/v1/workspaces", limit=1)
    await v.call(
        scenario.LARGE_SEND, "reader", f"POST W/scopes/{v.world.hot}/messages", {"body": "a"}
    )


def spoil_the_server(monkeypatch):
    read_index, decide = snapshot.read_index, Post.decide

    async def walk_every_scope(store, member_id, limit):
        async for _ in store.joined_scope_ids(member_id, 200):
            pass
        return await read_index(store, member_id, limit)

    async def ask_the_database(runtime, member):
        return bool(await runtime._store.q.marker_list_window(starts=[(member.id, "")], limit=1))

    async def fan_out_under_a_workspace_lock(post, mutation):
        result = await decide(post, mutation)
        q, scope = mutation.q, mutation.locked[post.scope_id]
        await q.workspace_lock_owners(id=scope.workspace_id)
        await q.member_set_role(role="member", id="mem_none", workspace_id=scope.workspace_id)
        await q.member_set_gone(state="removed", id="mem_none", workspace_id=scope.workspace_id)
        everyone = await q.membership_list_members(
            scope_id=scope.id, state="joined", after_member_id="", limit=2 * scope.member_count
        )
        await q.marker_save(
            [rows.MemberScopeSyncDirty(member_id, scope.id, 0) for member_id in everyone]
        )
        await q.marker_list_window(starts=[(everyone[0], "")], limit=1)
        return result

    monkeypatch.setattr(snapshot, "read_index", walk_every_scope)
    monkeypatch.setattr(UnreadRuntime, "has_unread", ask_the_database)
    monkeypatch.setattr(Post, "decide", fan_out_under_a_workspace_lock)


def test_a_server_that_amplifies_is_caught(databases, monkeypatch):
    spoil_the_server(monkeypatch)
    for seeded in databases:
        project, run = seeded.project, play(seeded, [few_steps])
        findings = [
            *amplification.check(run),
            *plans.check(project, replace(run, sizes=run.sizes | {"users": 3})),
            *workspace_row.check_transactions(project, run.executions),
        ]
        found = {(finding.rule, finding.subject) for finding in findings}
        assert found >= {
            ("amplification", "MembershipListScopes"),
            ("amplification", "MarkerSave"),
            ("warm-unread", "MarkerListWindow"),
            ("workspace-row", "WorkspaceLockOwners"),
            ("workspace-row", "MemberSetRole"),
            ("hot-key", "MemberSetGone"),
            ("page-after-write", "MarkerListWindow"),
            ("rows-examined", "MembershipListMembers"),  # No one call may ask for so many.
            ("unexercised", "ReactionInsert"),
            ("unexercised", "POST W/read-all"),
            ("thin-data", "UserGet"),
        }
        assert ("hot-key", "MemberSetRole") not in found
        assert "needless-exception" in rules_of(findings)
        assert any(re.search(r"1,00. to 10,00. rows written", f.problem) for f in findings)


def test_what_is_seeded_does_not_depend_on_the_date(databases):
    created = "SELECT created_at FROM scopes WHERE id = %s"
    assert list(run_sql(databases[0].url, created, (TENFOLD.hot,))) == [(SEEDED_AT,)]


async def a_snapshot(v):
    await v.call("snapshot", "reader", "GET W/snapshot")


def run_of(seeded, scene):
    run_sql(seeded.url, "DELETE FROM servers")  # Each run leaves its row, for the next to read.
    return play(seeded, [scene])


def budgets_of(seeded, scene):
    """As `--record` would leave them, once the seeded rows have been caught up with."""
    run_of(seeded, scene)
    recorded = Evidence(seeded.project)
    recorded.on = {engine: Figures() for engine in ENGINES}
    recorded.on[seeded.engine.name] = budgets.figures_of(seeded.project, run_of(seeded, scene))
    return recorded


SOME = [TENFOLD.quiet(number) for number in range(50)]


async def point_reads(q):
    for scope_id in SOME:
        await q.scope_list(ids=[scope_id])


async def the_same_read(q):
    for _ in SOME:
        await q.user_get(id=TENFOLD.user("reader"))


async def a_full_page_of_each(q):
    for scope_id in SOME:
        await q.membership_list_members(
            scope_id=scope_id, state="joined", after_member_id="", limit=2
        )


async def batches(q):
    for _ in SOME:
        await q.scope_list(ids=SOME)


async def pages(q):
    after = ""
    for _ in SOME:
        *_, after = await q.membership_list_members(
            scope_id=TENFOLD.hot, state="joined", after_member_id=after, limit=5
        )


def test_a_loop_breaks_the_budget_and_is_n_plus_one_unless_it_pages_or_batches(databases):
    seeded, read_index = databases[0], snapshot.read_index
    recorded = budgets_of(seeded, a_snapshot)
    assert list(budgets.check(recorded, run_of(seeded, a_snapshot))) == []
    for loop, query, is_n_plus_one in (
        (point_reads, "ScopeList", True),
        (the_same_read, "UserGet", True),
        (a_full_page_of_each, "MembershipListMembers", True),
        (batches, "ScopeList", False),
        (pages, "MembershipListMembers", False),
    ):

        async def with_the_loop(store, *arguments, loop=loop):
            await loop(store.q)
            return await read_index(store, *arguments)

        with patch.object(snapshot, "read_index", with_the_loop):
            run = run_of(seeded, a_snapshot)
        [over] = budgets.check(recorded, run)
        assert (over.rule, over.file) == ("budget", "tests/guardrails/test_live.py")
        assert over.problem.endswith(f"; 50 more of {query}")
        found = [(finding.rule, finding.subject) for finding in repeats.check(run)]
        assert found == [("n-plus-one", query)] * is_n_plus_one, loop.__name__
        run.steps["snapshot"].repeats = "a reason"
        assert rules_of(repeats.check(run)) == (set() if is_n_plus_one else {"needless-exception"})


async def a_user(v):
    await v.call("create a user", "operator", "POST /api/v1/users", {"name": "new"})


def test_round_trips_have_a_budget_of_their_own_and_a_saving_must_be_recorded(databases):
    seeded, add = databases[0], Packet.add
    with patch.object(Packet, "add", lambda p, *s: not p.statements and add(p, *s)):
        one_by_one, run = budgets_of(seeded, a_user), run_of(seeded, a_user)
    [over] = budgets.check(budgets_of(seeded, a_user), run)
    assert "5 round trips where its budget is" in over.problem and "statements" not in over.problem

    run = run_of(seeded, a_user)
    saved = [(finding.rule, finding.subject) for finding in budgets.check(one_by_one, run)]
    assert saved == [("stale-evidence", "steps")] * (seeded.engine.name == MYSQL)
    one_by_one.on[seeded.engine.name].steps.clear()
    assert [f.problem for f in budgets.check(one_by_one, run)] == ["it has no recorded budget"]


def test_other_rows_are_stale_only_on_the_mysql_that_recorded_them(databases):
    seeded = databases[0]
    recorded, run = budgets_of(seeded, a_snapshot), run_of(seeded, a_snapshot)
    figures = recorded.on[seeded.engine.name]
    assert list(budgets.check(recorded, run, is_temporary=True)) == []
    figures.queries["MemberGetByUser"].rows = 7
    problem = "`MemberGetByUser`; the first has rows 1, and is recorded with 7"
    found = [problem in f.problem for f in budgets.check(recorded, run, is_temporary=True)]
    assert found == [True] * (seeded.engine.name == MYSQL)
    assert list(budgets.check(recorded, run)) == []
    figures.version = "another"
    assert list(budgets.check(recorded, run, is_temporary=True)) == []


def test_a_send_pays_for_its_delivery(databases):
    run = play(databases[0], [], [scenario.live])
    [step] = run.by_step()["send, and deliver to a socket"]
    assert {"MessageInsert", "StreamAppend"} <= {execution.statement.name for execution in step}


async def a_crowd(v):
    made = [
        await v.call("", "owner", "POST W/scopes", {"type": "channel", "name": name})
        for name in "abc"
    ]
    paths = [f"POST W/scopes/{scope['scopeId']}/messages" for scope in made] * 8
    await asyncio.gather(*(v.call("", "owner", path, {"body": "at once"}) for path in paths))


def test_stalls_do_not_change_how_sends_share_their_commits(databases):
    seeded, chance = databases[0], random.Random(0)
    measure = seeded.engine.measure

    def sends():
        ran = [e for e in play(seeded, [], [a_crowd]).executions if e.caller.endswith("/messages")]
        return [(e.statement.name, e.bound, e.round_trip - ran[0].round_trip) for e in ran]

    async def stalling(ask, sql, **options):
        await ask(f"DO SLEEP({chance.choice([0] * 9 + [0.12])})")
        time.sleep(chance.random() / 200)
        return await measure(ask, sql, **options)

    calm = sends()
    assert max(bound for name, bound, _ in calm if name == "MessageInsert") > 1
    with patch.object(seeded.engine, "measure", stalling):
        assert sends() == calm


def test_a_request_that_walks_every_workspace_is_caught(databases, monkeypatch):
    read_index = snapshot.read_index

    async def walk_first(store, member_id, limit):
        await store.q.member_list_leaving(limit=1)
        return await read_index(store, member_id, limit)

    monkeypatch.setattr(snapshot, "read_index", walk_first)
    [finding] = set(isolation.check(play(databases[-1], [a_snapshot])))
    assert (finding.rule, finding.subject) == ("isolation", "MemberListLeaving")


def test_migrations_that_differ_from_the_bootstrap_are_caught(database_server_url, tmp_path):
    record = (
        "CREATE TABLE schema_migrations "
        "(version INT PRIMARY KEY, name VARCHAR(200), applied_at BIGINT);\n"
    )
    files = {
        "sql/bootstrap.sql": record + notes("KEY by_author (author_id)"),
        "schema/0001_first.sql": record + notes(),
    }
    [finding] = replay.check(checkout(tmp_path, files), database_server_url)
    assert (finding.rule, finding.subject) == ("replay", "notes")
    assert "only sql/ has KEY `by_author`" in finding.problem
    mended = {"schema/0002_index.sql": "ALTER TABLE notes ADD KEY by_author (author_id);"}
    assert list(replay.check(checkout(tmp_path, mended), database_server_url)) == []
