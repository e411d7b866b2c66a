"""The parts of an export that need no database."""

import random
import re
import unicodedata

import pytest

from agentteam.slack.from_markdown import emoji_name, to_mrkdwn
from agentteam.slack.mrkdwn import with_emoji
from agentteam.transfer.export.timeline import open_timeline
from agentteam.transfer.private_folder import UniqueNames, safe_file_name

ADA = "<@mem_" + "a" * 20 + ">"


def convert(body):
    return to_mrkdwn(body, lambda _: "UADA")


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("a < b && c > d", "a &lt; b &amp;&amp; c &gt; d"),
        ("**a** __b__ *c* _d_ ~~e~~ ***f***", "*a* *b* _c_ _d_ ~e~ _*f*_"),
        ("**two\r\nlines**", "*two*\n*lines*"),
        ("**a __b__ c** snake_case_name 2 * 3", "*a b c* snake_case_name 2 * 3"),
        ("# Title **x**\ntext", "*Title x*\n\ntext"),
        ("- a\n  - b\n\n3. c\n3. d", "• a\n    • b\n\n3. c\n4. d"),
        ("> a\n> b\n\nc", "&gt; a\n&gt; b\n\nc"),
        ("[a **b**](https://x.test/?a=1&b=2|3)", "<https://x.test/?a=1&amp;b=2%7C3|a *b*>"),
        ("(see https://x.test/__a__/b_(c)).", "(see <https://x.test/__a__/b_(c)>)."),
        ("_https://x.test_ 见https://x.test。好", "_<https://x.test>_ 见<https://x.test>。好"),
        ("[a](javascript:b) <b>&amp;", "[a](javascript:b) &lt;b&gt;&amp;amp;"),
        (f"{ADA} <@channel> <!here> <@U1>", "<@UADA> <!channel> &lt;!here&gt; &lt;@U1&gt;"),
        ("`**a** <@channel>`", "`**a** &lt;@channel&gt;`"),
        (f"[{ADA}](https://x.test)", "<@UADA> (<https://x.test>)"),
        ("\ufdd0channel\ufdd0 *a*", "\ufffdchannel\ufffd _a_"),
        ("```py\nif a < b:\n    **c**\n```", "```\nif a &lt; b:\n    **c**\n```"),
        ("try ```a\nb``` now", "try\n\n```\na\nb\n```\n\nnow"),
        ("```\na``` *b*", "```\na\n```\n\n_b_"),
        ("|a|b|\n|-|-|\n|1|2|", "*a* | *b*\n1 | 2"),
        ("> " * 50 + ADA, "&gt; " * 50 + "<@UADA>"),
    ],
)
def test_markdown_becomes_mrkdwn(body, text):
    assert convert(body) == text


def test_a_table_of_far_more_cells_than_characters_stays_as_typed():
    body = ("|a" * 40 + "\n" + "|-" * 40 + "\n" + "b\n" * 40 + "\n") * 3
    assert convert(body) == body


def test_no_body_loses_a_word_or_makes_markup_of_its_own():
    rng = random.Random(1)
    marks = [
        "*",
        "**",
        "_",
        "~~",
        "`",
        "\n",
        "\n\n",
        "> ",
        "- ",
        "# ",
        "[",
        "]",
        "<",
        ">",
        "&",
        " ",
    ]
    marks += ["\\", "<!here>", ADA, " https://x.test/a ", "\n```\n", "|"]
    for _ in range(1_000):
        pieces = [rng.choice([rng.choice(marks), f" 词{n} "]) for n in range(20)]
        text = convert(body := "".join(pieces))
        assert re.findall(r"词\d+", text) == re.findall(r"词\d+", body), body
        rest = re.sub(r"<@UADA>|<https://[^<>]+>|&(lt|gt|amp);", "", text)
        assert not set(rest) & set("<>&\ufdd0"), body


def test_reactions_get_slacks_names():
    assert [*map(emoji_name, ["🎉", "👋🏽", "❤", "ship it"])] == [
        *["tada", "wave::skin-tone-4", "heart", "ship it"]
    ]
    for symbol in ["👍", "👍🏿", "🇯🇵", "🧑🏻‍💻"]:
        assert with_emoji(f":{emoji_name(symbol)}:") == symbol


def test_names_never_leave_the_folder_or_collide(tmp_path):
    rng, names, taken = random.Random(2), UniqueNames(), set()
    pieces = [*"aAßé/\\.:*[ _-2İı\0\n\u202e", "e\u0301", "..", "SS", "😀" * 70, "CON", "users.json"]
    for _ in range(2_000):
        name = "".join(rng.choices(pieces, k=rng.randint(0, 3)))
        folder, file = names.claim(name, "channel"), safe_file_name("F1", name)
        for safe in (folder, file):
            assert (tmp_path / safe).parent == tmp_path and len(safe.encode()) < 255
            assert re.fullmatch(r'[^-_.][^\x00-\x20/\\:*?"<>|\[\u202e]*(?<!\.)', safe), safe
        assert "." not in folder and folder.upper() != "CON"
        keys = {unicodedata.normalize("NFD", key) for key in (folder.upper(), folder.casefold())}
        assert taken.isdisjoint(keys)
        taken |= keys
    assert UniqueNames().claim("发布-Équipe", "") == "发布-Équipe"
    assert safe_file_name("F1", "my plan.tar.gz") == "F1-my-plan.tar.gz"


def test_times_are_unique_and_keep_each_scopes_order(tmp_path):
    rng, claimed = random.Random(3), []
    with open_timeline(tmp_path) as timeline:
        for _ in range(300):
            last = 0
            for _ in range(10):  # Clocks step back, and a millisecond holds over a thousand.
                at_ms = 86_399_999 + rng.choice([0, 0, 0, -5, 1])
                time = timeline.claim(at_ms, last)
                assert time > last and 0 <= time - at_ms * 1000 < 10_000
                timeline.put(last := time, str(time).encode())
                claimed.append(time)
        days = {day: [*map(int, found)] for day, found in timeline.drain()}
    assert days["1970-01-01"] + days["1970-01-02"] == sorted(set(claimed)) == sorted(claimed)
    assert not any(tmp_path.iterdir())
