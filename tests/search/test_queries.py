"""What people type into the search box, on the backlog and then on the index."""

from datetime import UTC, datetime, timedelta

import pytest

from agentteam.search.packing import BLOCK_DOCS
from tests.files.kit import share
from tests.search.searching import found, send_all, wait_until_indexed
from tests.support.team import path_of

KETAB, KETAB_IN_ARABIC = "\u06a9تاب\u06cc", "\u0643تاب\u064a"
LINK = "see https://wiki.example/Quarterly%20Caf%C3%A9%2Fnotes?x=1"
ROCK = "the boys' room isn't rock 'n' roll"
FINDS = {
    "migrations": ["migrat*", "MIGRATIONS*", "mig*", "mi*", "migr＊", '"migra*"', "**migrations**"],
    "migrate the db": ["migrat*", "mig*", "mi*", "migr＊", '"migra*"', '"the d"*'],
    "Развёртывание": ["разверт*", "РАЗ*"],
    "C++17": ["C++", "c++17", "Ｃ＋＋"],
    "C#开发": ["c#", "C#开发"],
    "plan C.": ["C", "plan c"],
    "Notepad++ is ok": ["notepad", "notepad++"],
    "notepad": ["notepad"],
    f"{KETAB} ۱۴۰۳": [KETAB, KETAB_IN_ARABIC, "1403", "١٤٠٣", "१४०३"],
    f"{KETAB_IN_ARABIC} 1403": [KETAB, KETAB_IN_ARABIC, "1403", "١٤٠٣", "१४०३"],
    "пʼять ɗaya അവന്‍": ["п'ять", "п’ять", "daya", "അവൻ"],
    "1️⃣Backup": ["backup", "1️⃣", "1⃣"],
    "ℹ️Info #️⃣ *️⃣": ["info", "ℹ", "#️⃣", "*️⃣"],
    "🇺🇸🇪🇸": ["🇺🇸", "🇪🇸"],
    "🇸🇪": ["🇸🇪"],
    "👩🏽‍💻": ["👩‍💻", "👩🏽‍💻"],
    "👩 💻": ["👩"],
    "feu vert": ["feu vert", *(f"{a}feu vert{b}" for a, b in ["«»", "»«", "„“", "‘’", "''", "‹›"])],
    "vert du feu": ["feu vert"],
    LINK: ["cafe", "notes", "quarterly", LINK, "Quarterly%20Caf%C3%A9", "has:link", "HAS:LINKS"],
    "up 10%20%": ["20"],
    ROCK: ["isn't boys'", "roll 'n'", "boys' isn’t", "room --rock", 'roll" boys'],
    'צה"ל אמר היום': ['צה"ל היום'],
    "error in: main": ["error in: main"],
}
FINDS["feu vert"] += ["« feu\u00a0vert »", "「feu vert」", "《feu vert》", "feu -du", '"feu vert']
FINDS["feu vert"] += ["feu -«du feu»"]
NOTHING = ["migrat", "migrax*", "1", "👩🏿‍💻", "20caf", "f#", "vert -feu", "migrations -mig*"]


def shelve(person, scope):
    """Fills the scope's block, once, so that a search has to go by the shelf."""
    if not found(person, "filler", scopeId=scope):
        send_all(person, scope, ["filler"] * BLOCK_DOCS)
        wait_until_indexed(person)


def test_each_kind_of_text_is_found_by_what_people_type(alice):
    scope = alice.channel()
    for body in FINDS:
        alice.send(scope, body)
    for _ in range(2):
        for q in {*NOTHING, *(q for queries in FINDS.values() for q in queries)}:
            expected = {body for body, queries in FINDS.items() if q in queries}
            assert set(found(alice, q)) == (expected if q != "1" else {LINK}), q
        shelve(alice, scope)


def test_a_name_finds_mentions_and_authors(team, alice):
    brown, green = team.add("Bob Brown"), team.add("Bób Green")
    scope = alice.channel(brown, green)
    to_brown, to_green = f"<@{brown.id}> lunch", f"<@{green.id}> lunch"
    for body in (to_brown, to_green, "typed @bob brown", "a @property", "mem leak"):
        alice.send(scope, body)
    brown.send(scope, "brown's lunch")
    green.send(scope, "green's lunch")
    team.owner.delete(f"/members/{green.id}")
    for _ in range(2):
        for q, expected in {
            "@Bob Brown": {to_brown, "typed @bob brown"},
            '＠"bob brown" lunch': {to_brown},
            "@bob lunch": {to_brown, to_green},
            "@Green": {to_green, "green's lunch"},
            f"<@{brown.id}>": {to_brown},
            "lunch -@Bob Brown from:me": {to_green},
            "@property": {"a @property"},
            "mem": {"mem leak"},
            "mem*": {"mem leak"},
            "from:Bob Brown lunch": {"brown's lunch"},
            "From: @bob green": {"green's lunch"},
            "from:bob": {"brown's lunch", "green's lunch"},
            f'from:"Bob Brown" from:<@{green.id}>': {"brown's lunch", "green's lunch"},
            "lunch -from:me -from:green": {"brown's lunch"},
        }.items():
            assert set(found(alice, q)) == expected, q
        assert found(brown, "@me") == [to_brown]
        assert found(alice, "from:me", authorMemberId=brown.id) == []
        shelve(alice, scope)


def test_places_and_dates(team, alice, bob):
    plans, other = alice.channel(bob, name="Release Plans"), alice.channel(name="release")
    root = alice.send(plans, "note 1")
    alice.reply(root, "note 2")
    alice.send(other, "note 3")
    alice.send(alice.dm(bob), "note 4")
    day = datetime.fromisoformat(root["createdAt"]).astimezone(UTC).date()
    for _ in range(2):
        for q, expected in {
            "in:#release plans note": "12",
            "in:«release plans» in:RELEASE": "123",
            "note in:release": "3",
            f"in:{other}": "3",
            "in:@bob": "4",
            "note -in:release": "124",
            f"note after:{day - timedelta(1)} before:{day + timedelta(2):%Y/%m/%d}": "1234",
            f"note before:{day}": "",
            f"1 after:{day}": "",
            f"1 -after:{day} -before:{day:%Y-%m}": "1",
            f"note after:{day.year - 1}": "1234",
            f"1 after:{root['createdAt']}": "",
            "note before:yesterday": "",
            "note -has:link -has:file": "1234",
        }.items():
            assert "".join(sorted(body[-1] for body in found(alice, q))) == expected, q
        assert found(alice, "in:release", scopeId=plans) == []
        wait_until_indexed(alice)
    noon = root["createdAt"].removesuffix("Z")
    assert found(alice, f"1 after:{noon}", timeZone="Asia/Tokyo") == ["note 1"]
    assert found(alice, f"1 before:{noon}", timeZone="America/Lima") == ["note 1"]


def test_a_filter_tells_nothing_of_what_is_hidden(team, alice, bob):
    guest, hidden = team.add("guest", "guest"), alice.channel(name="layoffs")
    alice.send(hidden, "word")

    def answer(person, template, name):
        response = person.request("GET", "/search", q=template.format(name))
        return response.status_code, response.text.replace(name, "")

    assert answer(bob, "in:{}", "layoffs") == answer(bob, "in:{}", "nowhere")
    assert answer(bob, "in:{}", hidden) == answer(bob, "in:{}", "scp_" + "0" * 20)
    for template in ("from:{}", "in:@{}", "from: {}", "-from:{}", "@{}"):
        assert answer(guest, template, "alice") == answer(guest, template, "nobody")


def marked(person, q):
    [result] = person.get("/search", q=q)["results"]
    text = result["excerpt"]["text"]
    for span in reversed(result["excerpt"]["ranges"]):
        start, end = span["start"], span["end"]
        text = f"{text[:start]}[{text[start:end]}]{text[end:]}"
    return text


def test_an_excerpt_marks_what_matched(alice, bob):
    scope = alice.channel(bob)
    message = alice.send(scope, f"👍🏽 Straße, cafe\u0301 ｶﾞｲﾄﾞ <@{bob.id}> a/My%20Caf%C3%A9s")
    assert marked(alice, '👍 "strasse cafe" ガイ @bob cafes') == (
        f"[👍🏽] [Straße, cafe\u0301] [ｶﾞｲ]ﾄﾞ [<@{bob.id}>] a/My%20[Caf%C3%A9s]"
    )
    filler = "lorem ipsum " * 1_000
    alice.patch(path_of(message), body=f"deploy {filler}Deployed on Friday {filler}")
    shown = marked(alice, "deploy* friday")
    assert shown.startswith("… ") and shown.endswith(("lorem…", "ipsum…")) and len(shown) < 270
    assert " ipsum [Deployed] on [Friday] lorem " in shown
    assert marked(alice, "from:me").startswith("deploy lorem")


def test_file_names_are_searched(alice):
    scope = alice.channel()
    message, _ = share(alice, scope, name="Q3_Résumé.pdf")
    alice.send(scope, "no file but a resume")
    alice.send(scope, "final", fileIds=[alice.upload(scope, b"bytes", "draft.txt")])
    for _ in range(2):
        assert marked(alice, "resum* has:file") == "Q3_[Résumé].pdf"
        assert marked(alice, "q3_resume.pdf") == "[Q3_Résumé.pdf]"
        assert found(alice, "has:file") == ["final", ""]
        assert found(alice, "resume -has:file") == found(alice, "resume -pdf") != []
        assert found(alice, "final draft") == ["final"] and found(alice, '"final draft"') == []
        shelve(alice, scope)
    alice.delete(path_of(message))
    assert found(alice, "pdf") == []


@pytest.mark.parametrize(
    ("q", "cause"),
    [
        ("from:nobody", "Nobody here is called “nobody”."),
        ("in:#nowhere", "no channel called “#nowhere”."),
        ("has:pin", "Try has:file or has:link."),
        ("has:file -has:file", "both"),
        ("before:01/02/2027", "Put the year first"),
        ("after:2027-02-30", "not a date"),
        ("after:9999-12", "not a date"),
        ("after:2027-01-01 before:2027-01-02", "No time is left"),
        ("-word", "Add a word"),
        ("*tion", "only at the end"),
        ("mi*ion", "only at the end"),
        ("*", "no letter"),
    ],
)
def test_errors_are_sentences(team, q, cause):
    response = team.owner.request("GET", "/search", q=q)
    message = response.json()["error"]["message"]
    assert response.status_code == 400 and cause in message
    assert message.endswith(".") and not message[0].islower() and "`" not in message
