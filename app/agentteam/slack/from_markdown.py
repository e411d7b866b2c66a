"""Our Markdown as Slack's `mrkdwn`, and emoji by their names in Slack.

It reads a body as the web client does (`clients/web/src/markdown/parse.ts`).
"""

import re
from collections.abc import Callable, Iterable
from functools import cache, lru_cache

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from agentteam.mentions import CHANNEL, replace_mentions, replace_pieces
from agentteam.slack.mrkdwn import wrap

_MARK = "\ufdd0"
"""Mentions are found first, and pass the parser between two of these."""
_MARKED = re.compile(f"{_MARK}([^{_MARK}]+){_MARK}")
DEEPEST = 30
_MAY_BE_MARKUP = re.compile(r"[\\`*_~\[<|\r]|://|^[^\S\n]*(?:[-+>#]|\d+[.)])", re.MULTILINE)
_MAY_BE_TABLE_RULE = re.compile(r"[\s>|:-]+")
_LINKABLE = re.compile(r"https?://|mailto:", re.IGNORECASE)
_SCHEME = re.compile(r"\bhttps?\Z", re.IGNORECASE | re.ASCII)
_IN_LINK = rf"(?!\*\*|~~)[^\s<>\"`()\[\]{{}}‘-‟…—、-〃〈-〟！-／：-＠{_MARK}]"
_REST_OF_LINK = re.compile(rf"://(?:{_IN_LINK}|[(\[](?:{_IN_LINK})*+[)\]])++")
_SKIN_TONE = re.compile("[\U0001f3fb-\U0001f3ff]")
_STRESS = {"strong": "*", "heading": "*", "th": "*", "em": "_", "s": "~"}


def escape(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def to_mrkdwn(body: str, user_id_of: Callable[[str], str]) -> str:
    """`user_id_of` gives the Slack id for a member's. What nests too deep, or has a table
    of far more cells than it has characters, stays as it was typed."""
    body = body.replace(_MARK, "\ufffd")
    if not _MAY_BE_MARKUP.search(body):
        return escape(body)
    source = replace_pieces(body, _prepare)
    tokens = None if _may_have_vast_table(source) else _parser().parse(source)
    if tokens is None or any(token.level > DEEPEST for token in tokens):
        text = escape(replace_mentions(body, lambda key: _MARK + key + _MARK))
    else:
        text = _render(tokens, "\n\n")
    return _MARKED.sub(
        lambda found: "<!channel>" if found[1] == CHANNEL else f"<@{user_id_of(found[1])}>", text
    )


def _may_have_vast_table(source: str) -> bool:
    """The parser fills short rows with empty cells, so a body could make a million."""
    lines = re.split(r"\r\n?|\n", source)
    rules = filter(_MAY_BE_TABLE_RULE.fullmatch, lines)
    return max((rule.count("|") for rule in rules), default=0) * len(lines) > 2 * len(source)


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("js-default", {"maxNesting": DEEPEST + 2})
    parser.disable(["code", "entity", "image", "lheading", "reference"])
    parser.inline.ruler.at("linkify", _bare_link)
    parser.validateLink = lambda url: bool(_LINKABLE.match(url)) and _MARK not in url  # type: ignore[method-assign]
    parser.normalizeLink = parser.normalizeLinkText = str  # type: ignore[method-assign,assignment]
    return parser


def _bare_link(state: StateInline, is_lookahead: bool) -> bool:
    """An address in running text, whose underscores and stars are no emphasis."""
    if is_lookahead or state.linkLevel or not state.src.startswith("://", state.pos):
        return False
    scheme = _SCHEME.search(state.pending[-6:])
    if not scheme or not (found := _REST_OF_LINK.match(state.src, state.pos, state.posMax)):
        return False
    is_emphasised = state.src.endswith("_" + scheme[0], 0, state.pos)
    rest = found[0].rstrip(".,;:!?'*" + "_" * is_emphasised)
    state.pending = state.pending.removesuffix(scheme[0])
    state.push("link_open", "a", 1).attrSet("href", scheme[0] + rest)
    state.push("link_close", "a", -1)
    state.pos += len(rest)
    return True


def _prepare(piece: re.Match[str]) -> str:
    """People open and close fences within a line. CommonMark needs each on a line of its own."""
    if piece["id"]:
        return _MARK + piece["id"] + _MARK
    if "\n" in (inner := piece["inner"] or ""):
        return "\n```\n" + inner.strip("\n") + "\n```\n"
    if piece["fenced"] is None:
        return piece[0]
    code, _, last_line = piece["fenced"].rpartition("\n")
    if last_line.strip(" \t>"):
        code = piece["fenced"]
    indent = re.sub(r"[^>\t]", " ", piece["lead"])
    return f"{piece['lead']}{piece['fence']}{code}\n{indent}{piece['fence']}\n{indent}"


def _render(tokens: Iterable[Token], gap: str = "") -> str:
    """With a stack, since emphasis can nest deeper than Python recurses."""
    opened: list[Token] = []
    parts: list[list[str]] = [[]]
    stresses = dict.fromkeys("*_~", 0)
    for token in tokens:
        # Slack's marks do not nest in their own kind, so only the outermost counts.
        if mark := _STRESS.get(token.type.rpartition("_")[0]):
            stresses[mark] += token.nesting
            if stresses[mark] > (token.nesting > 0):
                continue
        if token.nesting > 0:
            opened.append(token)
            parts.append([])
        elif token.nesting < 0:
            opener, inside = opened.pop(), parts.pop()
            parts[-1].append(wrap("".join(inside), mark) if mark else _close(opener, inside))
        elif token.type == "inline":  # A heading is bold already.
            children = token.children or []
            parts[-1].append(_render(c for c in children if not stresses["*"] or c.tag != "strong"))
        else:
            parts[-1].append(_leaf(token))
    return gap.join(parts[0])


def _leaf(token: Token) -> str:
    match token.type:
        case "softbreak" | "hardbreak":
            return "\n"
        case "hr":
            return "———"
        case "code_inline":
            return f"`{escape(token.content)}`"
        case "fence":  # Slack names no language. Anything longer there is the code's first line.
            info = token.info.strip()
            is_language = token.content and re.fullmatch(r"[\w+#.-]*", info, re.ASCII)
            code = token.content if is_language else f"{info}\n{token.content}"
            return "```\n" + escape(code.removesuffix("\n")) + "\n```"
    return escape(token.content)


def _close(opener: Token, inside: list[str]) -> str:
    match opener.type:
        case "link_open":
            return _link(str(opener.attrs["href"]), " ".join("".join(inside).split()))
        case "blockquote_open":
            return "&gt; " + "\n\n".join(inside).replace("\n", "\n&gt; ")
        case "bullet_list_open":
            return "\n".join(_item("•", text) for text in inside)
        case "ordered_list_open":
            numbered = enumerate(inside, int(opener.attrs.get("start", 1)))
            return "\n".join(_item(f"{number}.", text) for number, text in numbered)
        case "tr_open":
            return " | ".join(inside)
    return "\n".join(inside)


def _item(bullet: str, text: str) -> str:
    """A code block keeps its own indentation."""
    pieces = text.split("```")
    pieces[::2] = [piece.replace("\n", "\n    ") for piece in pieces[::2]]
    return f"{bullet} " + "```".join(pieces)


def _link(url: str, label: str) -> str:
    target = escape(url).replace("|", "%7C").replace(" ", "%20")
    if _MARK in label:  # A mention cannot stand inside a link.
        return f"{label} (<{target}>)"
    return f"<{target}>" if label in ("", target) else f"<{target}|{label}>"


@lru_cache(maxsize=4096)
def emoji_name(reaction: str) -> str:
    """Such as `wave::skin-tone-3`. What is no emoji is its own name."""
    from emoji import EMOJI_DATA

    tones = _SKIN_TONE.findall(reaction)
    about = EMOJI_DATA.get(_SKIN_TONE.sub("", reaction)) if len(tones) == 1 else None
    suffix = f"::skin-tone-{ord(tones[0]) - 0x1F3F9}" if about else ""
    if about := about or EMOJI_DATA.get(reaction):
        return str(about.get("alias", [about["en"]])[0]).strip(":").lower() + suffix
    return reaction
