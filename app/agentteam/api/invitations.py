from fastapi import APIRouter

from agentteam.accounts import claims, invitations
from agentteam.accounts.passwords import Passwords
from agentteam.api.responses import JsonResponse
from agentteam.api.routing import ALSO_200, API, AnyMember, Anyone, MaybeToken, MsgspecRoute, W
from agentteam.im.commit.store import Store
from agentteam.im.scopes import defaults
from agentteam.limits.guesses import Guesses
from agentteam.peer import Peer
from agentteam.wire import invitations as wire
from agentteam.wire.requests import PageQuery
from agentteam.wire.responses import Done

router = APIRouter(route_class=MsgspecRoute, tags=["Invitations"])


@router.post(
    W + "/invitations", status_code=201, response_model=wire.CreatedInvitation, responses=ALSO_200
)
async def create_invitation(
    store: Store, peer: Peer, member: AnyMember, body: wire.CreateInvitation
) -> JsonResponse:
    """Make a link into the workspace.

    For owners and admins; with `memberId`, for owners. A repeated `clientRequestId` gets the same
    link: 200.
    """
    created, is_new = await invitations.create(store, member, body, peer)
    return JsonResponse(created, 201 if is_new else 200)


@router.get(W + "/invitations")
async def list_invitations(
    store: Store, member: AnyMember, query: PageQuery
) -> wire.InvitationPage:
    """List the invitations that can still be accepted.

    For owners and admins.
    """
    return await invitations.list_open(store, member, query)


@router.delete(W + "/invitations/{invitationId}")
async def revoke_invitation(store: Store, member: AnyMember, invitation_id: str) -> Done:
    """Revoke an invitation.

    For owners and admins. Those who have accepted it stay.
    """
    await invitations.revoke(store, member, invitation_id)
    return Done()


@router.get(W + "/imported-people")
async def list_imported_people(
    store: Store, member: AnyMember, query: PageQuery
) -> wire.ImportedPersonPage:
    """List the imported people who have yet to claim their accounts.

    For owners.
    """
    return await claims.list_waiting(store, member, query)


@router.post(API + "/invitations/preview")
async def preview_invitation(
    store: Store, guesses: Guesses, peer: Peer, _: Anyone, body: wire.InvitationCode
) -> wire.InvitationPreview:
    """What a code invites to. It spends no use."""
    guesses.count_call(peer.address)
    return await invitations.preview(store, body.code)


@router.post(
    API + "/invitations/accept", status_code=201, response_model=wire.Joined, responses=ALSO_200
)
async def accept_invitation(
    store: Store,
    passwords: Passwords,
    guesses: Guesses,
    peer: Peer,
    principal: MaybeToken,
    body: wire.AcceptInvitation,
) -> JsonResponse:
    """Join a workspace, as the token's user or with a new account.

    Someone who is a member already changes nothing: 200.
    """
    guesses.count_call(peer.address)
    joined, is_new = await invitations.accept(store, passwords, principal, body, peer)
    return JsonResponse(joined, 201 if is_new else 200)


@router.get(W + "/default-channels")
async def get_default_channels(store: Store, member: AnyMember) -> wire.DefaultChannels:
    """The channels that new people join.

    For owners and admins.
    """
    return wire.DefaultChannels(await defaults.list_defaults(store, member))


@router.patch(W + "/default-channels")
async def set_default_channels(
    store: Store, member: AnyMember, body: wire.SetDefaultChannels
) -> wire.DefaultChannels:
    """Replace the list of public channels that new people join.

    For owners and admins. Guests, agents and service accounts join none.
    """
    await defaults.set_defaults(store, member, body.scope_ids)
    return wire.DefaultChannels(body.scope_ids)
