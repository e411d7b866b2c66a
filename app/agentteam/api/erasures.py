from fastapi import APIRouter

from agentteam.api.routing import API, AnyToken, MsgspecRoute, Operator, User
from agentteam.erasure import jobs
from agentteam.im.commit.store import Store
from agentteam.wire.erasure import Erased, Erasure, ErasurePage
from agentteam.wire.requests import PageQuery
from agentteam.wire.responses import Done

router = APIRouter(route_class=MsgspecRoute, tags=["Erasure"])
ERASURE = API + "/erasures/{subjectId}"


@router.get(API + "/erasures")
async def list_erasures(store: Store, _: Operator, query: PageQuery) -> ErasurePage:
    """List every erasure, finished or not."""
    return await jobs.list_all(store.q, query)


@router.get(ERASURE)
async def get_erasure(store: Store, principal: AnyToken, subject_id: str) -> Erasure:
    """How far the erasure of a user, a channel or a workspace has got.

    For whoever asked for it, and the operator.
    """
    return await jobs.describe(store.q, subject_id, principal.owner_id)


@router.get(API + "/erased/{subjectId}")
async def get_erased(store: Store, user: User, subject_id: str) -> Erased:
    """Whether a workspace, or a channel of one that the caller is in, has been erased.

    A client that has lost one learns from this whether to drop its unsent drafts too.
    """
    return Erased(await jobs.is_erased(store.q, subject_id, user.owner_id))


@router.delete(ERASURE)
async def forget_erasure(store: Store, operator: Operator, subject_id: str) -> Done:
    """Drop the record of a finished erasure.

    Single sign-on can then make a new, empty account for a person who was erased.
    """
    await jobs.forget(store, operator, subject_id)
    return Done()
