"""The counts on long messages, which the last release reads only from the messages' rows."""

import subprocess

import pytest

from agentteam.im.messages.rollback import PAGE
from testkit.server import AGENTTEAM, ServerProcess
from testkit.waiting import eventually
from tests.support.tables import count_rows, wait_for_backfills
from tests.support.team import Team, path_of


@pytest.mark.timeout(300)
def test_both_versions_agree_through_an_upgrade_and_a_rollback(release, database_url, tmp_path):
    old = ServerProcess(tmp_path / "old", database_url, command=release.agentteam)
    new = ServerProcess(tmp_path / "new", database_url)

    def change(server, root, reaction):
        owner.on(server).post(path_of(root) + "/reactions", reaction=reaction)
        owner.on(server).reply(root, reaction)

    def counts(server):
        first = owner.on(server).history(room)[0]
        return "".join(r["reaction"] for r in first["reactions"]), first["thread"]["replyCount"]

    def summaries():
        return count_rows(database_url, "message_summaries")

    try:
        owner = Team(old.start()).owner
        room = owner.channel()
        roots = [owner.send(room, "x" * 2_000) for _ in range(PAGE + 1)]
        change(new.start(), roots[0], "a")
        change(old, roots[0], "b")
        assert (counts(old), counts(new), summaries()) == (("ab", 2), ("ab", 2), 0)

        old.stop()
        wait_for_backfills(database_url)
        for root in roots:
            change(new, root, "c")
        assert (counts(new), summaries()) == (("abc", 3), len(roots))

        subprocess.run([*AGENTTEAM, "prepare-rollback"], env=new.env, check=True, timeout=120)
        change(new, roots[0], "d")
        of_old, of_new = owner.on(old.start()).history(room), owner.on(new).history(room)
        assert of_old == [{key: message[key] for key in of_old[0]} for message in of_new]
        change(old, roots[0], "e")
        owner.delete(path_of(roots[-1]))
        assert counts(old) == counts(new) == ("abcde", 5)

        old.stop()
        eventually(lambda: summaries() == len(roots) - 1)
        change(new, roots[0], "f")
        assert counts(new) == ("abcdef", 6)
    finally:
        old.kill()
        new.kill()
