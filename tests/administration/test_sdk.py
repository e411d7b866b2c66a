"""The Python SDK's calls for administering. The command line's tests reach the others."""

import agentteam_client as sdk

from testkit.proxy import Proxy
from tests.files.pictures import opened, picture


async def test_a_lost_answer_creates_nothing_twice(alice):
    async with Proxy(alice.server.url) as network, sdk.Client(network.url, alice.token) as client:
        network.lose_reply(b"clientRequestId")
        created = await client.create_workspace("once")
        assert network.faulted.is_set()
        assert [w.name async for w in client.workspaces()].count("once") == 1
        workspace = client.workspace(created.workspace_id)
        network.lose_reply(b"clientRequestId")
        channel = await workspace.create_channel("once", visibility="public")
        assert [scope.scope_id async for scope in workspace.scopes()] == [channel.scope_id]


async def test_a_user_sets_their_own_profile(alice):
    async with sdk.Client(alice.server.url, alice.token) as client:
        user_id, workspace = alice.user_id, client.workspace(alice.workspace_id)
        await client.change_user(user_id, title="Support")
        assert (await client.change_user(user_id, name="Ana")).title == "Support"
        user = await client.set_picture(user_id, picture())
        member = await workspace.member(alice.id)
        assert (member.name, member.title, member.picture_id) == ("Ana", "Support", user.picture_id)
        shown = await workspace.member_picture(alice.id)
        assert shown == await client.picture(user_id) and opened(shown).format == "WEBP"
        assert (await client.change_user(user_id, title=None)).title is None
