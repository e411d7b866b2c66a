"""Incoming webhooks, and the endpoints of machines."""

from datetime import datetime
from typing import Annotated, Any

from msgspec import Meta, Struct

from agentteam.wire.models import MemberId, Model, ScopeId

WebhookId = Annotated[str, Meta(max_length=64, examples=["whk_81d4c6a02f7e93b5d1c8"])]


class SlackMessage(Struct):
    """What a Slack incoming webhook takes. Other fields, such as `channel`, are ignored."""

    text: Annotated[str | None, Meta(examples=["*Deployed* <https://example.com/7|build 7>"])] = (
        None
    )
    blocks: list[dict[str, Any]] | None = None
    attachments: list[dict[str, Any]] | None = None
    mrkdwn: bool = True


class Webhook(Model):
    webhook_id: WebhookId
    scope_id: ScopeId
    member_id: Annotated[MemberId, Meta(description="The author of its messages.")]
    name: Annotated[str, Meta(examples=["Grafana"])]
    created_by: MemberId
    created_at: datetime


class CreatedWebhook(Webhook):
    url: Annotated[str, Meta(description="A secret, shown only this once.")]


class WebhookList(Model):
    webhooks: list[Webhook]
