"""Commands as processes, whose input and output are in odd encodings, closed or full."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from testkit.server import AGENTTEAM, environment

TEXT = "café 東京 😀"
BARE_C_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


@pytest.fixture
def run(alice):
    def invoke(*words, redirect="", variables=None, stdin=b"", stdout=subprocess.PIPE):
        env = environment(url=alice.server.url, token=alice.token) | (variables or {})
        command = ["sh", "-c", f'exec "$@" {redirect}', "sh", *AGENTTEAM, *words]
        result = subprocess.run(
            command, env=env, input=stdin, stdout=stdout, stderr=subprocess.PIPE, check=False
        )
        assert result.stderr.count(b"\n") <= 1, result.stderr.decode(errors="replace")
        return result

    return invoke


@pytest.mark.parametrize(
    ("variables", "encoding"),
    [({"PYTHONIOENCODING": "latin-1"}, "latin-1"), (BARE_C_LOCALE, "ascii")],
)
def test_what_an_encoding_lacks_is_escaped(run, alice, variables, encoding):
    room = alice.channel(name=TEXT)
    listed = run("workspace", "scopes", variables=variables).stdout
    assert TEXT.encode(encoding, "backslashreplace") in listed or TEXT.encode() in listed
    sent = run("send", room, "--json", variables=variables, stdin=TEXT.encode()).stdout
    assert json.loads(sent.decode("ascii"))["body"] == TEXT
    assert run("token", "create", "--help", variables=variables).returncode == 0


def test_input_may_be_in_the_encoding_of_the_environment(run, alice):
    room = alice.channel()
    run("send", room, variables={"PYTHONIOENCODING": "latin-1"}, stdin="café".encode("latin-1"))
    assert [message["body"] for message in alice.history(room)] == ["café"]


def test_closed_streams(run, alice):
    room = alice.channel()
    assert b"blank" in run("send", room, redirect="<&-").stderr
    assert run("send", room, "hi", "--json", redirect=">&- 2>&-").returncode == 0
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer) as pipe:
        result = run("tail", room, stdout=pipe)
    assert (result.returncode, result.stderr) == (1, b"")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk(run):
    result = run("workspace", "list", redirect=">/dev/full")
    assert result.returncode == 1 and b"No space left" in result.stderr
