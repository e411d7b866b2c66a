"""Slack's formats as Markdown."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agentteam.mentions import mentions
from agentteam.slack import layout, mrkdwn

MEMBER = "mem_" + "a" * 20


@pytest.mark.parametrize(
    ("slack", "markdown"),
    [
        ("*bold* _it_ ~gone~ _*both*_", "**bold** _it_ ~~gone~~ _**both**_"),
        ("2 * 3 * 4, a*b*c, ~/x and ~/y, **done**", "2 * 3 * 4, a*b*c, ~/x and ~/y, **done**"),
        ("*Alert:* 磁盘 *满了*\r\nnext", "**Alert:** 磁盘 **满了**\nnext"),
        ("<https://a.example/?x=1&amp;y=2|a [b]>", r"[a \[b\]](https://a.example/?x=1&y=2)"),
        ("*<https://a.example/(x)|run>*", "**[run](https://a.example/%28x%29)**"),
        (
            "<https://a.example> https://a.example/?q=*x*&r",
            "https://a.example https://a.example/?q=*x*&r",
        ),
        ("<mailto:a@b.example|mail> <|no address>", "[mail](mailto:a@b.example) no address"),
        ("<javascript:alert(1)|x> a <b> &lt; &amp;lt;", "<javascript:alert(1)|x> a <b> < &lt;"),
        ("`*a* &lt; :x:` *b*", "`*a* < :x:` **b**"),
        ("log:```*a*\n<b|c>```end", "log:\n```\n*a*\n<b|c>\n```\nend"),
        ("&gt; said\nreply\n>>> all\nthis", "> said\n\nreply\n> all\n> this"),
        ("• one\n  ◦ two", "- one\n  - two"),
        (":fire::+1::skin-tone-3: :ours: 10:100:3", "🔥👍🏼 :ours: 10:100:3"),
        ("<!here> <!channel|channel> <!subteam^S1|@ops>", "<@channel> <@channel> @ops"),
        (f"<@U1> <@U2|ann> <#C1|general> <@{MEMBER}>", f"@U1 @ann #general <@{MEMBER}>"),
        ("<!date^0^{date}|then> <!date^0^{date}>", "then 1970-01-01 00:00 UTC"),
    ],
)
def test_mrkdwn(slack, markdown):
    assert mrkdwn.to_markdown(slack) == markdown


def test_known_ids_get_their_names():
    names = {"U1": f"<@{MEMBER}>", "C1": "#general"}
    assert mrkdwn.to_markdown("<@U1|ann> in <#C1>", names) == f"<@{MEMBER}> in #general"


def test_an_escaped_or_plain_mention_stays_text():
    text = f"&lt;@{MEMBER}&gt; &lt;@channel&gt; <https://a.example|&lt;@channel&gt;>"
    header = {"type": "header", "text": {"type": "plain_text", "text": "<@channel>"}}
    for message in ({"text": text}, {"text": text, "mrkdwn": False}, {"blocks": [header]}):
        assert not mentions(layout.to_markdown(message, 1000))


@pytest.mark.parametrize(
    "text",
    ["https://a.example&lt;@channel&gt;", "\\`&lt;@channel&gt;`", "``" + "`&lt;@channel&gt;`"],
)
def test_an_escaped_mention_does_not_get_out_through_an_address_or_code(text):
    assert mentions(mrkdwn.to_markdown(f"<@{MEMBER}> {text}")) == {MEMBER}


def test_a_mention_in_code_does_not_get_out_through_backticks_or_a_cut():
    for text, limit in (("a````<@channel>", 1000), ("<@channel>" + "x" * 100, 100)):
        spans = section({"type": "user", "user_id": MEMBER}, span(text, code=True))
        body = layout.to_markdown({"blocks": [section(spans, kind="rich_text")]}, limit)
        assert mentions(body) == {MEMBER} and len(body) <= limit


def marked(text):
    return {"type": "mrkdwn", "text": text}


def plain(text):
    return {"type": "plain_text", "text": text}


def section(*spans, kind="rich_text_section", **more):
    return {"type": kind, "elements": list(spans), **more}


def span(text, **style):
    return {"type": "text", "text": text, "style": style}


def test_blocks_replace_the_text():
    button = {"type": "button", "text": plain("Open"), "url": "https://ci.example/7"}
    rich = section(
        section(span("so "), span("bold ", bold=True), span("a*b", code=True), span(" *x*")),
        section(section(span("one")), section(span("two")), kind="rich_text_list", style="ordered"),
        section(span("x = `1`"), kind="rich_text_preformatted"),
        section({"type": "broadcast", "range": "here"}, {"type": "emoji", "name": "tada"}),
        kind="rich_text",
    )
    cells = [[{"type": "raw_text", "text": text} for text in row] for row in ("ab", "c|")]
    blocks = [
        {"type": "header", "text": plain("Build_7 *failed*")},
        {"type": "section", "text": marked("*main*"), "fields": [marked("*Took*\n3 s")]},
        {"type": "divider"},
        {"type": "context", "elements": [marked("by _ann_"), plain("today")]},
        {"type": "actions", "elements": [button, {"type": "button", "text": plain("Retry")}]},
        {"type": "image", "image_url": "https://ci.example/a.png", "alt_text": "chart"},
        rich,
        {"type": "table", "rows": cells},
    ]
    assert layout.to_markdown({"text": "fallback", "blocks": blocks}, 1000).split("\n\n") == [
        r"**Build_7 \*failed\***",
        "**main**\n**Took**\n3 s",
        "---",
        "by _ann_ · today",
        "[Open](https://ci.example/7)",
        "[chart](https://ci.example/a.png)",
        "so **bold** `a*b` \\*x\\*\n1. one\n2. two\n```\nx = `1`\n```\n<@channel>🎉",
        "| a | b |\n|---|---|\n| c | \\| |",
    ]


def test_a_span_of_any_type_keeps_what_it_shows():
    colour, url = {"type": "color", "value": "#FF0000"}, "https://slack.example/archives/C1/p1"
    spans = section(span("use "), colour, span(" as in "), {"type": "message_mention", "url": url})
    rich = section(spans, section(colour, kind="rich_text_preformatted"), kind="rich_text")
    shown = layout.to_markdown({"blocks": [rich]}, 1000)
    assert shown == f"use \\#FF0000 as in {url}\n```\n#FF0000\n```"


def test_attachments_as_alerting_tools_fill_them():
    alert = {
        "title": "[FIRING:1] DiskFull",
        "title_link": "https://alerts.example/#/alerts?receiver=ops",
        "pretext": "",
        "text": "*Summary:* 97%",
        "fallback": "unused",
        "callback_id": "",
        "fields": [{"title": "Host", "value": "db-1", "short": True}, {"title": "N", "value": 0}],
        "actions": None,
        "footer": "Grafana",
        "color": "danger",
        "ts": 1,
    }
    message = {"channel": "#ops", "text": "<!channel>", "attachments": [alert, {"fallback": "x"}]}
    assert layout.to_markdown(message, 1000) == (
        "<@channel>\n\n**[\\[FIRING:1\\] DiskFull](https://alerts.example/#/alerts?receiver=ops)**\n"
        "**Summary:** 97%\n**Host:** db-1\n**N:** 0\nGrafana\n\nx"
    )


def test_what_is_too_long_is_cut_visibly():
    assert layout.to_markdown({"text": "x" * 100}, 100) == "x" * 100
    for message in ({"text": "x" * 101}, {"attachments": [{"text": "x"}] * 10_000}):
        body = layout.to_markdown(message, 100)
        assert len(body) <= 100 and body.endswith(layout.CUT)


FIELDS = "type text blocks attachments elements fields title value url style rows indent accessory"
TYPES = "section rich_text rich_text_list rich_text_quote table image link date user emoji text"
TEXTS = st.lists(st.sampled_from([*"*_~`<>|@!#^:\n \0\ud800a", "```", "date", "https://"])).map(
    "".join
)
ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.sampled_from(TYPES.split()) | TEXTS,
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(FIELDS.split()), inner),
    max_leaves=15,
)


@settings(max_examples=100, derandomize=True, database=None, deadline=None)
@given(
    TEXTS,
    st.sampled_from(TYPES.split()),
    st.dictionaries(st.sampled_from(FIELDS.split()), ANYTHING),
)
def test_any_payload_gives_a_body_that_can_be_stored(text, kind, fields):
    part = fields | {"type": kind}
    blocks = [part, section(part, section(part), kind="rich_text")]
    for message in ({"text": text, "attachments": [fields]}, {"blocks": blocks}):
        body = layout.to_markdown(message, 200)
        assert len(body) <= 200 and b"\0" not in body.encode()
