"""When two names, or two reactions, are the same to the people who read them."""

import unicodedata

import idna
import regex

_HIDDEN_CLASS = r"[\p{Default_Ignorable_Code_Point}\p{Cf}]"
_HIDDEN = regex.compile(f"{_HIDDEN_CLASS}+")
_BLANK = regex.compile(r"[\s\u2800]+")  # Unicode does not class the braille blank as a space.
# Joiners and tags tell one family or flag from another.
_HIDDEN_IN_EMOJI = regex.compile(rf"[{_HIDDEN_CLASS}--[\u200d\U000e0020-\U000e007f]]+", regex.V1)
# They come with pasted text, or turn its letters around, and spell nothing in any script.
_STRAY = regex.compile("[\u00ad\u200b\u202a-\u202e\u2060-\u2069\ufeff]+")
_CONTROL = regex.compile(r"[\p{Cc}\p{Cs}]+")


def without_strays(text: str) -> str:
    return _STRAY.sub("", text)


def as_line(text: str) -> str:
    """For a name from another system, which cannot be asked for a better one."""
    words = without_strays(text[:2_000]).split()  # Normalising takes quadratic time.
    return _CONTROL.sub("", unicodedata.normalize("NFC", " ".join(words))).strip()


def visible_text(text: str) -> str:
    """Without what is drawn as nothing, and with each gap as one space."""
    return _BLANK.sub(" ", _HIDDEN.sub("", text)).strip()


def name_key(name: str) -> str:
    """Equal for names that differ only in case, width, gaps, hidden characters or a leading `#`."""
    folded = unicodedata.normalize("NFKD", visible_text(name)).casefold()
    return visible_text(unicodedata.normalize("NFKC", folded)).lstrip("# ")


def login_key(login: str) -> str:
    """Like `name_key`, but gaps do not count at all, and nor does the dot that Turkish keeps or
    drops when an i changes case."""
    joined = name_key(login).upper().casefold().replace(" ", "")
    return unicodedata.normalize("NFKD", joined).replace("i\u0307", "i")


def domain_key(domain: str) -> str | None:
    """As DNS spells it, or None if it is no domain. Unlike a login, `ß` is not `ss` here."""
    try:
        return idna.encode(domain, uts46=True).decode()
    except idna.IDNAError:
        return None


def email_key(address: str) -> str | None:
    """None if it is no address. Only ASCII letters lose their case: folding more would let one
    person's mailbox pass for another's."""
    local, _, domain = address.strip().rpartition("@")
    if not local or len(address) > 254 or not address.strip().isprintable():
        return None
    key = domain_key(domain)
    return key and f"{local.encode().lower().decode()}@{key}"


def reaction_key(reaction: str) -> str:
    """Keyboards disagree on whether to ask for an emoji's colour form, with U+FE0F."""
    return _HIDDEN_IN_EMOJI.sub("", reaction).strip()
