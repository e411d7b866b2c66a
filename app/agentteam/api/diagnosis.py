from agentteam import diagnosis
from agentteam.api.operations import Access, Operations, W
from agentteam.services import Services
from agentteam.wire.diagnosis import Diagnosis, DiagnosisQuery

operations = Operations("Service")


@operations.add("GET", W + "/diagnosis", Access.OPERATOR)
async def diagnose(im: Services, workspace_id: str, query: DiagnosisQuery) -> Diagnosis:
    """Why a member's client did not get a message.

    Also compares the member's red dot in this process's memory with the database.
    """
    return await diagnosis.diagnose(im.diagnosis, workspace_id, query)
