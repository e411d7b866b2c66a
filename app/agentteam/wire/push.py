"""Web Push: subscriptions, and what a push holds."""

from datetime import datetime
from typing import Annotated, Literal

from msgspec import Meta

from agentteam.wire.models import MessageId, Model, ScopeId, WorkspaceId
from agentteam.wire.requests import Request
from agentteam.wire.webhooks import MAX_URL

SubscriptionId = Annotated[str, Meta(max_length=64, examples=["psh_5a0c93e7b1d4f8260c7e"])]


class PushKeys(Request):
    """In base64url."""

    p256dh: Annotated[str, Meta(max_length=100)]
    auth: Annotated[str, Meta(max_length=100)]


class SubscribePush(Request):
    """A browser's `PushSubscription.toJSON()`, and perhaps `preview`."""

    endpoint: Annotated[str, Meta(max_length=MAX_URL, examples=["https://push.example.com/4f2a"])]
    keys: PushKeys
    expiration_time: Annotated[float | None, Meta(description="Ignored.")] = None
    preview: Annotated[
        bool,
        Meta(
            description="With text, a push is delivered at once or never. Without, it waits a day."
        ),
    ] = True


class PushKey(Model):
    public_key: Annotated[str, Meta(description="The `applicationServerKey`, in base64url.")]


class PushSubscription(Model):
    subscription_id: SubscriptionId
    service: Annotated[str, Meta(description="The endpoint's host.", examples=["push.example.com"])]
    user_agent: str
    preview: bool
    renewed_at: datetime


class PushSubscriptionList(Model):
    subscriptions: list[PushSubscription]


class PushPreview(Model):
    author_name: str
    channel_name: str | None
    text: str


class PushMessage(Model):
    """A push, once decrypted."""

    reason: Literal["mention", "dm"]
    workspace_id: WorkspaceId
    scope_id: ScopeId
    parent_scope_id: ScopeId | None
    message_id: MessageId
    seq: int
    preview: PushPreview | None
