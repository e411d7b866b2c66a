"""Which mentions count: those outside code."""

import random

import pytest

from agentteam.mentions import CHANNEL, mentions, replace_mentions

YES, NO = "mem_" + "a" * 20, "mem_" + "b" * 20

BODIES = [
    "YES",
    "`NO` YES `NO`",
    "``a ` NO`` YES",
    "`a `` NO` YES",
    "`one\nNO` YES",
    "a lone ` YES",
    "a lone `\n\nYES and another `",
    "a lone `\nYES\n```\nNO `\n```",
    "\\`YES\\`",
    "\\\\`NO` YES",
    "```\nNO\n\nNO\n```\nYES",
    "YES\n```python\nNO",
    "```NO``` YES",
    "look: ```\nNO\n\nNO``` YES",
    "look: ``` YES",
    "```js\nNO``` YES",
    '```\nprint("```") NO\n```\nYES',
    "````\n```\nNO\n```\nNO\n````\nYES",
    "~~~\nNO\n```\nNO\n~~~\nYES",
    "~~YES~~",
    "> ```\n> NO\n> ```\nYES",
    "1. ```sh\n   NO\n   ```\n2. YES",
    "    YES",
    "你好YES，`NO`",
]


def spelled(text):
    return text.replace("YES", f"<@{YES}>").replace("NO", f"<@{NO}>")


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_mention_in_code_is_text(newline):
    for text in BODIES:
        body = spelled(text).replace("\n", newline)
        assert mentions(body) == {YES}, text
        assert replace_mentions(body, lambda _: "@Ada") == body.replace(f"<@{YES}>", "@Ada")


def test_only_ids_and_the_channel_are_mentions():
    assert mentions(f"<@channel> <@here> <@mem_1> <@{YES.upper()}> @{YES}") == {CHANNEL}
    assert mentions(None) == mentions("") == mentions("`<@channel>`") == set()


def test_paragraphs_are_read_alike_in_any_order():
    closed = [text for text in BODIES if text not in ("YES\n```python\nNO", "look: ``` YES")]
    closed = [text for text in closed if not text.startswith("a lone")]
    for seed in range(200):
        text = "\n\n".join(random.Random(seed).choices(closed, k=6))
        named = replace_mentions(spelled(text), lambda _: "@Ada")
        assert named == spelled(text.replace("YES", "@Ada"))
