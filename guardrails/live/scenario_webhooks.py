"""The scenario's steps for webhooks."""

from urllib.parse import urlsplit

from guardrails.live.visitor import Visitor, expect

WEBHOOK_SCOPE = 71
ALERT = {"text": "*disk* full"}


async def incoming_webhooks(v: Visitor) -> None:
    path = f"W/scopes/{v.world.quiet(WEBHOOK_SCOPE)}/webhooks"
    made = await v.call("add a webhook", "owner", f"POST {path}", {"name": "alerts"})
    expect((await v.call("a channel's webhooks", "owner", f"GET {path}"))["webhooks"], "a webhook")
    await v.call("post through a webhook", "owner", f"POST {urlsplit(made['url']).path}", ALERT)
    await v.call("revoke a webhook", "owner", f"DELETE W/webhooks/{made['webhookId']}")
