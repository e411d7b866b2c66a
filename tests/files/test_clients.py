"""The Python SDK, the command line and MCP."""

import base64
import random

import pytest
from agentteam_client import AgentTeamError, ApiError, Client
from typer.testing import CliRunner

from agentteam.cli import cli
from testkit.proxy import Proxy
from tests.files.kit import share
from tests.files.pictures import opened, picture
from tests.mcp_server.test_mcp import connect, problem, use

CONTENT = random.Random(1).randbytes(1_500_000) * 8


async def test_the_sdk_goes_on_when_a_transfer_is_cut(server, alice, room, tmp_path):
    source, copy = tmp_path / "数据.bin", tmp_path / "copy"
    source.write_bytes(CONTENT)
    async with Proxy(server.url) as proxy, Client(proxy.url, alice.token) as client:
        team = client.workspace(alice.workspace_id)
        proxy.lose_reply(b"/files?name=")
        file, image = await team.upload(room, source), await team.upload(room, picture(), "a.png")
        message = await team.send(room, "", file_ids=[file.file_id, image.file_id])
        assert message.files == [file, image] and (file.name, image.image.width) == (
            "数据.bin",
            300,
        )
        assert opened(await team.thumbnail(image.file_id)).size == (300, 200)

        chunks = []

        async def cut_after_the_first(chunk):
            chunks.append(chunk)
            if len(chunks) == 1:
                await proxy.cut()

        await team._fetch(team._path("files", file.file_id), cut_after_the_first)
        assert b"".join(chunks) == CONTENT == await team.download(file.file_id)

        await team.save_file(file.file_id, copy)
        unsent = await team.upload(room, b"x", "x")
        await team.discard_file(unsent.file_id)
        with pytest.raises(ApiError, match="no such file"):
            await team.save_file(unsent.file_id, copy)
        assert copy.read_bytes() == CONTENT and set(tmp_path.iterdir()) == {source, copy}
        with pytest.raises(AgentTeamError, match="not an ordinary file"):
            await team.upload(room, tmp_path)


def test_the_command_line_sends_once_and_gets(server, alice, room, tmp_path):
    def run(*words):
        variables = {"AGENTTEAM_URL": server.url, "AGENTTEAM_TOKEN": alice.token}
        result = CliRunner().invoke(cli, list(map(str, words)), env=variables)
        assert result.exit_code == 0, (result.output, result.exception)

    (tmp_path / "a.txt").write_text("hello")
    for _ in range(2):
        run("send", "general", "--file", tmp_path / "a.txt", "--id", "once")
    [message] = alice.history(room)
    run("files", "get", message["files"][0]["fileId"], tmp_path / "b.txt")
    assert (tmp_path / "b.txt").read_text() == "hello"


async def test_mcp_reads_text_in_pages_and_shows_an_image(alice, bob, carol, room):
    text = "数" * 30_000
    text_id, image_id, binary_id = (
        share(alice, room, content)[1] for content in (text.encode(), picture(), b"\xff\x00")
    )
    async with connect(bob) as client:
        pages, offset = [], 0
        while offset is not None:
            pages.append(await use(client, "read_file", fileId=text_id, offset=offset))
            offset = pages[-1]["nextOffset"]
        assert len(pages) == 3 and "".join(page["text"] for page in pages) == text
        _, image = (await client.call_tool("read_file", {"fileId": image_id})).content
        assert opened(base64.b64decode(image.data)).size == (300, 200)
        assert "UTF-8" in await problem(client, "read_file", fileId=binary_id)
        assert "offset" in await problem(client, "read_file", fileId=text_id, offset=-1)
    async with connect(carol) as client:
        assert "no such file" in await problem(client, "read_file", fileId=text_id)
