import json

from typer.testing import CliRunner

from agentteam.cli import cli


def sent_file(person, scope_id, content=b"bytes", name="notes.txt"):
    file_id = person.upload(scope_id, content, name)
    person.send(scope_id, "", fileIds=[file_id])
    return file_id


def agentteam(server, *words, **variables):
    """Runs a command in this process, beside the server. Returns what it printed, or raises."""
    given = {"database_url": server.database_url, "data_dir": server.data_dir, "url": server.url}
    env = {f"AGENTTEAM_{name.upper()}": str(value) for name, value in (given | variables).items()}
    result = CliRunner().invoke(cli, list(map(str, words)), env=env, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def export(team, folder, *options, **variables):
    words = ("export", folder, "-w", team.owner.workspace_id, "--json", *options)
    return json.loads(agentteam(team.server, *words, **variables))


def read(path):
    return json.loads(path.read_bytes())


def messages_in(folder):
    return [message for day in sorted(folder.glob("*.json")) for message in read(day)]


def all_bytes(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())


def exports_logged(team):
    entries = team.owner.get("/audit-log")["entries"]
    return [entry for entry in entries if entry["action"] == "export.created"]


def is_private(folder):
    return not any(path.stat().st_mode & 0o077 for path in [folder, *folder.rglob("*")])
