from typing import Any

from fastapi import APIRouter

from agentteam import diagnosis
from agentteam.accounts.pictures import Pictures
from agentteam.agents.service import Agents
from agentteam.api.admission import Admission
from agentteam.api.routing import API, Anyone, MsgspecRoute, Operator, W
from agentteam.api.schemas import frame_schema
from agentteam.errors import Unavailable
from agentteam.files.service import Files
from agentteam.im.commit.store import Store
from agentteam.im.events.streams import Streams
from agentteam.im.purging.expiry import MessageExpiry
from agentteam.im.retention import Sweeper
from agentteam.search.service import Search
from agentteam.wire.diagnosis import Diagnosis, DiagnosisQuery
from agentteam.wire.responses import Done

router = APIRouter(route_class=MsgspecRoute, tags=["Service"])


@router.get("/healthz")
async def check_health(_: Anyone) -> Done:
    """Whether the process is running."""
    return Done()


@router.get("/readyz")
async def check_readiness(store: Store, _: Anyone, admission: Admission) -> Done:
    """Whether the database answers and takes writes, and its schema is current.

    Also 503 while the server is overloaded or draining.
    """
    admission.require_not_draining()
    admission.require_capacity()
    if admission.watch.heartbeat_fails or store.db.refuses_writes:
        raise Unavailable("the database is not taking writes; try again")
    if not await store.db.schema_is_current():
        raise Unavailable("the database's schema is not this version's", "schema_mismatch")
    return Done()


@router.get(API + "/frames.schema.json")
async def get_frame_schema(_: Anyone) -> dict[str, Any]:
    """The JSON Schema of every WebSocket frame."""
    return frame_schema()


@router.post(API + "/sweep")
async def sweep(
    streams: Streams,
    sweeper: Sweeper,
    agents: Agents,
    search: Search,
    files: Files,
    pictures: Pictures,
    expiry: MessageExpiry,
    _: Operator,
) -> Done:
    """Run the retention sweeps now. They also run by themselves."""
    await expiry.sweep()
    await streams.compact_pending()
    await sweeper.sweep()
    await agents.sweeper.sweep_all()
    await search.sweep()
    await files.sweeper.sweep()
    await pictures.sweep()
    return Done()


@router.get(W + "/diagnosis")
async def diagnose(
    sources: diagnosis.Sources, _: Operator, workspace_id: str, query: DiagnosisQuery
) -> Diagnosis:
    """Why a member's client did not get a message.

    Also compares the member's red dot in this process's memory with the database.
    """
    return await diagnosis.diagnose(sources, workspace_id, query)
