"""Our Markdown as `mrkdwn`, which an export writes."""

import re

from agentteam.mentions import CHANNEL, mentions
from agentteam.slack import from_markdown, mrkdwn
from fuzz.shapes import Text, text_of
from fuzz.target import Target
from fuzz.targets.samples import MARKDOWN, MARKDOWN_WORDS, require_storable

WIDE_TABLE = "|a" * 100 + "\n" + "|-" * 100 + "\nb\n"


def _body(data: bytes) -> str:
    return mrkdwn.clean(text_of(data))


def _check(data: bytes, written: str) -> None:
    require_storable(written)
    assert "\ufdd0" not in written, "a placeholder was left"
    mentioned = mentions(_body(data))
    for inside in re.findall("<([^>]*)", written):
        is_mention = inside.removeprefix("@U") in mentioned
        is_for_all = inside == "!channel" and CHANNEL in mentioned
        assert is_mention or is_for_all or re.match("(?i)https?://|mailto:", inside), (
            "text became one of Slack's commands"
        )
    names = {f"U{member_id}": f"<@{member_id}>" for member_id in mentioned}
    assert mentions(mrkdwn.to_markdown(written, names)) <= mentioned, "a round trip adds a mention"


MARKDOWN_TO_MRKDWN = Target(
    lambda data: from_markdown.to_mrkdwn(_body(data), "U{}".format),
    _check,
    Text(
        [*MARKDOWN, WIDE_TABLE],
        (*MARKDOWN_WORDS, "<!here>", "&lt;", "](mailto:", "<http://", "99999999."),
    ),
)
