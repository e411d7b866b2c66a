"""Incoming webhooks, and the endpoints of machines."""

from datetime import datetime
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from agentteam.wire.agents import Delivery, MachineId
from agentteam.wire.models import MemberId, Model, ScopeId, WorkspaceId
from agentteam.wire.requests import Request

MAX_URL = 2_000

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


class SetEndpoint(Request):
    url: Annotated[str, Meta(max_length=MAX_URL, examples=["https://agent.example.com/wake"])]
    daemon_version: Annotated[
        str | None, Meta(description="For the version gate, as a daemon gives it in `ready`.")
    ] = None


class CreatedEndpoint(Model):
    machine_id: MachineId
    url: str
    secret: Annotated[str, Meta(description="Verifies the requests. Shown only this once.")]


class Endpoint(Model):
    machine_id: MachineId
    url: str
    created_at: datetime
    last_error: Annotated[str | None, Meta(description="Null if the latest request succeeded.")]
    retry_at: Annotated[datetime | None, Meta(description="Set while it cannot be reached.")]


class DeliveryWebhook(Model):
    """The body of a request to an endpoint."""

    type: Literal["delivery"]
    timestamp: datetime
    workspace_id: WorkspaceId
    data: Delivery
