"""Writes a seeded Slack export of any size, shaped like a company's and formatted as Slack does."""

import json
import random
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

Json = dict[str, Any]

START, DAYS = 1_600_000_000, 730
REPLY_SHARE, NEW_THREAD_SHARE = 0.3, 0.25
"""So a thread has four replies on average."""
REACTED_SHARE, MENTION_SHARE, EDITED_SHARE = 0.12, 0.1, 0.04
REACTIONS = ("+1", "eyes", "tada", "heart", "white_check_mark", "party-parrot")
WORDS = [f"{a}{b}{c}" for a in "bdfgklmnprst" for b in ("an", "el", "io", "ur") for c in "aeiousty"]


def write_export(path: Path, messages: int, channels: int, people: int) -> None:
    """The nth channel has 1/n of the first one's messages."""
    rng = random.Random(1)
    user_ids = [f"U{number:08}" for number in range(people)]
    shares = [1 / rank for rank in range(1, channels + 1)]
    sizes = [int(messages * share / sum(shares)) for share in shares]
    sizes[0] += messages - sum(sizes)
    listed = []
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for number, size in enumerate(sizes):
            members = rng.sample(user_ids, max(min(people, 10), people // (number + 1)))
            name = f"channel-{number}"
            listed.append(
                {"id": f"C{number:08}", "name": name, "created": START, "members": members}
            )
            for day, records in _days(rng, size, members):
                archive.writestr(f"{name}/{day}.json", json.dumps(records, indent=4))
        users = [
            {"id": key, "name": key.lower(), "profile": {"email": f"{key}@example.com"}}
            for key in user_ids
        ]
        archive.writestr("users.json", json.dumps(users))
        archive.writestr("channels.json", json.dumps(listed))


def _days(rng: random.Random, size: int, members: list[str]) -> Iterator[tuple[str, list[Json]]]:
    days: dict[str, list[Json]] = defaultdict(list)
    newest: Json = {}
    roots: list[str] = []
    for number in range(size):
        seconds = START + number * DAYS * 86_400 / size
        message = _message(rng, f"{seconds:.6f}", members)
        if newest and rng.random() < REPLY_SHARE:
            if not roots or rng.random() < NEW_THREAD_SHARE:
                newest["thread_ts"] = newest["ts"]
                roots = [*roots[-3:], newest["ts"]]
            message["thread_ts"] = rng.choice(roots)
        else:
            newest = message
        days[f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%d}"].append(message)
        if len(days) > 2:
            yield (day := next(iter(days))), days.pop(day)
    yield from days.items()


def _message(rng: random.Random, ts: str, members: list[str]) -> Json:
    author, text = rng.choice(members), " ".join(rng.choices(WORDS, k=rng.randint(3, 30)))
    spans: list[Json] = [{"type": "text", "text": text}]
    if rng.random() < MENTION_SHARE:
        mentioned = rng.choice(members)
        text = f"<@{mentioned}> {text}"
        spans[:0] = [{"type": "user", "user_id": mentioned}, {"type": "text", "text": " "}]
    section = {"type": "rich_text_section", "elements": spans}
    message: Json = {
        "type": "message",
        "user": author,
        "ts": ts,
        "client_msg_id": f"{rng.getrandbits(128):032x}",
        "text": text,
        "team": "T00000001",
        "user_profile": {"real_name": author, "display_name": author, "is_restricted": False},
        "blocks": [{"type": "rich_text", "block_id": "a1B2c", "elements": [section]}],
    }
    if rng.random() < REACTED_SHARE:
        givers = rng.sample(members, min(len(members), rng.randint(1, 3)))
        message["reactions"] = [
            {"name": rng.choice(REACTIONS), "users": givers, "count": len(givers)}
        ]
    if rng.random() < EDITED_SHARE:
        message["edited"] = {"user": author, "ts": f"{float(ts) + 60:.6f}"}
    return message
