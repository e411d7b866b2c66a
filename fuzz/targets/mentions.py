"""Finding and replacing the mentions in a body."""

from agentteam.mentions import mentions, replace_mentions
from fuzz.shapes import Text, text_of
from fuzz.target import Target
from fuzz.targets.samples import ADA, MARKDOWN, MARKDOWN_WORDS


def _parse(data: bytes) -> frozenset[str]:
    # A body without any is not parsed at all.
    return mentions(f"<@{ADA}>\n\n{text_of(data)}")


def _check(data: bytes, with_first: frozenset[str]) -> None:
    body, replaced = text_of(data), set()

    def as_it_was(key: str) -> str:
        replaced.add(key)
        return f"<@{key}>"

    found = mentions(body)
    assert with_first == found | {ADA}, "a paragraph changed how the next is read"
    assert replace_mentions(body, as_it_was) == body
    assert replaced == found
    assert mentions(replace_mentions(body, lambda _: f"<@{ADA}>")) == ({ADA} if found else set())
    assert mentions(body.replace("\r", "").replace("\n", "\r\n")) == mentions(
        body.replace("\r", "")
    ), "line ends matter"


MENTIONS = Target(_parse, _check, Text(MARKDOWN, MARKDOWN_WORDS))
