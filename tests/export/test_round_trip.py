"""Export, then import, gives each person the workspace that they had."""

import json
import os
import random
import re

import pytest

from agentteam.mentions import CHANNEL, replace_mentions
from tests.export.kit import agentteam, export
from tests.files.pictures import picture
from tests.support.team import Person, path_of

SEEDS = range(int(os.environ.get("AGENTTEAM_ROUND_TRIPS", "2")))
STEPS = 120
CHANNELS = [
    "general",
    "General",
    "../up",
    "users.json",
    "发布 🚀",
    "a/b",
    "a-b",
    "__uploads",
    "CON",
]
FILES = ["plan.pdf", "PLAN.pdf", "a: b?.tar.gz", "2020-01-01.json", ".env", "图" * 200 + ".txt"]
REACTIONS = ["👍", "👍🏽", "❤️", "🇯🇵", "+1", "thumbsup", "ship it"]
PIECES = [
    *[
        "hello",
        " ",
        "\n",
        "\r\n",
        "\t",
        "**bold**",
        "*it*",
        "~one~",
        "\\*",
        "# ",
        "> ",
        "- ",
        "你好",
    ],
    *["`", "\n```py\n", "[a](https://x.test/?a=1&b=2)", "&amp;", "<b>", ":tada:", "🎉", "\u2028"],
    *["<@channel>", "<!here>", "<@U123>", "<#C1|x>", "long " * 220],
]
ACTIONS = [{"actionId": "yes", "label": "Yes"}, {"actionId": "no", "label": "No"}]


class History:
    """Random use of a workspace. What the server refuses just does not happen."""

    def __init__(self, team, rng):
        self.rng, self.owner = rng, team.owner
        roles = {"Zoë": "admin", "小明": "member", "guest": "guest", "leaver": "member"}
        self.people = [team.owner, *(team.add(name, role) for name, role in roles.items())]
        made = team.owner.post("/service-accounts", name="deploys")
        bot = Person(team.server, made["token"], None, team.owner.workspace_id, made["memberId"])
        self.rosters, self.messages = {}, []
        for at, name in enumerate(rng.sample(CHANNELS, 4)):
            others = rng.sample([*self.people[1:], bot], 3)
            is_public = at % 2 and name != "General"
            visibility = "public" if is_public else "private"
            scope_id = self.owner.channel(*others, visibility=visibility, name=name)
            self.owner.patch(f"/scopes/{scope_id}", topic=rng.choice(["", "a <b> & *c* :tada:"]))
            self.rosters[scope_id] = [self.owner, *others]
            if is_public:
                self.owner.patch("/default-channels", scopeIds=[scope_id])
        channels = list(self.rosters)
        for size in (1, 2, 3):
            first, *others = group = rng.sample(
                [p for p in self.people if p != self.people[3]], size
            )
            self.rosters[first.dm(*others)] = group
        steps = [self.send] * 3 + [self.reply, self.react] * 2 + [self.edit, self.delete]
        for scope_id in self.rosters:
            self.send(scope_id)
        for _ in range(STEPS):
            rng.choice(steps)()
        self.owner.patch(
            f"/scopes/{channels[0]}", removeMemberIds=[self.rosters[channels[0]][1].id]
        )
        self.owner.patch(f"/scopes/{rng.choice(channels)}", archived=True)
        self.owner.delete(f"/members/{self.people.pop().id}")

    def body(self):
        mention = f" <@{self.rng.choice(self.people).id}> "
        return "".join(self.rng.choices([*PIECES, mention, mention], k=5)) + "."

    def post(self, home_id, path):
        rng, fields = self.rng, {"body": self.body()}
        author, kind = rng.choice(self.rosters[home_id]), rng.randrange(10)
        if kind == 0:
            contents = [b"", picture(), rng.randbytes(100)]
            ids = [author.upload(home_id, rng.choice(contents), n) for n in rng.sample(FILES, 2)]
            fields = {"fileIds": ids} | rng.choice([{}, fields])
        elif kind == 1:
            fields |= {"actions": ACTIONS, **rng.choice([{}, {"actorIds": [self.owner.id]}])}
        elif kind == 2:
            fields["streaming"] = True
        sent = author.request("POST", path, fields)
        if not sent.is_success:
            return
        self.messages.append((home_id, author, message := sent.json()["message"]))
        if kind == 1 and rng.randrange(3):
            self.owner.request("POST", path_of(message) + "/actions", {"actionId": "no"})
        elif kind == 2:
            author.post(path_of(message) + rng.choice(["/stop", "/finish"]))

    def send(self, scope_id=None):
        scope_id = scope_id or self.rng.choice(list(self.rosters))
        self.post(scope_id, f"/scopes/{scope_id}/messages")

    def reply(self):
        home_id, _, root = self.rng.choice(self.messages[:10])
        self.post(home_id, path_of(root) + "/thread")

    def react(self):
        home_id, _, message = self.rng.choice(self.messages[-3:])
        body = {"reaction": self.rng.choice(REACTIONS)}
        self.rng.choice(self.rosters[home_id]).request(
            "POST", path_of(message) + "/reactions", body
        )

    def edit(self):
        _, author, message = self.rng.choice(self.messages)
        author.request("PATCH", path_of(message), {"body": self.body()})

    def delete(self):
        _, author, message = self.rng.choice(self.messages)
        author.request("DELETE", path_of(message))


class View:
    """All that some people can read, with members' names in place of their ids."""

    def __init__(self, people):
        self.owner, self.names, self.contents = people[0], {}, {}
        self.seen = self.named(
            {
                "name": self.owner.get("")["name"],
                "members": sorted(
                    (m["name"], m["role"], m["kind"]) for m in self.owner.get("/members")["members"]
                ),
                "defaults": [
                    self.owner.get(f"/scopes/{scope_id}")["name"]
                    for scope_id in self.owner.get("/default-channels")["scopeIds"]
                ],
                "scopes": [self.scopes_of(person) for person in people],
            }
        )

    def name(self, member_id):
        if member_id not in self.names:
            self.names[member_id] = self.owner.get(f"/members/{member_id}")["name"]
        return self.names[member_id]

    def named(self, value):
        """But for ids in code, which are text, and stay as they were."""
        text = json.dumps(value)
        return json.loads(re.sub(r'(?<=")mem_\w{20}', lambda found: self.name(found[0]), text))

    def scopes_of(self, person):
        found = {}
        for which in ("all", "archived"):
            for scope in person.get("/scopes", filter=which, limit=200)["scopes"]:
                scope_id = scope["scopeId"]
                if scope["type"] == "thread":
                    continue
                if scope_id not in self.contents:
                    roster = person.get(f"/scopes/{scope_id}/members")["members"]
                    self.contents[scope_id] = {
                        "roster": sorted(member["name"] for member in roster),
                        "messages": self.messages(person, scope_id),
                    }
                title = scope["name"] or " ".join(sorted(map(self.name, scope["memberIds"])))
                same = ("type", "topic", "visibility", "archived", "joined", "createdBy")
                found[title] = {key: scope[key] for key in same} | self.contents[scope_id]
        return found

    def messages(self, person, scope_id):
        found = []
        for message in person.history(scope_id):
            replies = (
                self.messages(person, message["thread"]["scopeId"]) if message["thread"] else []
            )
            seen = {key: message[key] for key in ("authorMemberId", "createdAt", "deleted")}
            if not message["deleted"]:
                seen |= self.details(person, message)
            if replies or not message["deleted"]:
                found.append(seen | {"replies": replies})
        return found

    def details(self, person, message):
        same = ("editedAt", "state", "actions", "actorIds", "decision", "reactions")
        reactors = person.get(path_of(message) + "/reactors") if message["reactions"] else {}
        return {key: message.get(key) for key in same} | {
            "body": replace_mentions(
                message["body"], lambda key: "@" + (key if key == CHANNEL else self.name(key))
            ),
            "reactors": sorted(
                (self.name(each["memberId"]), each["reaction"])
                for each in reactors.get("reactors", ())
            ),
            "files": [
                file | {"fileId": person.download(file["fileId"]).content.hex()}
                for file in message["files"]
            ],
        }


@pytest.mark.parametrize("seed", SEEDS)
def test_export_then_import_gives_the_same_workspace(team, tmp_path, seed):
    people = History(team, random.Random(seed)).people
    before = View(people).seen
    totals = export(team, tmp_path / "out", "--private")

    words = ("import", "slack", tmp_path / "out", "--owner", team.owner.user_id, "--json")
    report = json.loads(agentteam(team.server, *words, "--owner-is", "owner").splitlines()[-1])

    assert set(report["skippedBecause"]) <= {"deleted"} and not report["changed"]
    assert report["messages"] == totals["messages"] > STEPS / 3
    copies = [Person(team.server, p.token, p.user_id, report["workspaceId"]) for p in people]
    ids = {member["name"]: member["memberId"] for member in copies[0].get("/members")["members"]}
    for person in copies[1:]:
        member_id = ids[person.get("/api/v1/me")["name"]]
        code = copies[0].post("/invitations", memberId=member_id)["code"]
        person.post("/api/v1/invitations/accept", code=code)
    assert View(copies).seen == before
