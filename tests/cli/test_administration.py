import re

import pytest
from typer.testing import CliRunner

from agentteam.cli import cli, remote
from agentteam.errors import CommandError
from tests.files.pictures import picture


def test_the_operator_sends_someone_away(run, team, alice, tmp_path):
    owner, photo = team.owner, tmp_path / "photo.png"
    in_team, name = ("-w", owner.workspace_id), f"Zoë {owner.id}"
    run("user", "change", owner.user_id, "--name", name, "--title", "Founder")
    listed = run("user", "list", "--name", name.upper())
    assert listed == f"{owner.user_id}\tactive\t{name}\tFounder\n"
    photo.write_bytes(picture())
    run("user", "picture", owner.user_id, str(photo))
    assert alice.get(f"/members/{owner.id}")["pictureId"]
    run("user", "picture", owner.user_id, "--remove")
    run("workspace", "rename", "Acme", "--as", owner.user_id)
    [feed] = run("workspace", "add-service", "feed", "--read-only", "--json", token=owner.token)
    found = run("token", "whose", stdin=f"\ufeff{feed['token']}\r\n".encode())
    assert f"{feed['memberId']} (feed)" in found and "read-only" in found

    report = run("user", "deactivate", owner.user_id)
    assert f"{owner.user_id}\tdeactivated" in report
    assert f"{owner.workspace_id}\towner\tAcme" in report
    assert f"{owner.workspace_id}\tservice_account\t{feed['memberId']}\tfeed" in report
    with pytest.raises(CommandError, match="deactivated"):
        run("workspace", "list", "--as", owner.user_id)
    run("workspace", "appoint-owner", alice.user_id, *in_team)
    members = run("workspace", "members", token=alice.token)
    assert "Founder\tdeactivated" in members and f"feed\tcreated by {owner.id}" in members

    log = run("audit", token=alice.token)
    assert log == run("audit", *in_team, "--limit", "0")
    assert f"operator as {owner.id} ({name})\tworkspace.changed" in log
    assert f"\toperator\tmember.role_changed\t{alice.id} (alice)" in log
    [newest] = run("audit", "--user", owner.user_id, "--limit", "1", "--json")
    assert newest["action"] == "user.deactivated"
    assert "\tactive\t" in run("user", "reactivate", owner.user_id)
    assert f"user.reactivated\t{owner.user_id} ({name})" in run("audit", "--accounts")


def test_a_token_with_limits(run, alice):
    options = ("--name", "backup", "--expires-in", " 90D", "--read-only")
    [issued] = run("token", "create", alice.user_id, *options, "--json")
    line = rf"{issued['tokenId']}\t.* UTC\tbackup\tread-only, until 2.* UTC"
    assert re.search(line, run("token", "list", alice.user_id))
    assert alice.user_id in run("token", "whose", issued["tokenId"])
    with pytest.raises(CommandError, match="read-only"):
        run("send", alice.channel(), "hello", token=issued["token"])


@pytest.mark.parametrize(
    "words",
    [
        "token create usr_1 --expires-in 90",
        "token whose atk_secret",
        "user change usr_1",
        "user picture usr_1",
    ],
)
def test_a_mistake_is_refused_before_any_call(words):
    refused = CliRunner().invoke(cli, [*words.split(), "--url", "not a server"])
    assert refused.exit_code == 2 and "give " in refused.output and "secret" not in refused.output


async def test_a_long_command_borrows_again_and_gives_all_back(server, alice, monkeypatch):
    monkeypatch.setenv("AGENTTEAM_ADMIN_TOKEN", server.admin_token)
    async with remote.acting(server.url, alice.user_id) as client:
        first = await client.transport.headers()
        assert await client.transport.headers() == first
        later = remote.time.time() + remote.BORROW_SECONDS * 0.6
        monkeypatch.setattr(remote.time, "time", lambda: later)
        assert await client.transport.headers() != first
        assert len([token async for token in client.tokens(alice.user_id)]) == 3
    assert len(alice.get(f"/api/v1/users/{alice.user_id}/tokens")["tokens"]) == 1
