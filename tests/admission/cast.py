"""A workspace with one private channel, and every kind of caller."""

import secrets
from functools import cached_property

from tests.agents.kit import delivery_id
from tests.files.pictures import picture
from tests.support.team import Person, Team

SECRET = "quetzalcoatl"
JOINED = ("owner", "admin", "member", "guest", "agent", "service")
"""In the channel, which `author` made."""
INSIDERS = (*JOINED, "bystander")
CALLERS = (
    *INSIDERS,
    "outsider",
    "foreigner",
    "smuggler",
    "removed",
    "operator",
    "machine",
    "nobody",
    "impostor",
)


class Cast:
    """`foreigner` owns another workspace and calls ours; `smuggler` is the same user, calling
    their own workspace with our ids. `bystander` is an admin who is not in the channel."""

    def __init__(self, server):
        self.server, self.team = server, Team(server)
        self.owner, self.author = self.team.owner, self.team.add()
        machine = self.owner.post("/machines", name="box")
        self.machine_id, foreigner, removed = (
            machine["machineId"],
            Team(server).owner,
            self.team.add(),
        )
        self.callers = {
            "owner": self.owner,
            **{role: self.team.add(role, role) for role in ("admin", "member", "guest")},
            "agent": self._account(self.new_agent()),
            "service": self._account(self.new_service_account()),
            "bystander": self.team.add(role="admin"),
            "outsider": self._stranger(Person.new_user(server).token),
            "foreigner": self._stranger(foreigner.token),
            "smuggler": foreigner,
            "removed": removed,
            "operator": self._stranger(server.admin_token),
            "machine": self._stranger(machine["token"]),
            "nobody": self._stranger(None),
            "impostor": self._stranger("atk_" + secrets.token_hex(24)),
        }
        assert tuple(self.callers) == CALLERS
        self.room = self.author.channel(
            removed, *(self.callers[name] for name in JOINED), name=SECRET
        )
        self.message = self.author.send(self.room, SECRET)
        self.author.reply(self.message, SECRET)
        self.owner.delete(f"/members/{removed.id}")

    def _stranger(self, token):
        return Person(self.server, token, None, self.owner.workspace_id)

    def _account(self, created):
        return Person(
            self.server, created["token"], None, self.owner.workspace_id, created["memberId"]
        )

    def new_agent(self):
        return self.owner.post("/agents", name="agent", machineId=self.machine_id)

    def new_service_account(self):
        return self.owner.post("/service-accounts", name="service")

    def new_delivery(self):
        agent = self.callers["agent"]
        return delivery_id(agent, self.author.send(self.room, f"<@{agent.id}>"))

    def new_machine(self):
        return self.owner.post("/machines", name="spare")["machineId"]

    @cached_property
    def conversation_id(self):
        return self.author.get(f"/scopes/{self.room}")["conversationId"]

    @cached_property
    def image_id(self):
        file_id = self.author.upload(self.room, picture())
        self.author.send(self.room, "", fileIds=[file_id])
        return file_id

    @cached_property
    def members_cursor(self):
        return self.callers["member"].sync_cursor()
