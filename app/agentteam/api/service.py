from typing import Any

from agentteam.api.admission import Admission
from agentteam.api.operations import API, Access, Operations
from agentteam.api.schemas import frame_schema
from agentteam.errors import Unavailable
from agentteam.services import Services
from agentteam.wire.responses import Done

operations = Operations("Service")


@operations.add("GET", "/healthz", Access.PUBLIC)
async def check_health() -> Done:
    """Whether the process is running."""
    return Done()


@operations.add("GET", "/readyz", Access.PUBLIC)
async def check_readiness(im: Services, admission: Admission) -> Done:
    """Whether the database answers and takes writes, and its schema is current.

    Also 503 while the server is overloaded or draining.
    """
    admission.require_staying()
    admission.require_capacity()
    if admission.watch.heartbeat_fails or im.store.db.refuses_writes:
        raise Unavailable("the database is not taking writes; try again")
    if not await im.store.db.schema_is_current():
        raise Unavailable("the database's schema is not this version's", "schema_mismatch")
    return Done()


@operations.add("GET", API + "/frames.schema.json", Access.PUBLIC)
async def get_frame_schema() -> dict[str, Any]:
    """The JSON Schema of every WebSocket frame."""
    return frame_schema()


@operations.add("POST", API + "/sweep", Access.OPERATOR)
async def sweep(im: Services) -> Done:
    """Run the retention sweeps now. They also run by themselves."""
    await im.streams.compact_pending()
    await im.sweeper.sweep()
    await im.agents.sweep()
    await im.search.sweep()
    return Done()
