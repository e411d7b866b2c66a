"""Gives one spelling to text that people take to be the same, for messages and queries alike.

What the index stores depends on this: after a change, raise `packing.VERSION`.
"""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import cache, partial
from urllib.parse import unquote

import regex

SHORT_TEXT = 300
LONG_TEXT = 100_000
"""Only characters that decompose into several make a message longer than this."""

_PICTURE = (
    r"[\p{Extended_Pictographic}\p{Emoji_Modifier}\p{Regional_Indicator}]"
    r"[\ufe0e\ufe0f]*+\p{Emoji_Modifier}?+[\ufe0e\ufe0f\U000e0020-\U000e007f]*+"
)
EMOJI = (
    r"\p{Regional_Indicator}\u200d?\p{Regional_Indicator}|[0-9#*][\ufe0e\ufe0f]?\u20e3"
    rf"|{_PICTURE}(?:\u200d(?=\p{{Extended_Pictographic}}){_PICTURE})*+"
)
"""A flag, a keycap, or pictures with joiners between them, as in Unicode's UTS #51."""
_EMOJI = regex.compile(f"({EMOJI})")
_has_emoji = regex.compile(r"[\p{ExtPict}\p{Emoji_Modifier}\p{Regional_Indicator}\u20e3]").search
_TONE = regex.compile(r"\p{Emoji_Modifier}")
_TONE_OR_STYLE = regex.compile(r"[\p{Emoji_Modifier}\ufe0e\ufe0f]")

PATH = re.compile(r'(/[^\s<>"]*)')
"""Where `%20` is an escape. Elsewhere it may be a percentage and a number."""

# Marks that people leave out when they type: accents, Hebrew and Arabic vowels, and what is
# invisible. Those of other scripts spell different words.
_OPTIONAL = regex.compile(
    r"[\u0300-\u036f\u0640[[\u0591-\u06ed]&&\p{Mn}][\p{Default_Ignorable_Code_Point}--\u200b]]+",
    regex.V1,
)
# Signs that Unicode spells with letters, which must not join the word beside them.
_SPELLED_SIGNS = "℠№℡\ufdfa\ufdfb"
# Letters that Unicode does not take apart.
_PLAIN = {"ø": "o", "ł": "l", "đ": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe"}
# One letter on the Arabic, Persian, Urdu and Kurdish keyboards. Unicode's list of confusables has
# these among pairs that readers tell apart, such as peh and theh, so it cannot be taken whole.
_KEYBOARDS = {
    "\u0643": "\u06a9\u06aa",  # kaf
    "\u064a": "\u0649\u06cc\u06d2",  # yeh
    "\u0647": "\u0629\u06be\u06c1\u06c3\u06d5",  # heh
    "'": "\u02b9\u02bb\u02bc",  # Ukrainian and Uzbek are typed with either
}
_ALSO_OPTIONAL = regex.compile(
    r"[[\p{Mn}&&[\p{Arabic}\u1ab0-\u1aff\u1dc0-\u1dff\ufe20-\ufe2f]]\u20d0-\u20f0"
    r"\p{Word_Break=Format}[\p{Word_Break=ALetter}&&\p{Armenian}&&\p{Po}]]",
    regex.V1,
)
_LATIN_NAME = re.compile("LATIN SMALL LETTER (?:DOTLESS )?([A-Z])(?: WITH .*)?")
_CHILLU_NAME = re.compile("MALAYALAM LETTER CHILLU (N|NN|L|LL|K)")
# Combining marks, and the five other characters that decompose into nothing else.
_MANY_MARKS = regex.compile(r"[\P{ccc=0}\u0f73\u0f75\u0f81\uff9e\uff9f]{32,}")
_MANY_CLASSES = re.compile(rb"[^\0]{32,}")

_decompose = partial(unicodedata.normalize, "NFKD")


def _order_marks(run: regex.Match[str]) -> str:
    """As `normalize` would, whose insertion sort takes seconds over a long run."""
    marks = list("".join(map(_decompose, run[0])))
    # `regex` may know newer marks than `unicodedata`, to which those are letters.
    for found in _MANY_CLASSES.finditer(bytes(map(unicodedata.combining, marks))):
        part = slice(*found.span())
        marks[part] = sorted(marks[part], key=unicodedata.combining)
    return "".join(marks)


def _with_marks_ordered(text: str) -> str:
    return _MANY_MARKS.sub(_order_marks, text) if len(text) > SHORT_TEXT else text


def _look_alikes() -> dict[str, str]:
    characters = "".join(map(chr, range(0x80, 0x20000)))
    table = dict.fromkeys(_ALSO_OPTIONAL.findall(characters), "")
    for digit in re.findall(r"\d", characters):
        table[digit] = str(unicodedata.decimal(digit))
    for letter in regex.findall(r"[\p{Latin}\p{Malayalam}]", characters):
        if latin := _LATIN_NAME.fullmatch(name := unicodedata.name(letter, "")):
            table[letter] = latin[1].lower()
        elif chillu := _CHILLU_NAME.fullmatch(name):  # Older keyboards type these with a virama.
            table[letter] = unicodedata.lookup(f"MALAYALAM LETTER {chillu[1]}A") + "\u0d4d"
    table |= {"\u0d7c": "\u0d30\u0d4d", "\u09ce": "\u09a4\u09cd"}  # Likewise, but named otherwise.
    table |= {other: letter for letter, others in _KEYBOARDS.items() for other in others}
    return {key: plain for key, plain in table.items() if _decompose(key) == key}


@cache
def _respeller(look_alikes: bool) -> Callable[[str], str]:
    table = _PLAIN | (_look_alikes() if look_alikes else {})
    # `re` tests a class at once only if it lies within the first 65,536 characters.
    common = "".join(key for key in table if key <= "\uffff")
    found = re.compile(f"[{common}\U00010000-\U0001ffff]")
    return partial(found.sub, lambda letter: table.get(letter[0], letter[0]))


def _fold_decomposed(text: str, look_alikes: bool) -> str:
    folded = _respeller(look_alikes)(_OPTIONAL.sub("", text.casefold()))
    # Dropping the optional marks can have joined short runs into a long one.
    return unicodedata.normalize("NFC", _with_marks_ordered(folded))


def _fold_letters(text: str, look_alikes: bool) -> str:
    if text.isascii():
        return text.lower()
    for sign in _SPELLED_SIGNS:
        text = text.replace(sign, f" {sign} ")
    text = _decompose(_with_marks_ordered(text))
    if len(text) <= LONG_TEXT:
        return _fold_decomposed(text, look_alikes)
    # U+FDFA alone is four words. Such text repeats itself, so each piece is folded only once.
    return " ".join(_each(partial(_fold_decomposed, look_alikes=look_alikes), text.split(" "), " "))


def _each(change: Callable[[str], str], pieces: Sequence[str], separator: str) -> list[str]:
    """Changes many pieces in one call. The separator comes out as it went in."""
    distinct = list(set(pieces))
    joined = separator.join([piece.replace(separator, " ") for piece in distinct])
    changed = dict(zip(distinct, change(joined).split(separator), strict=False))
    return list(map(changed.__getitem__, pieces))


def _spell_emoji(emoji: str) -> str:
    """Skin tones follow as words of their own, so that 👍 finds 👍🏽."""
    return f" {' '.join([_TONE_OR_STYLE.sub('', emoji), *_TONE.findall(emoji)])} "


def fold(text: str, *, look_alikes: bool = True) -> str:
    """Without regard to case, accents, character width or keyboard. Emoji stand apart."""
    if text.isascii() or not _has_emoji(text):
        return _fold_letters(text, look_alikes)
    parts = _EMOJI.split(text)
    parts[::2] = _each(partial(_fold_letters, look_alikes=look_alikes), parts[::2], "\1")
    spelled = {emoji: _spell_emoji(emoji) for emoji in set(parts[1::2])}
    parts[1::2] = map(spelled.__getitem__, parts[1::2])
    return "".join(parts)


def fold_each(pieces: Sequence[str]) -> list[str]:
    return _each(fold, pieces, "\0")


def unescape_links(text: str) -> str:
    return PATH.sub(lambda path: unquote(path[0]), text) if "%" in text else text
