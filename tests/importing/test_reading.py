"""From an export on disk to what will be stored. No database."""

import codecs
import json
import random
import tempfile
import unicodedata
import zipfile
from contextlib import ExitStack

import pytest

from agentteam.errors import CommandError
from agentteam.importing import archive, records
from agentteam.importing.archive import Archive
from agentteam.importing.contents import Contents
from agentteam.importing.plan import plan_batches
from agentteam.importing.report import SKIPPED, Report
from agentteam.importing.staging import Options, Staged
from agentteam.storage import rows
from tests.importing.kit import as_bytes, channel, one_channel, said, ts, write_folder, write_zip

DAY = "general/2020-09-13.json"
OWNER = rows.User("usr_1", "Owner", 0, True, True, None, None)


def read(path, max_file_bytes=100):
    """Each conversation's entries, each with its replies; the report; and the people."""
    with ExitStack() as cleanup, tempfile.TemporaryFile() as file:
        options = Options(OWNER.id, None, None, max_file_bytes)
        contents = Contents(Archive(path, cleanup))
        staged, found = Staged(contents, "wsp_1", OWNER, options, file, lambda *_: None), {}
        for room in staged.rooms:
            history = room.history
            top = found[room.about.name] = [(e, []) for e in staged.spool.read(history.top)]
            for root, start, end, _, _ in history.threads.tolist():
                top[root][1].extend(staged.spool.read(history.replies[start:end]))
        return found, Report.of("wsp_1", staged.counts), staged


def text(entry):
    return "".join(part.body for part in entry.parts) if entry.parts else None


def outline(top):
    return [(text(root), *map(text, replies)) if replies else text(root) for root, replies in top]


def general(tmp_path, *messages, **files):
    found, report, _ = read(write_folder(tmp_path, one_channel(*messages) | files))
    return found["general"], report


def without_utf8_flag(path, files, name, encoding):
    """zipfile flags every name that is not ASCII, so the bytes are put in afterwards."""
    raw = name.encode(encoding)
    write_zip(path, {key.replace(name, "Z" * len(raw)): value for key, value in files.items()})
    path.write_bytes(path.read_bytes().replace(b"Z" * len(raw) + b"/", raw + b"/"))
    return path


NAME = "がっこう"
NFD = unicodedata.normalize("NFD", NAME)


def renamed(files, old, new):
    return {key.replace(old, new): value for key, value in files.items()}


def encoded(files, encoding):
    return {k: json.dumps(v, ensure_ascii=False).encode(encoding) for k, v in files.items()}


PACKINGS = {
    "folder": write_folder,
    "zip": write_zip,
    "stored": lambda p, f: write_zip(p, f, zipfile.ZIP_STORED),
    "wrapped": lambda p, f: write_zip(p, {f"a/My export/{k}": v for k, v in f.items()}),
    "macOS": lambda p, f: write_zip(
        p,
        {f"x/{k}": v for k, v in renamed(f, NAME, NFD).items()}
        | {f"__MACOSX/x/{k}": b"\0\5" for k in f}
        | {f"x/{NFD}/._2020-09-13.json": b"\0\5"},
    ),
    "backslashes": lambda p, f: write_zip(p, renamed(f, "/", "\\")),
    "no flag": lambda p, f: without_utf8_flag(p, f, NAME, "utf-8"),
    "Shift JIS": lambda p, f: without_utf8_flag(p, f, NAME, "cp932"),
    "misread": lambda p, f: write_folder(p, renamed(f, NAME, NAME.encode().decode("cp437"))),
    "BOM": lambda p, f: write_folder(p, encoded(f, "utf-8-sig")),
    "UTF-16": lambda p, f: write_zip(p, encoded(f, "utf-16")),
    "CRLF": lambda p, f: write_zip(
        p, {k: as_bytes(v).replace(b"\n", b"\r\n") for k, v in f.items()}
    ),
}


@pytest.mark.parametrize("packing", PACKINGS)
def test_every_packing_gives_the_same(tmp_path, packing):
    files = one_channel(said("U1", 1, "*héllo*"), said("U2", 2, "日本", under=1), name=NAME)
    found, report, _ = read(PACKINGS[packing](tmp_path / "export", files))
    assert {name: outline(top) for name, top in found.items()} == {NAME: [("**héllo**", "日本")]}
    assert (report.messages, report.skipped, report.changed) == (2, 0, {})


def flipped(path):
    content = path.read_bytes()
    path.write_bytes(content.replace(b"precious", b"Precious"))
    return path


def cut(path):
    path.write_bytes(path.read_bytes()[:-40])
    return path


GOOD = one_channel(said("U1", 1, "text", files=[{"id": "F1", "name": "a"}]))
DAMAGE = {
    "cut short": lambda p: cut(write_zip(p, GOOD)),
    "Bad CRC-32": lambda p: flipped(
        write_zip(p, GOOD | {"__uploads/F1/a": b"precious"}, zipfile.ZIP_STORED)
    ),
    "would unpack to": lambda p: write_zip(p, GOOD | {"big": bytes(5_000_000)}),
    "another method": lambda p: write_zip(p, GOOD, zipfile.ZIP_BZIP2),
    "not a Slack export": lambda p: write_zip(p, {"notes.txt": b""}),
    "several exports": lambda p: write_zip(
        p, {f"{d}/{k}": v for d in "ab" for k, v in GOOD.items()}
    ),
    "13.json', line 2: not JSON": lambda p: write_zip(p, GOOD | {DAY: b'[{"a":\n}]'}),
    "the file is cut short": lambda p: write_zip(p, GOOD | {DAY: b"[{},"}),
    "the file is empty": lambda p: write_zip(p, GOOD | {DAY: codecs.BOM_UTF8}),
    "more follows": lambda p: write_zip(p, GOOD | {DAY: b"[][]"}),
    "expected an object": lambda p: write_zip(p, GOOD | {DAY: b"[0]"}),
    "is not UTF-8": lambda p: write_zip(p, GOOD | {DAY: b'[{"text": "caf\xe9"}]'}),
    "nested too deeply": lambda p: write_folder(p, GOOD | {DAY: b'[{"a":' + b"[" * 200_000}),
    "or over 8,388,608": lambda p: write_folder(p, GOOD | {DAY: b'[{"a":"' + b"x" * 2**24}),
}


@pytest.mark.parametrize("cause", DAMAGE)
def test_a_refusal_names_its_cause(tmp_path, monkeypatch, cause):
    monkeypatch.setattr(archive, "FREE_BYTES", 100_000)
    with pytest.raises(CommandError, match=cause):
        read(DAMAGE[cause](tmp_path / "export"))


def test_records_may_straddle_reads(tmp_path, monkeypatch):
    sent = [said("U1", number, "é]}," * number) for number in range(30)]
    with ExitStack() as cleanup:
        opened = Archive(write_zip(tmp_path / "a.zip", {DAY: sent}), cleanup)
        for size in (1, 2, 7, 100):
            monkeypatch.setattr(records, "READ_CHARACTERS", size)
            assert list(records.read_records(opened, DAY)) == sent


def test_no_path_or_link_reaches_outside(tmp_path):
    outside = write_folder(
        tmp_path / "outside", {"secret": b"x", "2020-01-01.json": [said("U1", 5, "x")]}
    )
    paths = ["../../outside/secret", str(outside / "secret"), "attachments/link", f"{DAY}"]
    files = [{"id": "../../outside", "name": "secret", "url_private": path} for path in paths]
    export = write_folder(tmp_path / "in", one_channel(said("U1", 1, "hi", files=files)))
    (export / "general" / "attachments").mkdir()
    (export / "general" / "attachments" / "link").symlink_to(outside / "secret")
    (export / "linked").symlink_to(outside)
    found, report, _ = read(export)
    assert list(found) == ["general"] and (report.messages, report.taken["files"]) == (1, 0)
    assert report.changed == {"fileAbsent": 4, "symlink": 2}


def test_files_are_found_in_each_tools_layout_and_others_stay_links(tmp_path):
    files = [{"id": f"F{number}", "name": f"{number}.txt"} for number in range(1, 6)]
    files[2]["url_private"] = "attachments/renamed.txt"
    files[3]["permalink"] = "https://slack.test/4"
    files[4]["url_private"] = "https://slack.test/5?t=xoxe-1-abc"
    stored = [
        "__uploads/F1/1.txt",
        "general/attachments/F2-2.txt",
        "general/attachments/renamed.txt",
    ]
    held = dict.fromkeys(stored, b"x") | {"__uploads/F4/4.txt": bytes(101)}
    [(entry, _)], report = general(
        tmp_path, said("U1", 1, "see", files=[*files, {"mode": "hidden_by_limit"}]), **held
    )
    assert [upload.path.decode() for upload in entry.parts[0].uploads] == stored
    assert text(entry).splitlines()[:3] == [
        "see",
        "[4.txt](https://slack.test/4)",
        "[5.txt](https://slack.test/5)",
    ]
    assert report.changed == {"fileAbsent": 1, "fileTooLarge": 1, "fileGone": 1}


def test_events_and_subtypes_of_every_age(tmp_path):
    changed = {"type": "message", "subtype": "message_changed"}
    edited = said("U1", 1, "second", edited={"ts": ts(50)})
    comment = {"user": "U3", "comment": "nice"}
    top, report = general(
        tmp_path,
        said("U1", 0, "<@U1> has joined", subtype="channel_join"),
        changed | {"ts": ts(60), "text": "third", "original": said("U1", 1, "second")},
        changed | {"ts": ts(50), "message": edited},
        said("U1", 1, "first", reactions=[{"name": "+1", "users": ["U2"], "count": 1}]),
        said("U2", 3, "also to the channel", under=1, subtype="thread_broadcast"),
        {"ts": ts(4), "subtype": "file_comment", "comment": comment, "file": {"id": "F1"}},
        {"ts": ts(5), "bot_id": "B1", "username": "CI", "attachments": [{"text": "*red*"}]},
        said("USLACKBOT", 6, "This message was deleted.", under=6, subtype="tombstone"),
        said("U2", 7, "under the deleted", under=6),
        said("U2", 9, "second orphan", under=-99),
        said("U9", 8, "first orphan", under=-99, user_profile={"real_name": "Guest"}),
        said("U1", 10, "one"),
        said("U1", 10, "one"),
        said("U2", 10, "another at that time"),
        said("U1", 11, "regretted"),
        {"ts": ts(70), "subtype": "message_deleted", "original": said("U1", 11, "regretted")},
        said("U1", 12, "half \ud83d\0", files="odd", attachments=[{"from_url": "x", "text": "ad"}]),
        said("U1", 13, " "),
        {"user": "U1", "text": "when?"},
    )
    assert outline(top) == [
        ("third", "also to the channel"),
        "nice",
        "**red**",
        (None, "under the deleted"),
        ("first orphan", "second orphan"),
        "one",
        "another at that time",
        "half ",
    ]
    assert list(top[0][0].reactions) == ["👍"] and top[0][0].edited_at == 1_600_000_060_000
    assert report.skipped_because == dict.fromkeys(SKIPPED, 1) | {"revision": 3, "deleted": 2}
    assert report.changed == {"orphan": 2, "preview": 1, "unreadableField": 1, "unknownPerson": 1}
    assert report.messages + report.skipped == 19


def test_an_event_may_name_its_message_by_original_ts(tmp_path):
    top, report = general(
        tmp_path,
        said("U1", 1, "first"),
        said("U1", 2, "regretted"),
        said("U1", 50, "second", subtype="message_changed", original_ts=ts(1)),
        said("U1", 60, "", subtype="message_deleted", original_ts=ts(2)),
    )
    assert outline(top) == ["second"] and top[0][0].edited_at == 1_600_000_050_000
    assert report.messages + report.skipped == 4


def test_an_organisation_has_its_people_and_says_what_lies_deeper(tmp_path):
    files = one_channel(said("U1", 1, "shared", files=[{"id": "F1", "name": "2020-01-01.json"}]))
    files["org_users.json"] = files.pop("users.json")
    files |= {f"teams/sales/{k}": v for k, v in one_channel(said("U1", 2, "apart")).items()}
    files |= {"__uploads/F1/2020-01-01.json": b"a", "2020-01-02.json": [said("U1", 3, "loose")]}
    _, report, staged = read(write_folder(tmp_path, files))
    assert [m.name for m in staged.people.members.values()] == ["Ada", "Bob", "Cy", "Owner"]
    assert len(staged.people.emails) == 3 and report.changed == {"strayDay": 2}


def test_the_exports_access_token_is_in_no_message(tmp_path):
    url = "https://files.test/a.png?t=xoxe-1-abc"
    top, _ = general(
        tmp_path,
        said("U1", 1, "", attachments=[{"image_url": url}]),
        said("U1", 2, "", blocks=[{"type": "image", "image_url": url}]),
        said("U1", 3, f"<{url}&amp;size=2>"),
        said("U1", 4, "", files=[{"name": "a", "url_private": url + "&size=2"}]),
    )
    bare = "https://files.test/a.png"
    assert outline(top) == [bare, bare, f"{bare}?size=2", f"[a]({bare}?size=2)"]


def test_an_odd_value_costs_only_itself(tmp_path):
    reactions = [{"name": "man-shrugging", "users": ["U2"], "count": "n/a"}, {"users": ["U3"]}]
    files = [{"id": "F1", "name": "a", "size": []}, 7]
    message = said("U1", 1, "hi", reactions=reactions, files=files)
    [(entry, _)], report = general(tmp_path, message, **{"__uploads/F1/a": b"a"})
    assert list(entry.reactions) == ["🤷\u200d♂\ufe0f"] and len(entry.parts[0].uploads) == 1
    assert report.changed == {"unreadableField": 1}


def test_an_old_share_keeps_its_one_link(tmp_path):
    file = {"id": "F1", "name": "a", "permalink": "https://new.test/files/U1/F1/a"}
    shared = said("U1", 1, "uploaded <https://old.test/files/U1/F1/a|A>", file=file)
    top, _ = general(tmp_path, shared | {"subtype": "file_share"})
    assert outline(top) == ["uploaded [A](https://old.test/files/U1/F1/a)"]


def test_what_is_too_long_goes_on_or_is_counted(tmp_path):
    body, names = "word " * 20_000 + "語" * 50_000, ["General", "general", "x" * 150]
    files = one_channel(said("U1", 1, body, files=[{"id": "F1", "name": "a"}] * 21))
    files |= {"channels.json": [*map(channel, names)], "__uploads/F1/a": b"a"}
    found, report, _ = read(write_folder(tmp_path, files))
    assert list(found) == ["General", "general-2", "x" * 99 + "…"]
    [(entry, _)] = found["general-2"]
    assert text(entry) == body + "\na" and max(len(part.body) for part in entry.parts) <= 40_000
    assert [len(part.uploads) for part in entry.parts][-2:] == [10, 10]
    assert report.changed == {"split": 1, "renamed": 1, "shortened": 1, "fileRepeated": 1}


def test_members_are_stored_apart_from_any_log(tmp_path):
    staged = read(write_folder(tmp_path, one_channel(said("U1", 1, "hi"))))[2]
    kinds = [[step.kind for step in batch] for batch in plan_batches(staged)]
    assert kinds == [["people"], ["create", "messages", "join"]]


def test_a_folder_of_doubtful_visibility_is_never_public(tmp_path):
    files = one_channel(said("U1", 1, "which?")) | {"stray/2020-01-01.json": [said("U1", 1, "hm")]}
    files["groups.json"] = [channel("general", ["U1"], id="G1")]
    rooms = read(write_folder(tmp_path, files))[2].rooms
    assert [(room.about.kind, len(room.history.top)) for room in rooms] == [
        ("public", 0),
        ("private", 1),
        ("private", 1),
    ]


@pytest.mark.parametrize("seed", range(10))
def test_the_order_of_records_and_days_does_not_matter(tmp_path, seed):
    rng, threads, sent = random.Random(seed), {}, []
    for number in range(60):
        root = rng.choice([None, rng.choice(list(threads))]) if threads else None
        threads.setdefault(number if root is None else root, []).append(f"m{number}")
        sent.append(said(rng.choice(["U1", "U2"]), number, f"m{number}", under=root))
    sent += rng.sample(sent, 10)
    rng.shuffle(sent)
    days = {f"general/2020-01-0{day + 1}.json": sent[day::5] for day in range(5)}
    top, report = general(tmp_path, **days)
    assert outline(top) == [tuple(t) if len(t) > 1 else t[0] for t in threads.values()]
    assert (report.messages, report.skipped_because) == (60, {"duplicate": 10})
