"""Slack's `mrkdwn` as Markdown, and the pieces of Markdown that its layouts need.

Every pattern here takes linear time.
"""

import re
from collections.abc import Mapping, Set
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from types import MappingProxyType
from urllib.parse import quote

from agentteam.mentions import mentions, replace_mentions

Names = Mapping[str, str]
"""What to write for a Slack id: `<@mem_…>` for a user's, say, or `#general` for a channel's."""
NO_NAMES: Names = MappingProxyType({})

_HELD = "\0"
"""Stands for a finished piece while the text around it is converted."""
_PIECE = re.compile(
    r"```(?P<block>.+?)```|(?P<code>`[^`\n]+`)|<(?P<angled>[^<>\n]+)>"
    r"|https?://[^\s<>`]*[^\s<>`*_~]",
    re.DOTALL,
)
# Doubled marks are Markdown already, from a sender that writes for Mattermost.
_STRESS = [
    (re.compile(rf"(?<![^\W_]|[\\{m}]){m}(?=\S)([^{m}\n]+)(?<=\S){m}(?![^\W_]|{m})"), doubled)
    for m, doubled in ((r"\*", r"**\1**"), ("~", r"~~\1~~"))
]
_LONG_QUOTE = re.compile(r"^>>> ?", re.MULTILINE)
_QUOTE_END = re.compile(r"^(>.*\n)(?=[^>\n])", re.MULTILINE)
_BULLET = re.compile(r"^( *)[•◦▪] +", re.MULTILINE)
_SHORTCODE = re.compile(r"(?<![0-9A-Za-z]):([a-z0-9_+-]{1,60}):(?::skin-tone-([2-6]):)?")
_MARKUP = re.compile(r"[\\`*~]|\](?=\()|(?<![^\W_])_|_(?![^\W_])|(?<=<)@|^[#>]", re.MULTILINE)
_LINKABLE = re.compile(r"(?:https?://|mailto:|tel:)\S", re.IGNORECASE)
_NOT_IN_URL = re.compile(r"[\s<>()\\`]")
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_BACKTICKS = re.compile("`+")
EVERYONE = ("channel", "here", "everyone")


def storable(text: str) -> str:
    return _UNSTORABLE.sub("", text)


def clean(text: str) -> str:
    return storable(text).replace("\r\n", "\n")


def unescape(text: str) -> str:
    """Slack has only these three entities."""
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


@cache
def _emoji_by_name() -> dict[str, str]:
    from emoji import EMOJI_DATA, STATUS

    return {
        name.strip(":").lower(): symbol
        for field in ("en", "alias")  # The aliases are Slack's names, so they win.
        for symbol, about in EMOJI_DATA.items()
        if about["status"] <= STATUS["fully_qualified"]
        for name in ([about["en"]] if field == "en" else about.get("alias", ()))
    }


def with_emoji(text: str) -> str:
    """A name that only one workspace knows stays as it is."""

    def replace(found: re.Match[str]) -> str:
        known = _emoji_by_name()  # Slack writes many names with hyphens.
        symbol = known.get(found[1]) or known.get(found[1].replace("-", "_"))
        if symbol is None or not found[2]:
            return symbol or found[0]
        return symbol[0] + chr(0x1F3F9 + int(found[2])) + symbol[1:].removeprefix("\ufe0f")

    return _SHORTCODE.sub(replace, text)


def literal(text: str) -> str:
    """Text that is neither markup nor a mention."""
    return _MARKUP.sub(r"\\\g<0>", text)


def mentioning_only(meant: Set[str], markdown: str) -> str:
    """Code keeps its `<@…>`, which a stray backtick nearby, or a cut, can leave outside the code.
    The other sign for @ changes neither the length nor where code ends."""
    return replace_mentions(markdown, lambda key: f"<{'@' if key in meant else '＠'}{key}>")


def plain(text: str) -> str:
    """Slack's `plain_text`."""
    return literal(with_emoji(unescape(text)))


def link(label: str, url: str) -> str:
    """`label` is Markdown. An address that a browser should not open is shown as text."""
    url = url.strip()
    if not _LINKABLE.match(url):
        return f"{label} ({literal(url)})" if label and url else label or literal(url)
    target = _NOT_IN_URL.sub(lambda found: quote(found[0]), url)
    if not label.strip() or label == url:
        return target
    label = re.sub(r"(?<!\\)[\[\]]", r"\\\g<0>", " ".join(label.split()))
    return f"[{label}]({target})"


def wrap(text: str, mark: str) -> str:
    """Markdown's marks must touch the words, and end with the line."""
    return "\n".join(
        line.replace(core, f"{mark}{core}{mark}", 1) if (core := line.strip()) else line
        for line in text.split("\n")
    )


def _ticks_around(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in _BACKTICKS.findall(text))])


def code(text: str) -> str:
    ticks = _ticks_around(text, 1)
    return f"{ticks} {text} {ticks}" if "`" in text else wrap(text, ticks)


def fenced(text: str) -> str:
    fence, lines = _ticks_around(text, 3), text.strip("\n")
    return f"{fence}\n{lines}\n{fence}"


def quoted(text: str) -> str:
    return "> " + text.strip("\n").replace("\n", "\n> ")


def date(seconds: object) -> str:
    with suppress(ValueError, OverflowError, OSError):
        return f"{datetime.fromtimestamp(float(str(seconds)), UTC):%Y-%m-%d %H:%M} UTC"
    return ""


def reference(sign: str, slack_id: str, label: str, names: Names) -> str:
    """A user or a group, whose `sign` is `@`, or a channel."""
    if slack_id in names:
        return names[slack_id]
    if sign == "@" and (slack_id.startswith("mem_") or slack_id == "channel"):
        return f"<@{slack_id}>"
    return sign + literal(label.lstrip("@#") or slack_id)


def _stress(text: str) -> str:
    for pattern, doubled in _STRESS:
        text = pattern.sub(doubled, text)
    return text


def _inline(text: str) -> str:
    return _stress(with_emoji(unescape(text))).replace("<@", "<\\@")


def _angled(inside: str, names: Names) -> str:
    target, _, label = inside.partition("|")
    target = unescape(target)
    if target[:1] in ("@", "#"):
        return reference(target[0], target[1:], unescape(label), names)
    if target.startswith("!"):
        command, *arguments = target[1:].split("^")
        if command in EVERYONE:
            return reference("@", "channel", "", NO_NAMES)
        if command == "subteam" and arguments:
            return reference("@", arguments[0], unescape(label), names)
        if command == "date" and arguments:
            return plain(label) or date(arguments[0])
    elif _LINKABLE.match(target):
        return link(_inline(label), target)
    elif label and not target:  # A template whose address was empty.
        return _inline(label)
    return _inline(f"<{inside}>")


def to_markdown(text: str, names: Names = NO_NAMES) -> str:
    text, held = clean(text), []
    meant: set[str] = set()

    def hold(found: re.Match[str]) -> str:
        if found["block"]:
            start, end = found.span()
            before, after = text[start - 1 : start].strip("\n"), text[end : end + 1].strip("\n")
            held.append(fenced(unescape(found["block"])))
            return "\n" * len(before) + _HELD + "\n" * len(after)
        held.append(_angled(found["angled"], names) if found["angled"] else unescape(found[0]))
        if found["angled"]:
            meant.update(mentions(held[-1]))
        return _HELD

    rest, *long_quote = _LONG_QUOTE.split(_inline(_PIECE.sub(hold, text)), maxsplit=1)
    # In Markdown a quote would take in the next line too.
    rest = _QUOTE_END.sub(r"\1\n", rest) + "".join(map(quoted, long_quote))
    between = _BULLET.sub(r"\1- ", rest).split(_HELD)
    markdown = "".join(words + piece for words, piece in zip(between, [*held, ""], strict=True))
    return mentioning_only(meant, markdown)
