"""Slack's `mrkdwn`, and the payloads of incoming webhooks with their blocks and attachments."""

import json
from urllib.parse import urlencode

from agentteam.api.webhook_posts import parse_payload
from agentteam.errors import BadRequest
from agentteam.mentions import mentions
from agentteam.slack import layout, mrkdwn
from agentteam.wire.requests import MAX_BODY_CHARACTERS, SendMessage
from fuzz.shapes import Json, Text, text_of
from fuzz.target import Target
from fuzz.targets.samples import ADA, MARKDOWN_WORDS, require_storable

WORDS = (
    *MARKDOWN_WORDS,
    *("&lt;", "&gt;", "&amp;", "&lt;@channel&gt;", "@channel", "<!here>", "<!date^", "<#", "<|"),
    *("^", ">>>", "• ", ":wave:", ":skin-tone-3:", "mailto:", "<https://a.example|", "mem_"),
)
TEXTS = (
    "*bold* _it_ ~gone~ `code` ```a &lt;b&gt;``` :wave::skin-tone-2: https://a.example/a_b",
    f"<https://a.example/7|build *7*> <@U1|ada> <#C1|all> <!here> <@{ADA}> <!subteam^S1|ops>",
    "&gt; quote\nafter\n• one\n<!date^1700000000^{date}|then> <!date^1^x> <|x>\n&gt;&gt;&gt; rest",
)


def _check_mrkdwn(data: bytes, markdown: str) -> None:
    text = mrkdwn.clean(text_of(data))
    require_storable(markdown)
    assert len(markdown) <= 20 * len(text)
    # As a sender escapes what its own users typed.
    escaped = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    assert mrkdwn.unescape(escaped) == text
    assert not mentions(mrkdwn.to_markdown(escaped)), "escaped text mentions someone"
    assert not mentions(mrkdwn.plain(text)), "plain text mentions someone"
    spans = [
        {"type": "text", "text": text, "style": {"code": is_code}} for is_code in (False, True)
    ]
    parts = [{"type": kind, "elements": spans} for kind in ("", "rich_text_preformatted")]
    blocks = [{"text": escaped}, {"type": "rich_text", "elements": parts}, {"text": escaped}]
    for limit in (MAX_BODY_CHARACTERS, len(text) + 1):
        assert not mentions(layout.to_markdown({"blocks": blocks}, limit)), "code mentions someone"
    assert mentions(f"{mrkdwn.fenced(text)}\n<@{ADA}>") == {ADA}, "a block of code leaks"


MRKDWN = Target(lambda data: mrkdwn.to_markdown(text_of(data)), _check_mrkdwn, Text(TEXTS, WORDS))

_LABEL = {"type": "plain_text", "text": "Label :wave:"}
_SPANS = [
    {"type": "text", "text": "words", "style": {"bold": True, "code": True}},
    {"type": "link", "text": "label", "url": "https://a.example", "style": {"italic": True}},
    {"type": "emoji", "name": "wave", "skin_tone": 3},
    {"type": "user", "user_id": "U1"},
    {"type": "channel", "channel_id": "C1"},
    {"type": "broadcast"},
    {"type": "date", "timestamp": 1_700_000_000},
]
_SECTION = {"type": "rich_text_section", "elements": _SPANS[:1]}
RICH_TEXT = {
    "type": "rich_text",
    "elements": [
        {"type": "rich_text_quote", "elements": _SPANS},
        {"type": "rich_text_list", "style": "ordered", "indent": 1, "elements": [_SECTION]},
        {"type": "rich_text_preformatted", "elements": _SPANS[:2]},
    ],
}
_BLOCKS = [
    {"type": "header", "text": _LABEL},
    {"type": "section", "text": {"type": "mrkdwn", "text": TEXTS[0]}, "fields": [_LABEL]},
    {"type": "actions", "elements": [{"type": "button", "text": _LABEL, "url": "tel:1"}, _LABEL]},
    {"type": "image", "image_url": "https://a.example/a.png", "alt_text": "alt"},
    {"type": "video", "title": _LABEL, "video_url": "https://a.example/v"},
    {"type": "markdown", "text": "**as is**"},
    {"type": "divider"},
    {"type": "table", "rows": [[{"text": "a|b"}, {"elements": [_SECTION]}]]},
]
ATTACHMENT = {
    "pretext": "before",
    "title": "Title",
    "title_link": "https://a.example",
    "text": TEXTS[1],
    "fields": [{"title": "Field", "value": "value"}],
    "fallback": "fallback",
}


def _parse_payload(data: bytes) -> str:
    return layout.to_markdown(parse_payload(data), MAX_BODY_CHARACTERS)


def _check_payload(data: bytes, body: str) -> None:
    require_storable(body)
    if body:
        SendMessage(body)  # Raises if it is blank or too long.
    payload = parse_payload(data)
    assert len(layout.to_markdown(payload, 50)) <= 50
    if len(data) < 2_000:  # Writing a deeper one would overflow the stack.
        form = urlencode({"payload": json.dumps(payload)}).encode()
        assert _parse_payload(form) == body, "a form is read otherwise"


WEBHOOK = Target(
    _parse_payload,
    _check_payload,
    Json(
        [
            {"text": TEXTS[2], "mrkdwn": True},
            {"blocks": _BLOCKS},
            {"blocks": [RICH_TEXT]},
            {"text": "plain", "mrkdwn": False, "attachments": [ATTACHMENT]},
        ],
        (*WORDS, "payload=", "%7B"),
    ),
    refusals=(BadRequest,),
)
