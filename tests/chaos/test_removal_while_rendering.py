"""A removal that commits on another server, at each point while a member's events are rendered."""

import itertools

from agentteam.im.events.rendering import render
from agentteam.im.events.replay import read_rows
from agentteam.services import open_services
from agentteam.settings import Settings


async def test_a_removal_hides_the_end_of_a_scope_and_never_its_middle(server, team, bob):
    owner = team.owner
    settings = Settings(database_url=server.database_url, admin_token="unused")
    async with open_services(settings) as im:
        store = im.store
        member = await store.q.member_get(id=bob.id, workspace_id=bob.workspace_id)

        async def seqs_shown(removed_after):
            """Also says whether rendering ran that many statements."""
            room, statements = owner.channel(bob), itertools.count(1)

            def remove(*_):
                if next(statements) == removed_after:
                    owner.patch(f"/scopes/{room}", removeMemberIds=[bob.id])

            with im.streams.hold(member) as stream:
                await im.streams.scan(stream)
                start = stream.head
                # The change of topic makes the first row need Bob's own standing.
                owner.patch(f"/scopes/{room}", topic="new")
                for body in ("one", "two"):
                    owner.send(room, body)
                    await im.streams.scan(stream)
                found = await read_rows(store.q, stream, start, 100)
                store.db.observers.append(remove)
                runs = await render(store, [(stream, row) for row in found])
                store.db.observers.remove(remove)
            bodies = [event.body for run in runs for event in run.events if event]
            seqs = [body.entity_seq for body in bodies if body.type == "message.created"]
            return seqs, next(statements) > removed_after

        outcomes = []
        for removed_after in itertools.count(1):
            seqs, was_removed = await seqs_shown(removed_after)
            outcomes.append(seqs)
            if not was_removed:
                break
    assert (outcomes[0], outcomes[-1]) == ([], [1, 2])
    assert all(seqs in ([], [1], [1, 2]) for seqs in outcomes), outcomes
