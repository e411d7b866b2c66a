"""Erasing a user, a channel or a workspace: what would go, and how far it has got."""

from datetime import datetime
from typing import Annotated, Literal

from msgspec import Meta

from agentteam.wire.models import Model, WorkspaceId
from agentteam.wire.responses import NextCursor

ErasureKind = Literal["user", "channel", "workspace"]
SubjectId = Annotated[str, Meta(description="The id of the user, channel or workspace.")]
Counts = Annotated[dict[str, int], Meta(examples=[{"messages": 1204, "files": 17}])]


class ErasurePreview(Model):
    """How much an erasure would remove."""

    subject_id: SubjectId
    name: str
    counts: Counts
    is_partial: Annotated[bool, Meta(description="Counting stopped early: there may be more.")]


class Erasure(Model):
    """An erasure's progress. `counts` has what has gone so far."""

    subject_id: SubjectId
    kind: ErasureKind
    workspace_id: WorkspaceId | None
    state: Literal["running", "done"]
    stage: Annotated[str | None, Meta(description="For display. Null at the start and the end.")]
    counts: Counts
    created_at: datetime
    finished_at: datetime | None


class Erased(Model):
    erased: bool


class ErasurePage(Model):
    erasures: list[Erasure]
    next_cursor: NextCursor


class UserErasurePreview(ErasurePreview):
    ownerless_workspace_ids: Annotated[
        list[WorkspaceId], Meta(description="The workspaces whose only owner this is.")
    ]
