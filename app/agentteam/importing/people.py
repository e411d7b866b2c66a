"""An export's people and bots, as members. None of them is tied to a user here: whatever an export
says, it reaches no account."""

from typing import Literal

from agentteam.clock import now_ms
from agentteam.errors import CommandError
from agentteam.ids import derived_id
from agentteam.importing.report import Counts, fitted
from agentteam.names import as_line, email_key, name_key, visible_text
from agentteam.slack import export_format as slack
from agentteam.storage import rows
from agentteam.wire.models import Role

MAX_NAME = 100
SLACKBOT = "USLACKBOT"


def first_name_of(*names: str | None, counts: Counts, longest: int = MAX_NAME) -> str:
    """The first that can be seen, as one line; or else empty."""
    for name in names:
        if name and visible_text(line := as_line(name)):
            return fitted(line, longest, counts)
    return ""


def _role(user: slack.User) -> Role:
    """An owner who had yet to come would let the last real one leave."""
    if user.is_restricted or user.is_ultra_restricted or user.is_stranger:
        return "guest"
    return "admin" if user.is_owner or user.is_admin else "member"


class People:
    def __init__(self, workspace_id: str, counts: Counts, *, has_list: bool) -> None:
        self.members: dict[str, rows.WorkspaceMember] = {}
        self.emails: dict[str, str] = {}
        """Both by member id."""
        self.ids: dict[str, str] = {}
        """Member ids, by Slack's."""
        self.former_ids: dict[str, str] = {}
        """Member ids, by those of the workspace that was exported."""
        self._workspace_id, self._counts, self._has_list = workspace_id, counts, has_list
        self._handles: dict[str, str] = {}

    def _add(
        self, key: str, name: str, kind: Literal["human", "service"], role: Role, *, is_gone: bool
    ) -> str:
        member_id = derived_id("mem", self._workspace_id, ascii(key))
        state: Literal["removed", "active"] = "removed" if is_gone else "active"
        self.members[member_id] = rows.WorkspaceMember(
            member_id, self._workspace_id, None, kind, None, name, role, state, 1, now_ms()
        )
        self.ids[key] = member_id
        self._counts["people" if kind == "human" else "bots"] += 1
        return member_id

    def add_listed(self, user: slack.User) -> None:
        if user.id in self.ids:
            return
        profile, exact = user.profile or slack.Profile(), user.agentteam or slack.ExactUser()
        names = (user.real_name, profile.real_name, profile.display_name, user.name, user.id)
        name = first_name_of(*names, "Unknown", counts=self._counts)
        is_bot = exact.kind != "human" if exact.kind else bool(user.is_bot) or user.id == SLACKBOT
        # Slack's bots cannot come along. Ours stay, as service accounts without a token.
        is_gone = bool(user.deleted) or (is_bot and exact.kind is None)
        is_gone = is_gone if exact.removed is None else exact.removed
        kind: Literal["service", "human"] = "service" if is_bot else "human"
        member_id = self._add(user.id, name, kind, _role(user), is_gone=is_gone)
        self._handles[member_id] = user.name or ""
        if profile.bot_id:
            self.ids.setdefault(profile.bot_id, member_id)
        if exact.member_id:
            self.former_ids[exact.member_id] = member_id
        # Single sign-on must not bring back someone who was deactivated.
        if not user.deleted and email_key(profile.email or ""):
            self.emails[member_id] = (profile.email or "").strip()

    def person(self, slack_id: str, profile: slack.Profile | None = None) -> str:
        """Beside a list of users, someone unknown is from another organisation, or long gone."""
        if slack_id == SLACKBOT and slack_id not in self.ids:
            self._add(slack_id, "Slackbot", "service", "member", is_gone=True)
        elif slack_id not in self.ids:
            self._counts["unknownPerson"] += 1
            name = first_name_of(slack_id, "Unknown", counts=self._counts)
            self._add(slack_id, name, "human", "member", is_gone=self._has_list)
        member = self.members[self.ids[slack_id]]
        if profile and member.name == slack_id:
            names = (profile.real_name, profile.display_name, member.name)
            member.name = first_name_of(*names, counts=self._counts)
        return member.id

    def author(self, message: slack.Message) -> str:
        """One bot may write under many names, as a bridge does: each becomes a member."""
        user = message.user or (message.comment and message.comment.user)
        if user and (user in self.ids or not message.bot_id):
            return self.person(user, message.user_profile)
        if not message.username and message.bot_id in self.ids:
            return self.ids[message.bot_id]
        name = message.username or (message.bot_profile or slack.BotProfile()).name
        key = f"{message.bot_id} {name}"
        if key not in self.ids:
            name = first_name_of(name, message.bot_id, "Unknown", counts=self._counts)
            self._add(key, name, "service", "member", is_gone=True)
        return self.ids[key]

    def is_active(self, member_id: str) -> bool:
        return self.members[member_id].state == "active"

    def choose_owner(self, name: str, described: str | None) -> rows.WorkspaceMember:
        """The person with that Slack id, user name, name or address; with none, a new member."""
        if described is None:
            member_id = self._add("the owner", name, "human", "owner", is_gone=False)
            self._counts["people"] -= 1
            return self.members[member_id]
        found = [
            member
            for member in self.members.values()
            if member.kind == "human" and member.state == "active" and self._is(member, described)
        ]
        if len(found) != 1:
            raise CommandError(
                f"--owner-is: {len(found) or 'no'} active people in the export match "
                f"{described!r}; give the id that {slack.USERS} has, such as U024BE7LH"
            )
        found[0].role = "owner"
        return found[0]

    def _is(self, member: rows.WorkspaceMember, described: str) -> bool:
        names = (member.name, self._handles.get(member.id), self.emails.get(member.id))
        is_named = name_key(described.lstrip("@")) in map(name_key, filter(None, names))
        return is_named or self.ids.get(described.strip().upper()) == member.id
