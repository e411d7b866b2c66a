from fastapi import APIRouter

from agentteam import diagnosis
from agentteam.api.routing import MsgspecRoute, Operator, W
from agentteam.wire.diagnosis import Diagnosis, DiagnosisQuery

router = APIRouter(route_class=MsgspecRoute, tags=["Service"])


@router.get(W + "/diagnosis")
async def diagnose(
    sources: diagnosis.Sources, _: Operator, workspace_id: str, query: DiagnosisQuery
) -> Diagnosis:
    """Why a member's client did not get a message.

    Also compares the member's red dot in this process's memory with the database.
    """
    return await diagnosis.diagnose(sources, workspace_id, query)
