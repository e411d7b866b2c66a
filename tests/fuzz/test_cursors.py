"""Whatever a cursor's reader lets through must also suit the query behind it."""

from agentteam.server import create_app
from fuzz.targets.cursors import PLACES, WRITERS
from tests.support.team import call

LARGEST = {"position": 10**16 - 1, "search": 10**6 - 1}


def cursors():
    for kind, place in PLACES.items():
        yield WRITERS[kind](*place)
        for number in (0, LARGEST.get(kind, 2**64), 10**16 - 1):
            yield WRITERS[kind](*(number if type(part) is int else part for part in place))
    yield from (f"{LARGEST['position']}.{kind}_{'f' * 20}" for kind in ("inv", "aud"))
    yield from (f"text..{10**16 - 1}..{10**16 - 1}.999999", "\0", "é", "٣.", "=" * 1_000)


def test_every_list_takes_or_refuses_every_kind(server, team):
    owner, taken = team.owner, set()
    room = owner.channel()
    owner.send(room, "word")
    ids = {"workspaceId": owner.workspace_id, "scopeId": room, "userId": owner.user_id}
    for template, methods in create_app().openapi()["paths"].items():
        parameters = {each["name"]: each for each in methods.get("get", {}).get("parameters", ())}
        in_path = {name for name, each in parameters.items() if each["in"] == "path"}
        if "cursor" not in parameters or not in_path <= ids.keys():
            continue
        path, query = template.format(**ids), {"q": "word"} if "q" in parameters else {}
        is_operators = call(server, owner.token, "GET", path, **query).status_code == 403
        token = server.admin_token if is_operators else owner.token
        for cursor in dict.fromkeys(cursors()):
            answer = call(server, token, "GET", path, cursor=cursor, **query)
            if answer.is_success:
                taken.add(template.rpartition("/")[2])
            else:
                assert answer.json()["error"]["code"] == "bad_cursor", (path, cursor, answer.text)
    assert taken >= {"conversations", "search", "members", "invitations", "users"}
