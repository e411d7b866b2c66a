"""From a record of a day's file to what will be stored."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, Literal

from msgspec import Struct
from msgspec.json import encode
from msgspec.structs import replace

from agentteam.batching import chunks
from agentteam.clock import now_ms
from agentteam.errors import BadRequest
from agentteam.im.extras import Decision, Extras
from agentteam.im.messages.reaction_rows import MAX_DISTINCT_REACTIONS
from agentteam.importing.contents import Contents
from agentteam.importing.people import People, first_name_of
from agentteam.importing.records import MAX_RECORD_CHARACTERS, as_type
from agentteam.importing.report import Counts
from agentteam.mentions import CHANNEL, replace_mentions
from agentteam.names import reaction_key
from agentteam.slack import export_format as slack
from agentteam.slack import layout, mrkdwn
from agentteam.wire.files import MAX_NAME_CHARACTERS
from agentteam.wire.requests import (
    MAX_ACTIONS,
    MAX_ACTORS,
    MAX_BODY_CHARACTERS,
    MAX_FILES,
    SendMessage,
)

MAX_REACTION = 64
MAX_GIVERS = 10**6
"""Only keeps a damaged count within the integers that the spool can hold."""
MAX_COPIES = 20
"""Each message has its own copy of a file, so without a limit a small export could fill a disk."""
WHOLE = 100 * MAX_RECORD_CHARACTERS
"""A limit that the Markdown of no record reaches."""
_NOTICE = re.compile(
    r"(channel|group)_\w+|(un)?pinned_item|bot_(add|remove|enable|disable)|joiner_notification\w*"
    r"|app_conversation_(join|leave)|sh_room_\w+|tabbed_canvas_updated"
)
_TIMESTAMP = re.compile(r"([0-9]{1,11})(?:\.([0-9]*))?")
# It opens every file of the export, for whoever reads the link.
_EXPORT_TOKEN = re.compile(r"([?&])t=xox[\w-]*(&)?")


class Upload(Struct, array_like=True, gc=False):
    path: bytes
    """In the archive, whose names need not be Unicode."""
    name: str
    content_type: str


class Part(Struct, array_like=True, gc=False):
    """One message."""

    body: str
    uploads: list[Upload]


class Entry(Struct, array_like=True, gc=False):
    ts: int
    """In microseconds, as is the next."""
    root_ts: int
    """Its own unless it is a reply."""
    kind: Literal["message", "revision", "deletion"]
    author_id: str
    created_at: int
    edited_at: int | None
    parts: list[Part]
    """None if it is deleted, and several if one message cannot hold it."""
    reactions: dict[str, list[str]]
    extras: Extras | None
    notes: dict[str, int]
    """For the report, if it is taken."""


def microseconds(ts: slack.Timestamp | None) -> int:
    """0 if it is no time."""
    parts = _TIMESTAMP.fullmatch(ts.strip() if isinstance(ts, str) else f"{ts or 0:.6f}")
    return int(parts[1] + (parts[2] or "").ljust(6, "0")[:6]) if parts else 0


def split_body(body: str) -> Iterator[str]:
    """Pieces that add up to the body, cut after a line or a word where there is one."""
    start, longest = 0, MAX_BODY_CHARACTERS
    while len(body) - start > longest:
        cuts = (body.rfind(gap, start + longest // 2, start + longest) + 1 for gap in "\n ")
        end = next(filter(None, cuts), start + longest)
        yield body[start:end]
        start = end
    yield body[start:]


def _without_token(text: str) -> str:
    if "t=xox" not in text:
        return text
    return _EXPORT_TOKEN.sub(lambda found: found[1] if found[2] else "", text)


def _is_preview(attachment: object) -> bool:
    """Slack adds it to a link. A message that someone has shared is part of what they said."""
    is_unfurled = isinstance(attachment, dict) and "from_url" in attachment
    return is_unfurled and not attachment.get("is_share")  # type: ignore[attr-defined]


class Converter:
    def __init__(
        self,
        contents: Contents,
        people: People,
        names: mrkdwn.Names,
        max_file_bytes: int,
        counts: Counts,
    ) -> None:
        self._contents, self._people, self._names = contents, people, names
        self._max_file_bytes, self._counts = max_file_bytes, counts
        self._copies: Counter[str] = Counter()
        self._now = now_ms()

    def entry(self, record: dict[str, Any], path: str) -> Entry | None:
        """None if it is skipped."""
        message, is_whole = as_type(record, slack.Message)
        assert message is not None
        kind: Literal["message", "revision", "deletion"] = "message"
        if message.subtype == "message_deleted":
            was = message.original or message.message or message
            deleted_ts = message.deleted_ts or message.original_ts or was.ts
            kind, message = "deletion", replace(was, ts=deleted_ts)
        elif message.subtype in ("message_changed", "message_replied"):
            kind, message = "revision", _as_revised(message)
        ts, root_ts = microseconds(message.ts), microseconds(message.thread_ts)
        if not ts:
            return self._skip("noTime")
        if not root_ts and _NOTICE.fullmatch(message.subtype or ""):
            return self._skip("notice")
        notes: Counts = Counter() if is_whole else Counter(unreadableField=1)
        is_deleted = kind == "deletion" or message.subtype == "tombstone"
        parts = [] if is_deleted else self._parts(message, path, notes)
        if not (parts or is_deleted or root_ts == ts):
            self._counts.update(notes)
            return self._skip("empty")
        exact = message.agentteam
        created_at = exact.created_at if exact and exact.created_at else ts // 1000
        if created_at > self._now:
            notes["future"] += 1
        created_at, edited_at = min(max(created_at, 1), self._now), None
        if message.edited:
            edited_at = min(max(microseconds(message.edited.ts) // 1000, created_at), self._now)
        return Entry(
            ts,
            root_ts or ts,
            kind,
            self._people.author(message),
            created_at,
            edited_at,
            parts,
            self._reactions(message.reactions, notes) if message.reactions and parts else {},
            self._extras(exact, notes) if exact and parts else None,
            dict(notes),
        )

    def _skip(self, reason: str) -> Entry | None:
        self._counts[reason] += 1
        return None

    def _parts(self, message: slack.Message, path: str, notes: Counts) -> list[Part]:
        body, uploads = self._body(message, notes), []
        is_about_file = message.subtype == "file_comment"
        for file in message.files or ([message.file] if message.file and not is_about_file else ()):
            found = self._file(file, path, notes)
            if isinstance(found, Upload):
                uploads.append(found)
            elif found and f"/{file.id}/" not in body:  # Before 2018 the text had the link.
                body = f"{body}\n{found}" if body else found
        if len(body) <= MAX_BODY_CHARACTERS and len(uploads) <= MAX_FILES:
            has_ended_early = message.agentteam and message.agentteam.state != "complete"
            return [Part(body, uploads)] if body.strip() or uploads or has_ended_early else []
        notes["split"] += 1
        parts = [Part(piece, []) for piece in split_body(body)]
        parts[-1].uploads = uploads[:MAX_FILES]
        parts += [Part("", some) for some in chunks(uploads[MAX_FILES:], MAX_FILES)]
        return [part for part in parts if part.body.strip() or part.uploads]

    def _body(self, message: slack.Message, notes: Counts) -> str:
        if message.agentteam and message.agentteam.body is not None:
            return replace_mentions(mrkdwn.storable(message.agentteam.body), self._mention)
        text = message.text or (message.comment and message.comment.comment) or ""
        attachments = message.attachments
        if text and isinstance(attachments, list):
            attachments = [part for part in attachments if not _is_preview(part)]
            notes["preview"] += len(message.attachments) - len(attachments)
        fields = {"text": text, "blocks": message.blocks, "attachments": attachments}
        if message.mrkdwn is not None:
            fields["mrkdwn"] = message.mrkdwn
        body = _without_token(layout.to_markdown(fields, WHOLE, self._names))
        return mrkdwn.wrap(body, "_") if message.subtype == "me_message" else body

    def _mention(self, former_id: str) -> str:
        found = CHANNEL if former_id == CHANNEL else self._people.former_ids.get(former_id)
        return f"<@{found or former_id}>"

    def _file(self, file: slack.File, day_path: str, notes: Counts) -> Upload | str:
        """What to store, or else a link."""
        archive, path = self._contents.archive, self._contents.upload(file, day_path)
        given = (file.agentteam, file.name, file.title, path)
        names = [re.split(r"[/\\]", name or "")[-1] for name in given]
        names = [name for name in names if name.strip(". ")]
        name = first_name_of(*names, "file", counts=notes, longest=MAX_NAME_CHARACTERS)
        if path is None:
            if file.mode in ("tombstone", "hidden_by_limit"):
                notes["fileGone"] += 1
                return "_This file is no longer in Slack._"
            notes["fileAbsent"] += 1
        elif archive.sizes[path] > self._max_file_bytes:
            notes["fileTooLarge"] += 1
        elif self._copies[path] >= MAX_COPIES:
            notes["fileRepeated"] += 1
        else:
            if not self._copies[path]:
                archive.check(path)
            self._copies[path] += 1
            declared = mrkdwn.storable(file.mimetype or "")
            return Upload(path.encode(errors="surrogateescape"), name, declared)
        url = _without_token(mrkdwn.clean(file.permalink or file.url_private or ""))
        return mrkdwn.link(mrkdwn.literal(name), url if "://" in url else "")

    def _reactions(self, given: list[slack.Reaction], notes: Counts) -> dict[str, list[str]]:
        """Two of Slack's names may be one emoji."""
        spellings: dict[str, str] = {}
        givers: dict[str, dict[str, None]] = {}
        for reaction in given:
            users = reaction.users or []
            notes["reactionUnnamed"] += max(0, min(reaction.count or 0, MAX_GIVERS) - len(users))
            exact = None if reaction.agentteam in (".", "..") else reaction.agentteam
            named = mrkdwn.with_emoji(f":{reaction.name}:")
            text = first_name_of(exact, named, counts=notes, longest=MAX_REACTION)
            text = spellings.setdefault(reaction_key(text), text)
            if text not in givers and len(givers) >= MAX_DISTINCT_REACTIONS:
                notes["reactionSurplus"] += len(users)
            elif users:
                givers.setdefault(text, {}).update(dict.fromkeys(map(self._people.person, users)))
        return {text: list(member_ids) for text, member_ids in givers.items()}

    def _extras(self, exact: slack.ExactMessage, notes: Counts) -> Extras | None:
        extras = Extras(state="stopped" if exact.state == "streaming" else exact.state)
        if not exact.actions:
            return None if exact.state == "complete" else extras
        actor_ids = tuple(sorted(set(map(self._people.person, exact.actors))))
        try:
            if len(exact.actions) > MAX_ACTIONS or len(actor_ids) > MAX_ACTORS:
                raise BadRequest("too many")
            # Encoding finds half a surrogate pair, which no request can hold.
            encode(SendMessage("to check them", actions=exact.actions))
        except (BadRequest, UnicodeEncodeError):
            notes["unreadableField"] += 1
            return extras
        decision = None
        if (made := exact.decision) and made.action_id in [a.action_id for a in exact.actions]:
            at = min(microseconds(made.ts) // 1000, self._now)
            decision = Decision(made.action_id, self._people.person(made.user), at)
        return replace(extras, actions=exact.actions, actor_ids=actor_ids, decision=decision)


def _as_revised(event: slack.Message) -> slack.Message:
    """The message that an event is about, as the event left it."""
    if event.message is not None:
        message = event.message
    else:
        was = event.original or event
        ts = event.original_ts or was.ts
        message = replace(event, ts=ts, subtype=None, user=event.user or was.user)
        message.thread_ts = was.thread_ts or event.thread_ts
    if event.subtype == "message_changed" and event.message is None:
        message.edited = slack.Edited(ts=event.ts)
    return message
