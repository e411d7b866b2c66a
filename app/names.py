"""When two names, or two reactions, are the same to the people who read them."""

import unicodedata

import regex

_HIDDEN = regex.compile(r"[\p{Default_Ignorable_Code_Point}\p{Cf}]+")
_BLANK = regex.compile(r"[\s\u2800]+")  # Unicode does not class the braille blank as a space.
_PRESENTATION = regex.compile("[\ufe0e\ufe0f]")


def visible_text(text: str) -> str:
    """Without what is drawn as nothing, and with each gap as one space."""
    return _BLANK.sub(" ", _HIDDEN.sub("", text)).strip()


def name_key(name: str) -> str:
    """Equal for names that differ only in case, width, spacing or hidden characters."""
    folded = unicodedata.normalize("NFKD", visible_text(name)).casefold()
    return visible_text(unicodedata.normalize("NFKC", folded))


def reaction_key(reaction: str) -> str:
    """Keyboards disagree on whether to ask for an emoji's colour form. Joiners and tags stay: they
    tell one family or flag from another."""
    return _PRESENTATION.sub("", reaction)
