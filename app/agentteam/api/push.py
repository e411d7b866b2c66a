from fastapi import APIRouter

from agentteam.api.routing import API, MsgspecRoute, User
from agentteam.im.commit.store import Store
from agentteam.outbound import Outbound
from agentteam.peer import Peer
from agentteam.push import subscriptions
from agentteam.push.sealing import Sealer
from agentteam.wire.push import PushKey, PushSubscription, PushSubscriptionList, SubscribePush
from agentteam.wire.responses import Done

router = APIRouter(route_class=MsgspecRoute, tags=["Push"])
SUBSCRIPTIONS = API + "/push/subscriptions"


@router.get(API + "/push/key")
async def get_push_key(sealer: Sealer, _: User) -> PushKey:
    """The server's VAPID key, with which a browser subscribes."""
    return PushKey(sealer.public_key)


@router.post(SUBSCRIPTIONS, status_code=201)
async def subscribe_push(
    store: Store, outbound: Outbound, user: User, peer: Peer, body: SubscribePush
) -> PushSubscription:
    """Have mentions and DMs pushed to a browser, from all of the caller's workspaces.

    It lasts for as long as the caller's token. A repeat renews it.
    """
    return await subscriptions.subscribe(store, outbound.rules, user, body, peer.user_agent)


@router.get(SUBSCRIPTIONS)
async def list_push_subscriptions(store: Store, user: User) -> PushSubscriptionList:
    """List the caller's push subscriptions, newest first."""
    return PushSubscriptionList(await subscriptions.list_subscriptions(store, user.owner_id))


@router.delete(SUBSCRIPTIONS + "/{subscriptionId}")
async def unsubscribe_push(store: Store, user: User, subscription_id: str) -> Done:
    """End one of the caller's push subscriptions."""
    await subscriptions.unsubscribe(store, user.owner_id, subscription_id)
    return Done()
