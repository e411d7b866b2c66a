"""Where things are in an export, however it was packed and unpacked."""

import hashlib
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from agentteam.errors import CommandError
from agentteam.importing.archive import Archive
from agentteam.slack import export_format as slack

LISTS = (slack.CHANNELS, slack.GROUPS, slack.MPIMS, slack.DMS)
_DAY = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}.*\.json", re.IGNORECASE)
# A zip need not say how its names are encoded, and Slack's do not. So a name is written in one of
# the first and then read as one of the second, by zipfile or by whatever unpacked it.
WRITTEN_AS = ("utf-8", "cp850", "cp866", "cp932", "gbk", "cp949", "big5")
READ_AS = ("cp437", "cp850", "cp866", "cp1252", "latin-1", "mac-roman", "cp932", "gbk", "utf-8")


def _key(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _spellings(name: str) -> Iterator[str]:
    yield name
    for form in () if name.isascii() else ("NFC", "NFD"):
        for written in WRITTEN_AS:
            for read in READ_AS:
                with suppress(UnicodeError):
                    raw = unicodedata.normalize(form, name).encode(written)
                    yield raw.decode(read, "surrogateescape")


def repaired(name: str) -> str:
    """A folder's name, if it is UTF-8 that zipfile has misread."""
    with suppress(UnicodeError):
        return name.encode("cp437").decode()
    return name


def _find_root(archive: Archive) -> str:
    """The outermost folder with one of the lists."""
    roots = {
        path.removesuffix(name)
        for path in archive.sizes
        if (name := path.rpartition("/")[2]) in (*slack.USER_LISTS, *LISTS)
    }
    if not roots:
        raise CommandError(
            f"this is not a Slack export: it has no {slack.CHANNELS} or {slack.USERS}"
            + " (if the zip inside is one, give that)"
            * any(path.endswith(".zip") for path in archive.sizes)
        )
    depth = min(root.count("/") for root in roots)
    root, *others = sorted(root for root in roots if root.count("/") == depth)
    if others:
        raise CommandError(f"it holds several exports: {root!r} and {others[0]!r}. Give one")
    return root


class Contents:
    def __init__(self, archive: Archive) -> None:
        self.archive = archive
        self.root = _find_root(archive)
        self.days: dict[str, list[str]] = defaultdict(list)
        """By folder, the paths of its messages."""
        self.unread = 0
        """JSON files in those folders that are not a day's."""
        self.stray_days = 0
        """Days' files anywhere else, as in the `teams` folder of an organisation's export."""
        self._uploads: dict[str, str] = {}
        self._folders: dict[str, list[str]] = defaultdict(list)
        for path in sorted(archive.sizes):
            if path.startswith(self.root):
                self._place(path, path.removeprefix(self.root).split("/"))
        for folder in self.days:
            self._folders[_key(folder)].append(folder)

    def _place(self, path: str, parts: list[str]) -> None:
        name = parts[-1]
        if len(parts) == 2 and _DAY.fullmatch(name):
            self.days[parts[0]].append(path)
            return
        if _DAY.fullmatch(name) and not {slack.UPLOADS, slack.ATTACHMENTS} & set(parts):
            self.stray_days += 1
        if len(parts) > 2:
            # `__uploads/ID/NAME`, or slackdump's `FOLDER/attachments/ID-NAME`.
            file_id = name.partition("-")[0] if parts[-2] == slack.ATTACHMENTS else parts[-2]
            self._uploads.setdefault(file_id, path)
        elif len(parts) == 2:
            self.unread += name.endswith(".json")

    def at_root(self, name: str) -> str | None:
        return path if (path := self.root + name) in self.archive.sizes else None

    def folders_like(self, name: str) -> list[str]:
        """Those that differ only in case, or in how the letters were encoded."""
        keys = dict.fromkeys(map(_key, _spellings(name)))
        return [folder for key in keys for folder in self._folders.get(key, ())]

    def upload(self, file: slack.File, day_path: str) -> str | None:
        """Where the file's bytes are, if the export has them."""
        if file.id in self._uploads:
            return self._uploads[file.id]
        for url in filter(None, (file.url_private, file.url_private_download)):
            for base in (day_path.rpartition("/")[0] + "/", self.root):
                path = base + url
                is_list_or_day = path.removeprefix(self.root).count("/") < 2
                if path in self.archive.sizes and not is_list_or_day:
                    return path
        return None

    def digest(self) -> str:
        """The same for a zip and for the folder that it unpacks to. It reads every list and day."""
        lists = filter(None, map(self.at_root, (slack.MANIFEST, *slack.USER_LISTS, *LISTS)))
        digests = []
        for path in (*lists, *(path for paths in self.days.values() for path in paths)):
            digest = hashlib.sha256()
            for chunk in self.archive.chunks(path):
                digest.update(chunk)
            digests.append(digest.digest())
        return hashlib.sha256(b"".join(sorted(digests))).hexdigest()
