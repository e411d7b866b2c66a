from fastapi import APIRouter

from agentteam.api.routing import AnyMember, MsgspecRoute, W
from agentteam.im.commit.store import Store
from agentteam.peer import Peer
from agentteam.webhooks import incoming
from agentteam.wire.requests import Named
from agentteam.wire.responses import Done
from agentteam.wire.webhooks import CreatedWebhook, WebhookList

router = APIRouter(route_class=MsgspecRoute, tags=["Webhooks"])
WEBHOOKS = W + "/scopes/{scopeId}/webhooks"
HOOKS = W + "/hooks/"


@router.post(WEBHOOKS, status_code=201)
async def create_webhook(
    store: Store, member: AnyMember, peer: Peer, scope_id: str, body: Named
) -> CreatedWebhook:
    """Make a URL that posts to a channel.

    For its managers. The URL is a secret, and takes what Slack's incoming webhooks take.
    """
    prefix = peer.base_url + HOOKS.format(workspaceId=member.workspace_id)
    return await incoming.create_webhook(store, member, scope_id, body.name, prefix)


@router.get(WEBHOOKS)
async def list_webhooks(store: Store, member: AnyMember, scope_id: str) -> WebhookList:
    """List a channel's webhooks, without their URLs.

    For its managers.
    """
    return WebhookList(await incoming.list_webhooks(store, member, scope_id))


@router.delete(W + "/webhooks/{webhookId}")
async def remove_webhook(store: Store, member: AnyMember, webhook_id: str) -> Done:
    """Revoke a webhook.

    For its channel's managers, and for admins. Its messages stay.
    """
    await incoming.remove_webhook(store, member, webhook_id)
    return Done()
