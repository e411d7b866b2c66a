"""A whole Slack message as Markdown: its text, blocks and attachments.

Senders build these from templates, so a field may be null, empty or of another type. What cannot
be read is left out, as is what only Slack can do: menus, inputs, and buttons without a link.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from agentteam.mentions import mentions
from agentteam.slack import mrkdwn
from agentteam.slack.mrkdwn import NO_NAMES, Names, link, plain, wrap

Json = Mapping[str, Any]
CUT = "…"
SEPARATOR = " · "
MAX_INDENT = 8
PART_COST, FIELD_COST = 10, 4
"""What visiting an object or a field counts as, in characters, so that empty ones are bounded."""
STYLES = {"strike": "~~", "italic": "_", "bold": "**"}


def to_markdown(message: Json, limit: int, names: Names = NO_NAMES) -> str:
    """At most `limit` characters, ending in `CUT` if something was left out for length. The work
    is bounded by `limit` too."""
    reader = _Reader(limit + limit // 2, names)  # Markdown can be the shorter.
    body = _joined("\n\n", reader.message(message))
    if len(body) > limit or (body and reader.room < 0):
        body = body[: limit - len(CUT)] + CUT
    return mrkdwn.mentioning_only(reader.mentioned, body)


def _joined(separator: str, parts: Iterable[str]) -> str:
    return separator.join(part.strip("\n") for part in parts if part.strip())


def _is_true(value: object) -> bool:
    return value not in (False, "false")


class _Reader:
    def __init__(self, room: int, names: Names) -> None:
        self.room, self._names = room, names
        """How many more characters it will read."""
        self.mentioned: set[str] = set()

    def _noting_mentions(self, markdown: str) -> str:
        self.mentioned |= mentions(markdown)
        return markdown

    def _string(self, source: Json, field: str) -> str:
        value = source.get(field)
        self.room -= FIELD_COST
        if not isinstance(value, str | int | float) or self.room <= 0:
            return ""
        text, room = str(value), self.room
        self.room -= len(text)
        return mrkdwn.clean(text[:room])

    def _objects(self, found: object) -> Iterator[Json]:
        for part in found if isinstance(found, list) else [found] if found else ():
            self.room -= PART_COST
            if self.room < 0:
                return
            if isinstance(part, dict):
                yield part

    def _marked(self, source: Json, field: str) -> str:
        text = self._string(source, field)
        return text and self._noting_mentions(mrkdwn.to_markdown(text, self._names))

    def _text(self, source: Json, field: str) -> str:
        """A text object, or a string where one should be."""
        inner = source.get(field)
        if not isinstance(inner, dict):
            return self._marked(source, field)
        if inner.get("type") == "plain_text":
            return plain(self._string(inner, "text"))
        return self._marked(inner, "text")

    def message(self, message: Json) -> Iterator[str]:
        # Beside blocks, `text` is only what a notification shows.
        if blocks := self._blocks(message):
            yield blocks
        elif _is_true(message.get("mrkdwn")):
            yield self._marked(message, "text")
        else:
            yield plain(self._string(message, "text"))
        for attachment in self._objects(message.get("attachments")):
            yield self._marked(attachment, "pretext")
            yield _joined("\n", self._attachment(attachment)) or self._marked(
                attachment, "fallback"
            )

    def _attachment(self, attachment: Json) -> Iterator[str]:
        yield self._linked(attachment, "author_name", "author_link")
        yield wrap(self._linked(attachment, "title", "title_link"), "**")
        yield self._blocks(attachment)
        yield self._marked(attachment, "text")
        for field in self._objects(attachment.get("fields")):
            title, value = plain(self._string(field, "title")), self._marked(field, "value")
            title = wrap(title.rstrip(": ") + ":" * bool(title and value), "**")
            yield _joined("\n" if "\n" in value else " ", [title, value])
        yield link("", self._string(attachment, "image_url"))
        yield self._elements(attachment.get("actions"))
        yield self._marked(attachment, "footer")

    def _linked(self, source: Json, label: str, url: str) -> str:
        text = self._text(source, label)
        return link(text, self._string(source, url)) if text else ""

    def _blocks(self, source: Json) -> str:
        blocks = self._objects(source.get("blocks"))
        return _joined("\n\n", (_joined("\n", self._block(block)) for block in blocks))

    def _block(self, block: Json) -> Iterator[str]:
        match block.get("type"):
            case "header":
                yield wrap(self._text(block, "text"), "**")
            case "divider":
                yield "---"
            case "markdown":
                yield self._noting_mentions(self._string(block, "text"))
            case "image":
                yield self._image(block)
            case "video":
                yield link(self._text(block, "title"), self._string(block, "video_url"))
            case "rich_text":
                yield self._rich_text(block)
            case "table":
                yield from self._table(block)
            case _:
                yield self._text(block, "text")
                for field in self._objects(block.get("fields")):
                    yield self._text({"text": field}, "text")
                yield self._elements(block.get("elements"))
                yield self._elements(block.get("accessory"))

    def _image(self, image: Json) -> str:
        """A link, so that reading a message tells no other site of it."""
        label = self._text(image, "title") or plain(self._string(image, "alt_text"))
        return link(label, self._string(image, "image_url"))

    def _elements(self, elements: object) -> str:
        return _joined(SEPARATOR, map(self._element, self._objects(elements)))

    def _element(self, element: Json) -> str:
        match element.get("type"):
            case "mrkdwn" | "plain_text":
                return self._text({"text": element}, "text")
            case "image":
                return self._image(element)
        return self._linked(element, "text", "url") if element.get("url") else ""

    def _table(self, table: Json) -> Iterator[str]:
        rows = table.get("rows")
        for number, row in enumerate(rows if isinstance(rows, list) else ()):
            self.room -= PART_COST
            if self.room < 0:
                return
            cells = [
                self._rich_text(cell) or plain(self._string(cell, "text"))
                for cell in self._objects(row)
            ]
            yield "| " + " | ".join(" ".join(c.split()).replace("|", "\\|") for c in cells) + " |"
            if number == 0:
                yield "|" + "---|" * len(cells)

    def _rich_text(self, block: Json) -> str:
        return _joined("\n", map(self._rich_part, self._objects(block.get("elements")))).rstrip()

    def _rich_part(self, part: Json) -> str:
        children = self._objects(part.get("elements"))
        match part.get("type"):
            case "rich_text_preformatted":
                texts = (self._label(c) or self._string(c, "url") for c in children)
                return mrkdwn.fenced("".join(texts))
            case "rich_text_quote":
                return mrkdwn.quoted(self._spans(part)) + "\n "
            case "rich_text_list":
                depth = part.get("indent")
                indent = (
                    "    " * min(depth, MAX_INDENT) if isinstance(depth, int) and depth > 0 else ""
                )
                is_ordered = part.get("style") == "ordered"
                return "\n".join(
                    f"{indent}{f'{number}.' if is_ordered else '-'} {self._spans(item)}"
                    for number, item in enumerate(children, 1)
                )
        return self._spans(part)

    def _spans(self, section: Json) -> str:
        return "".join(map(self._styled, self._objects(section.get("elements"))))

    def _styled(self, span: Json) -> str:
        style = span["style"] if isinstance(span.get("style"), dict) else {}
        if style.get("code") and span.get("type") == "text":
            text = mrkdwn.code(self._string(span, "text"))
        else:
            text = self._span(span)
        for name, mark in STYLES.items():
            text = wrap(text, mark) if style.get(name) else text
        return text

    def _span(self, span: Json) -> str:
        match kind := span.get("type"):
            case "text":
                return mrkdwn.literal(self._string(span, "text"))
            case "emoji":
                tone = self._string(span, "skin_tone")
                name = f":{self._string(span, 'name')}:" + f":skin-tone-{tone}:" * bool(tone)
                return plain(name)
            case "user" | "usergroup" | "channel":
                sign = "#" if kind == "channel" else "@"
                slack_id = self._string(span, f"{kind}_id")
                return self._noting_mentions(mrkdwn.reference(sign, slack_id, "", self._names))
            case "broadcast":
                return self._noting_mentions(mrkdwn.reference("@", "channel", "", NO_NAMES))
            case "date":
                fallback = plain(self._string(span, "fallback"))
                return fallback or mrkdwn.date(self._string(span, "timestamp"))
        return link(mrkdwn.literal(self._label(span)), self._string(span, "url"))

    def _label(self, span: Json) -> str:
        """Slack makes a span of a typed colour, such as #FF0000, and gives it only a `value`."""
        return self._string(span, "text") or self._string(span, "value")
