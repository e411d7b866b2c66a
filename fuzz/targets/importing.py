"""Reading a Slack export, up to the plan of what to store: its JSON, and the zip around it."""

import io
import json
import tempfile
import zipfile
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np

from agentteam.errors import CommandError
from agentteam.importing.archive import Archive
from agentteam.importing.contents import Contents
from agentteam.importing.entries import MAX_REACTION, Entry
from agentteam.importing.plan import plan_batches, plan_id
from agentteam.importing.report import Report
from agentteam.importing.staging import Options, Staged
from agentteam.storage import rows
from agentteam.wire.files import MAX_NAME_CHARACTERS
from agentteam.wire.requests import MAX_BODY_CHARACTERS, MAX_FILES, clean_name, clean_topic
from fuzz.shapes import Binary, Json
from fuzz.target import Target
from fuzz.targets.samples import ADA, WORKSPACE, require_storable
from fuzz.targets.slack import ATTACHMENT, RICH_TEXT, WORDS

_OWNER = rows.User("usr_" + "f" * 20, "Owner", 1, True, True, None, None)
_DAY = "general/2024-01-31.json"
_ROOT, _REPLY, _LATER = (f"170670000{n}.000100" for n in range(3))
_LISTS = {
    "users.json": [
        {"id": "U1", "name": "ada", "is_admin": True, "agentteam": {"member_id": ADA}},
        {"id": "U2", "deleted": False, "profile": {"real_name": "Bob", "email": "b@a.example"}},
    ],
    "channels.json": [
        {"id": "C1", "name": "general", "created": 1, "members": ["U1"], "topic": {"value": "*a*"}}
    ],
}
_ACTION = {"actionId": "ok", "label": "OK"}
EXPORTS: list[dict[str, Any]] = [
    _LISTS
    | {
        _DAY: [
            {"ts": _ROOT, "user": "U1", "text": "hi <@U2>", "thread_ts": _ROOT},
            {"ts": _REPLY, "user": "U2", "thread_ts": _ROOT, "files": [{"id": "F1", "name": "a"}]},
            {"ts": _LATER, "text": "x", "reactions": [{"name": "+1", "users": ["U1"], "count": 2}]},
        ],
        "__uploads/F1/a": "bytes",
    },
    {
        "groups.json": [{"id": "G1", "name": "general", "agentteam": {"name": "a", "topic": "b"}}],
        _DAY: [
            {"ts": _ROOT, "bot_id": "B1", "username": "bot", "attachments": [ATTACHMENT]},
            {"ts": _REPLY, "user": "U1", "blocks": [RICH_TEXT], "edited": {"ts": _LATER}},
            {"ts": _LATER, "subtype": "message_changed", "original": {"ts": _ROOT}, "text": "new"},
            {"ts": _LATER, "subtype": "message_deleted", "deleted_ts": _REPLY},
        ],
    },
    _LISTS
    | {
        "agentteam.json": {"name": "Team", "default_channels": ["C1"]},
        "dms.json": [{"id": "D1", "members": ["U1", "U2"]}],
        "D1/2024-01-31.json": [
            {
                "ts": _ROOT,
                "user": "U1",
                "agentteam": {
                    "body": f"<@{ADA}>",
                    "state": "streaming",
                    "created_at": 5,
                    "actions": [_ACTION],
                    "actors": ["U2"],
                    "decision": {"action_id": "ok", "user": "U2", "ts": _REPLY},
                },
            },
            {"ts": _REPLY, "user": "U2", "file": {"name": "a", "permalink": "https://a.example"}},
        ],
    },
]


class _Read(NamedTuple):
    staged: Staged
    entries: list[Entry]


def _zipped(files: dict[str, bytes]) -> bytes:
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def _files_of(data: bytes) -> dict[str, bytes]:
    """An object has each file under its name. Anything else is the bytes of a day's file."""
    try:
        files = json.loads(data).items()
        return {name: json.dumps(value).encode() for name, value in files if name.encode()}
    except (ValueError, RecursionError, AttributeError):
        return {"users.json": b"[]", _DAY: data}


def _read_zip(data: bytes) -> _Read:
    with ExitStack() as cleanup:
        packed, spool = (cleanup.enter_context(tempfile.NamedTemporaryFile()) for _ in range(2))
        (path := Path(packed.name)).write_bytes(data)
        contents = Contents(Archive(path, cleanup))
        contents.digest()
        options = Options(_OWNER.id, None, None, 1_000)
        staged = Staged(contents, WORKSPACE, _OWNER, options, spool, lambda *_: None)
        plan_id(staged, plan_batches(staged))
        places = [np.concatenate([room.history.top, room.history.replies]) for room in staged.rooms]
        return _Read(staged, [entry for some in places for entry in staged.spool.read(some)])


def _check(_: bytes, read: _Read) -> None:
    """All that was staged is what the API would have taken, so storing it cannot fail halfway."""
    staged, entries = read
    report = Report.of(WORKSPACE, staged.counts)
    msgspec.json.encode(report)
    assert min(staged.counts.values()) >= 0
    assert report.messages == sum(bool(entry.parts) for entry in entries), "the report is wrong"
    abouts, members = [room.about for room in staged.rooms], staged.people.members
    assert len({about.scope_id for about in abouts}) == len(abouts)
    texts = list(staged.people.emails.values())
    texts += [clean_name(member.name) for member in members.values()]
    texts += [clean_name(about.name or "") for about in abouts if about.kind != "dm"]
    texts += [clean_topic(about.topic) or "" for about in abouts]
    for entry in entries:
        assert entry.author_id in members
        assert 0 < entry.created_at <= (entry.edited_at or entry.created_at) < 2**53
        assert all(0 < len(reaction) <= MAX_REACTION for reaction in entry.reactions)
        texts += entry.reactions
        texts += [a.action_id + a.label for a in (entry.extras.actions if entry.extras else ())]
        for part in entry.parts:
            assert len(part.body) <= MAX_BODY_CHARACTERS
            assert len(part.uploads) <= MAX_FILES
            assert all(0 < len(upload.name) <= MAX_NAME_CHARACTERS for upload in part.uploads)
            texts += [part.body, *(upload.name for upload in part.uploads)]
    require_storable("".join(texts))


RECORDS = Target(
    lambda data: _read_zip(_zipped(_files_of(data))),
    _check,
    Json(EXPORTS, (*WORDS, "U1", "U2", "../", ".", "tombstone", "me_message", _ROOT)),
    refusals=(CommandError,),
)
ZIP = Target(
    _read_zip,
    _check,
    Binary([_zipped(_files_of(json.dumps(EXPORTS[0]).encode()))]),
    refusals=(CommandError,),
)
