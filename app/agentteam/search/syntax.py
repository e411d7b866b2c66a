"""Cuts what was typed into words, quotations and filters."""

from typing import NamedTuple

import regex

_SINGLE = "'‘’‚‛‹›＇"
_DOUBLE = rf"[\p{{Quotation_Mark}}《》〈〉--[{_SINGLE}]]"
_PLAIN = rf"[^\s{_DOUBLE}]"
_IN_HEBREW_WORD = r'(?<=\p{WB=Hebrew_Letter})"(?=\p{WB=Hebrew_Letter})'
_ITEM = regex.compile(
    rf"""
    (?P<minus>(?<!\S)[-−－](?=[\w@＠<\p{{So}}\p{{Quotation_Mark}}《〈]))?
    (?:(?P<name>from|in|before|after|has)[:：](?P<gap>\s*)(?=\S))?
    (?P<at>[@＠](?=[\w\p{{So}}\p{{Quotation_Mark}}]))?
    (?:
        # A quotation that is not closed runs to the end, unless its mark follows a word: 27".
        (?:{_DOUBLE}(?P<quoted>[^{_DOUBLE}]*){_DOUBLE}|(?<!\w){_DOUBLE}(?P<quoted>.*))
        # A single mark may be an apostrophe, so it counts only around whole words.
      | [{_SINGLE}](?P<quoted>\S.*?)[{_SINGLE}](?![\p{{WB=ALetter}}\d])
      | (?P<bare>(?:{_PLAIN}|{_IN_HEBREW_WORD})+)
    )
    (?P<star>[*＊](?![\ufe0f\u20e3]))?
    """,
    regex.V1 | regex.VERBOSE | regex.IGNORECASE | regex.DOTALL,
)
_ENDS_IN_STAR = regex.compile(r"(?<=\w)[*＊]\s*$")
_OTHER_WILDCARD = regex.compile(r"(?:^|(?<=\p{L}))[*＊]\p{L}\w*$")


class Item(NamedTuple):
    typed: str
    """All of it, as it was typed."""
    value: str
    is_excluded: bool
    filter: str
    """Such as `from`, or empty."""
    has_gap: bool
    """After the filter's colon, as in prose."""
    has_at: bool
    is_quoted: bool
    is_prefix: bool

    @property
    def is_bare(self) -> bool:
        return self.typed == self.value

    @property
    def has_misplaced_star(self) -> bool:
        return not self.is_quoted and _OTHER_WILDCARD.search(self.value) is not None


def items_of(q: str) -> list[Item]:
    items = []
    for found in _ITEM.finditer(q):
        value = found["bare"] or found["quoted"]
        item = Item(
            typed=found[0],
            value=value,
            is_excluded=bool(found["minus"]),
            filter=(found["name"] or "").casefold(),
            has_gap=bool(found["gap"]),
            has_at=bool(found["at"]),
            is_quoted=found["bare"] is None,
            is_prefix=bool(found["star"] or _ENDS_IN_STAR.search(value)),
        )
        items.append(item)
    return items
