"""An export's channels and DMs: their details, their people and their folders."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, TypeVar

from agentteam.clock import now_ms
from agentteam.ids import derived_id
from agentteam.im.scopes.manage import MAX_DM_PEOPLE, dm_id_of
from agentteam.importing.contents import LISTS, Contents, repaired
from agentteam.importing.people import MAX_NAME, People, first_name_of
from agentteam.importing.records import as_type, read_records
from agentteam.importing.report import Counts
from agentteam.names import name_key
from agentteam.slack import export_format as slack
from agentteam.slack import mrkdwn

T = TypeVar("T")

MAX_TOPIC = 500


@dataclass(slots=True)
class Conversation:
    scope_id: str
    slack_id: str
    kind: Literal["public", "private", "dm"]
    name: str | None
    topic: str | None = None
    created_at: int = 0
    created_by: str | None = None
    is_archived: bool = False
    is_general: bool = False
    listed: set[str] = field(default_factory=set)
    """Its members as the export has them, removed ones too."""
    takes_authors: bool = False
    """The export has no list, so those who wrote there are its members."""
    days: list[str] = field(default_factory=list)


def read_list(contents: Contents, name: str, kind: type[T], counts: Counts) -> Iterator[T]:
    path = contents.at_root(name)
    for record in read_records(contents.archive, path) if path else ():
        found, is_whole = as_type(record, kind)
        if found is None:
            counts["unreadableRecord"] += 1
        else:
            counts["unreadableField"] += not is_whole
            yield found


class Conversations:
    def __init__(
        self, contents: Contents, people: People, owner_id: str, workspace_id: str, counts: Counts
    ) -> None:
        self.by_id: dict[str, Conversation] = {}
        self._people, self._workspace_id, self._counts = people, workspace_id, counts
        self._numbers: dict[str, int] = {}
        self._plain_names = {key: f"@{people.members[m].name}" for key, m in people.ids.items()}
        wanted: list[tuple[Conversation, str]] = []
        for list_name in LISTS:
            for channel in read_list(contents, list_name, slack.Channel, counts):
                conversation = self._add(channel, list_name)
                wanted += [(conversation, name) for name in (channel.id, channel.name) if name]
        self._give_folders(contents, wanted, owner_id)

    def _give_folders(
        self, contents: Contents, wanted: list[tuple[Conversation, str]], owner_id: str
    ) -> None:
        """Exact names go first. Where a public and a private one share a name, the folder may hold
        either's messages, so the private one gets it."""
        free = dict(contents.days)
        wanted.sort(key=lambda pair: pair[0].kind == "public")
        for conversation, name in wanted:
            conversation.days += free.pop(name, [])
        for conversation, name in wanted:
            for folder in contents.folders_like(name) if free else ():
                conversation.days += free.pop(folder, [])
        for folder, days in free.items():
            self._counts["unlisted"] += 1
            name = repaired(folder)
            conversation = self._add(slack.Channel(id=f"/{name}", name=name), slack.GROUPS)
            conversation.days, conversation.listed = days, {owner_id}

    def _add(self, channel: slack.Channel, list_name: str) -> Conversation:
        """A conversation that is listed twice, or a second DM of the same people, is the first."""
        people, counts = self._people, self._counts
        listed = set(map(people.person, channel.members or filter(None, [channel.user])))
        is_dm = list_name in (slack.DMS, slack.MPIMS) or channel.is_im or channel.is_mpim
        if is_dm and len(listed) > MAX_DM_PEOPLE:
            counts["oddDm"] += 1
            is_dm, list_name = False, slack.GROUPS
        scope_id = derived_id("scp", self._workspace_id, ascii(channel.id))
        scope_id = dm_id_of(listed) if is_dm and channel.members else scope_id
        is_public = list_name == slack.CHANNELS and not channel.is_private
        if known := self.by_id.get(scope_id):
            known.kind = "private" if known.kind == "public" and not is_public else known.kind
            return known
        found = Conversation(scope_id, channel.id, "dm", None, listed=listed)
        found.takes_authors = not channel.members if is_dm else channel.members is None
        found.created_by = people.ids.get(channel.creator or "")
        if 0 < (channel.created or 0) * 1000 < now_ms():
            found.created_at = round((channel.created or 0) * 1000)
        if not is_dm:
            found.kind = "public" if is_public else "private"
            found.is_archived = bool(channel.is_archived)
            found.is_general = bool(channel.is_general)
            exact = channel.agentteam.name if channel.agentteam else None
            name = first_name_of(exact, channel.name, channel.id, "channel", counts=counts)
            found.name = self._unique(name) if is_public else name
            found.topic = self._topic(channel) or None
        self.by_id[scope_id] = found
        return found

    def _unique(self, name: str) -> str:
        key, unique = name_key(name), name
        while name_key(unique) in self._numbers:
            self._numbers[key] += 1
            suffix = f"-{self._numbers[key]}"
            unique = name[: MAX_NAME - len(suffix)] + suffix
        self._numbers[name_key(unique)] = 1
        self._counts["renamed"] += unique != name
        return unique

    def _topic(self, channel: slack.Channel) -> str:
        if channel.agentteam:
            return first_name_of(channel.agentteam.topic, counts=self._counts, longest=MAX_TOPIC)
        texts = [part.value for part in (channel.topic, channel.purpose) if part and part.value]
        self._counts["purpose"] += len(set(texts)) > 1
        converted = [mrkdwn.to_markdown(text, self._plain_names) for text in texts]
        return first_name_of(*converted, counts=self._counts, longest=MAX_TOPIC)
