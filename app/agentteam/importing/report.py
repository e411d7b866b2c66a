"""What an import took, what it skipped, and what it had to change."""

from collections import Counter

from msgspec import Struct

TAKEN = {
    "people": "people",
    "bots": "bots",
    "channels": "public channels",
    "privateChannels": "private channels",
    "dms": "DMs",
    "messages": "messages",
    "threads": "threads",
    "reactions": "reactions",
    "files": "files",
}
SKIPPED = {
    "notice": "notices of joining, leaving, pinning or changing a channel",
    "duplicate": "second copies of a message",
    "revision": "other versions of an edited message",
    "deleted": "deleted messages",
    "empty": "messages with no text and no file",
    "noTime": "messages without a valid `ts`",
}
"""Records of the day files that did not become messages."""
CHANGED = {
    "fileAbsent": "files that the export does not contain: kept as links",
    "fileTooLarge": "files over AGENTTEAM_MAX_FILE_BYTES: kept as links",
    "fileRepeated": "further shares of a much-shared file: kept as links",
    "fileGone": "files that Slack had deleted or hidden",
    "split": "messages with too much text or too many files: continued in further messages",
    "orphan": "replies whose root the export lacks: the first of each thread stands in for it",
    "future": "messages dated in the future: dated now",
    "preview": "previews of links: left out, and the links kept",
    "reactionUnnamed": "reactions whose givers the export does not name: left out",
    "reactionSurplus": "reactions beyond a message's 100 different ones: left out",
    "unreadableField": "records with a field of the wrong type: taken without it",
    "unreadableRecord": "people or conversations without an id: left out",
    "unknownPerson": "people whom users.json does not list",
    "unlisted": "folders that no list names: made private channels of their authors and the owner",
    "renamed": "public channels whose name another had: numbered",
    "shortened": "names, topics and reactions that were too long: shortened",
    "purpose": "purposes of channels that also have a topic: left out",
    "oddDm": "DMs of over 32 people, or whose people are unclear: made private channels",
    "emptyDm": "DMs without people: left out",
    "unreadFile": "JSON files that are not a day's messages: not read",
    "strayDay": "days' files outside this export's channels: not read. If `teams` holds "
    "workspaces, import each of those folders too",
    "symlink": "symbolic links: not followed",
}

Counts = Counter[str]
"""By the keys above."""


class Report(Struct, rename="camel"):
    workspace_id: str
    messages: int
    skipped: int
    taken: dict[str, int]
    skipped_because: dict[str, int]
    changed: dict[str, int]

    @classmethod
    def of(cls, workspace_id: str, counts: Counts) -> "Report":
        skipped = {key: counts[key] for key in SKIPPED if counts[key]}
        changed = {key: counts[key] for key in CHANGED if counts[key]}
        taken = {key: counts[key] for key in TAKEN}
        return cls(workspace_id, taken["messages"], sum(skipped.values()), taken, skipped, changed)

    def lines(self) -> list[str]:
        lines = []
        for title, found, labels in (
            ("Took", self.taken, TAKEN),
            ("Skipped", self.skipped_because, SKIPPED),
            ("Changed or left out", self.changed, CHANGED),
        ):
            lines += [f"{title}:"] * bool(found)
            lines += [f"{count:>11,}  {labels.get(key, key)}" for key, count in found.items()]
        return lines


def fitted(text: str, longest: int, counts: Counts) -> str:
    if len(text) <= longest:
        return text
    counts["shortened"] += 1
    return text[: longest - 1].rstrip() + "…"
