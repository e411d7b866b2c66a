"""Reading a whole export before anything is stored, so that a damaged one leaves nothing behind."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import IO

from agentteam.clock import now_ms
from agentteam.im.scopes.manage import MAX_DM_PEOPLE, dm_id_of
from agentteam.importing.contents import Contents
from agentteam.importing.conversations import Conversation, Conversations, read_list
from agentteam.importing.entries import Converter, Entry
from agentteam.importing.people import People
from agentteam.importing.records import read_records
from agentteam.importing.report import Counts
from agentteam.importing.spool import History, Spool
from agentteam.slack import export_format as slack
from agentteam.slack import mrkdwn
from agentteam.storage import rows
from agentteam.wire.invitations import MAX_CHANNELS

Progress = Callable[[str, int, int], None]
"""Told of a stage, and how much of it is done, of how much."""
COUNTED_AS = {"public": "channels", "private": "privateChannels", "dm": "dms"}


@dataclass(frozen=True)
class Options:
    owner_id: str
    owner_is: str | None
    name: str | None
    max_file_bytes: int


@dataclass(slots=True)
class Room:
    """A conversation with all that goes into it."""

    about: Conversation
    history: History
    members: set[str]
    """Those who are in it when the import ends."""


class Staged:
    def __init__(
        self,
        contents: Contents,
        workspace_id: str,
        owner: rows.User,
        options: Options,
        spool_file: IO[bytes],
        progress: Progress,
    ) -> None:
        self.counts: Counts = Counter(
            symlink=contents.archive.symlinks,
            unreadFile=contents.unread,
            strayDay=contents.stray_days,
        )
        self.workspace_id, self.contents, counts = workspace_id, contents, self.counts
        self.spool = Spool(spool_file, counts)
        has_list = any(map(contents.at_root, slack.USER_LISTS))
        self.people = People(workspace_id, counts, has_list=has_list)
        for list_name in slack.USER_LISTS:
            for user in read_list(contents, list_name, slack.User, counts):
                self.people.add_listed(user)
        self.owner = self.people.choose_owner(owner.name, options.owner_is)
        self.manifest = next(
            read_list(contents, slack.MANIFEST, slack.Manifest, counts), slack.Manifest()
        )
        found = Conversations(contents, self.people, self.owner.id, workspace_id, counts).by_id
        # A private channel's name is not for everyone who reads a message that refers to it.
        names = {key: f"<@{member_id}>" for key, member_id in self.people.ids.items()} | {
            about.slack_id: "#" + mrkdwn.literal(about.name or "")
            for about in found.values()
            if about.kind == "public"
        }
        self._converter = Converter(contents, self.people, names, options.max_file_bytes, counts)
        self._progress, self._bytes_read = progress, 0
        sizes = contents.archive.sizes
        self._bytes = sum(sizes[path] for about in found.values() for path in about.days)
        self._scope_ids = set(found)
        self.rooms = [room for about in found.values() if (room := self._room(about))]
        for room in self.rooms:
            counts[COUNTED_AS[room.about.kind]] += 1
            if room.about.kind == "public" and options.owner_is is None:
                room.members.add(self.owner.id)

    def _entries(self, about: Conversation) -> Iterator[Entry]:
        archive = self.contents.archive
        for path in about.days:
            for record in read_records(archive, path):
                if entry := self._converter.entry(record, path):
                    yield entry
            self._bytes_read += archive.sizes[path]
            self._progress("Reading", self._bytes_read, self._bytes)

    def _room(self, about: Conversation) -> Room | None:
        history = self.spool.add(self._entries(about))
        about.created_at = about.created_at or history.first_at or now_ms()
        if about.takes_authors:
            about.listed |= history.authors
        if about.kind == "dm" and about.takes_authors:
            if not about.listed:
                self.counts["emptyDm"] += 1
                return None
            if len(about.listed) > MAX_DM_PEOPLE or dm_id_of(about.listed) in self._scope_ids:
                self.counts["oddDm"] += 1
                about.kind, about.name = "private", "direct messages"
            else:
                about.scope_id = dm_id_of(about.listed)
                self._scope_ids.add(about.scope_id)
        return Room(about, history, set(filter(self.people.is_active, about.listed)))

    def default_channels(self) -> list[str]:
        chosen = self.manifest.default_channels
        return sorted(
            about.scope_id
            for about in (room.about for room in self.rooms)
            if about.kind == "public" and not about.is_archived
            if (about.is_general if chosen is None else about.slack_id in chosen)
        )[:MAX_CHANNELS]
