"""What the API returns once all writing has ended. These reads extend nobody's stream."""

from dataclasses import dataclass, field

from chaos.history import StoredMessage, StoredScope, Surprise
from chaos.team import Person, Team
from chaos.waiting import for_each
from chaos.wire import decode_messages


@dataclass
class Stored:
    scopes: dict[str, StoredScope] = field(default_factory=dict)
    changed: dict[str, list[StoredMessage]] = field(default_factory=dict)
    """By scope: the messages with a later revision, or with reactions."""
    paths: dict[str, str] = field(default_factory=dict)
    """By key, for the messages that are more than a text."""
    read_seqs: dict[tuple[str, str], int] = field(default_factory=dict)
    """By member and scope."""


async def read_back(team: Team) -> Stored:
    stored = Stored({room: StoredScope(room, {}, []) for room in team.rooms})
    people = {person.member_id: person for person in team.people}

    async def read_messages(scope: StoredScope) -> None:
        path = f"{team.base}/scopes/{scope.scope}"
        scope.floor = (await team.manage("GET", f"/scopes/{scope.scope}")).get("floorSeq", 0)
        messages, has_more = scope.messages, True
        while has_more:
            query = f"afterSeq={messages[-1].seq if messages else 0}&limit=200"
            answer = await team.client.request(team.owner.token, "GET", f"{path}/messages?{query}")
            page = decode_messages(answer.content)
            has_more = page.has_more
            for message in page.messages:
                messages.append(kept := message.stored())
                if kept.extras or kept.reactions:
                    stored.paths[kept.key] = f"/scopes/{scope.scope}/messages/{message.message_id}"
                if kept.extras and (thread := kept.extras.thread):
                    stored.scopes[thread] = StoredScope(thread, {}, [], scope.scope, kept.seq)
        before_seq = None if scope.parent or not scope.floor else scope.floor + 1
        while before_seq is not None:
            query = f"kept-threads?beforeSeq={before_seq}"
            roots = await team.manage("GET", f"/scopes/{scope.scope}/{query}")
            before_seq = roots["nextBeforeSeq"]
            for root in roots["messages"]:
                thread = root["thread"]["scopeId"]
                stored.scopes[thread] = StoredScope(thread, {}, [], scope.scope, root["seq"])
        stored.changed[scope.scope] = [m for m in messages if m.revision > 1 or m.reactions]

    async def read_rooms(person: Person) -> None:
        page = await team.client.call(person.token, "GET", team.base + "/scopes?limit=200")
        for scope in page["scopes"]:
            if (room := stored.scopes.get(scope["scopeId"])) is None:
                team.history.add(Surprise(f"{person.member_id} is still in {scope}"))
            else:
                room.members[person.member_id] = scope["effectiveFromSeq"]

    async def read_followers(thread: StoredScope) -> None:
        for member_id in stored.scopes[thread.parent].members.keys() & people:
            path = f"{team.base}/scopes/{thread.scope}"
            seen = await team.client.call(people[member_id].token, "GET", path)
            if seen["joined"]:
                thread.members[member_id] = seen["effectiveFromSeq"]

    await for_each(list(stored.scopes.values()), read_messages)
    await for_each([team.owner, *team.agents, *team.people], read_rooms)
    threads = [scope for scope in stored.scopes.values() if scope.parent]
    await for_each(threads, read_messages)
    await for_each(threads, read_followers)
    return stored
