from time import monotonic

from agentteam.im import identity
from agentteam.services import open_services
from agentteam.settings import Settings


async def test_confirmations_do_not_keep_an_old_role_for_ever(server, team, bob, monkeypatch):
    settings = Settings(database_url=server.database_url, admin_token=server.admin_token)
    async with open_services(settings) as im:
        principal = await im.identity.authenticate(bob.token)
        began = monotonic()

        async def role_after(seconds):
            monkeypatch.setattr(identity, "monotonic", lambda: began + seconds)
            im.identity.confirm({bob.id}, began + seconds)
            return (await im.identity.sender(principal, bob.workspace_id)).role

        assert await role_after(0) == "member"
        team.owner.patch(f"/members/{bob.id}", role="guest")  # This server hears nothing of it.
        assert await role_after(30) == "member"
        assert await role_after(90) == "guest"
