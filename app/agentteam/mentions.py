"""The one parser of mentions: `<@memberId>` and `<@channel>`, outside code.

Code is as in CommonMark, and as people type it in chat: a fence may also open or close in the
middle of a line. Indented lines are not code. The time is linear, since a search for a closing
mark fails at most once for each kind of mark in a paragraph.
"""

import re
from collections.abc import Callable

CHANNEL = "channel"
"""Stands where a member id would, for every person in the scope."""
NOBODY: frozenset[str] = frozenset()

_PIECE = re.compile(
    r"""
      <@(?P<id>mem_[0-9a-f]{20}|channel)>
    | \\(?:\\|`++)                                    # An escaped backtick opens nothing.
    | ^(?P<lead>[ \t>]*+(?:[-*+][ ]|[0-9]{1,9}[.)][ ])?)
      (?P<fence>`{3,}+(?![^\n`]*+`)|~{3,}+)           # A fence, perhaps in a quote or a list,
      (?:(?P<fenced>.*?)(?<![`~])(?P=fence)[`~]*+(?![^\s<])
      |.*)                                            # runs to the end unless it is closed.
    | `{3,}+(?:(?P<inner>.*?)`{3,}+)?                 # A fence that opens within a line.
    | (?P<span>``?+)                                  # A span stays within its paragraph.
      (?:
        (?:[^`\n]++|\n(?![ \t>\r]*+(?:\n|```|~~~))|(?!(?P=span)(?!`))`++)*+
        (?P=span)
      )?
    """,
    re.VERBOSE | re.MULTILINE | re.DOTALL,
)


def mentions(body: str | None) -> frozenset[str]:
    """The member ids that a body mentions, and `CHANNEL` if it has `<@channel>`."""
    if not body or "<@" not in body:
        return NOBODY
    return frozenset([groups[0] for groups in _PIECE.findall(body) if groups[0]])


def replace_mentions(body: str, text_for: Callable[[str], str]) -> str:
    """Replaces each mention with what `text_for` gives for its member id, or for `CHANNEL`."""
    if "<@" not in body:
        return body
    return replace_pieces(body, lambda piece: text_for(piece["id"]) if piece["id"] else piece[0])


def replace_pieces(body: str, text_for: Callable[[re.Match[str]], str]) -> str:
    """Replaces each mention and each stretch of code. The groups of `_PIECE` tell which it is."""
    return _PIECE.sub(text_for, body)
