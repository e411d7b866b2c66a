from fastapi import APIRouter

from agentteam.api.routing import AnyMember, MsgspecRoute, W
from agentteam.im.commit.store import Store
from agentteam.peer import Peer
from agentteam.webhooks import incoming
from agentteam.webhooks.endpoints import Endpoints
from agentteam.wire.requests import Named
from agentteam.wire.responses import Done
from agentteam.wire.webhooks import (
    CreatedEndpoint,
    CreatedWebhook,
    Endpoint,
    SetEndpoint,
    WebhookList,
)

router = APIRouter(route_class=MsgspecRoute, tags=["Webhooks"])
WEBHOOKS = W + "/scopes/{scopeId}/webhooks"
HOOKS = W + "/hooks/"
ENDPOINT = W + "/machines/{machineId}/endpoint"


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


@router.post(ENDPOINT, status_code=201)
async def set_endpoint(
    endpoints: Endpoints, member: AnyMember, machine_id: str, body: SetEndpoint
) -> CreatedEndpoint:
    """Post a machine's deliveries to a URL, in place of a daemon.

    For owners and admins. It replaces any earlier URL, and its secret.
    """
    return await endpoints.set(member, machine_id, body)


@router.get(ENDPOINT)
async def get_endpoint(endpoints: Endpoints, member: AnyMember, machine_id: str) -> Endpoint:
    """A machine's endpoint, and why it is failing if it is.

    For owners and admins.
    """
    return await endpoints.get(member, machine_id)


@router.delete(ENDPOINT)
async def remove_endpoint(endpoints: Endpoints, member: AnyMember, machine_id: str) -> Done:
    """Remove a machine's endpoint.

    For owners and admins. Its deliveries wait for a daemon.
    """
    await endpoints.remove(member, machine_id)
    return Done()
