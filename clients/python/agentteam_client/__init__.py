"""The async Python client of AgentTeam IM."""

from agentteam_client.client import Client
from agentteam_client.cursors import CursorStore, FileStore, MemoryStore
from agentteam_client.errors import AgentTeamError, ApiError, StreamEnded, Unreachable
from agentteam_client.events import Connected, Disconnected
from agentteam_client.excerpts import excerpt_parts
from agentteam_client.models import (
    ConversationUpserted,
    Delivery,
    Delta,
    Event,
    Excerpt,
    File,
    Member,
    MembershipChanged,
    Message,
    MessageCreated,
    MessageDeleted,
    MessageUpdated,
    PresenceChanged,
    ReactionChanged,
    ReadStateChanged,
    Scope,
    ScopeRemoved,
    ScopeUpserted,
    SearchResult,
    Snapshot,
    SyncedScope,
    ThreadUpdated,
)
from agentteam_client.runtime import serve
from agentteam_client.turn import Turn
from agentteam_client.workspace import Workspace

__all__ = [
    "AgentTeamError",
    "ApiError",
    "Client",
    "Connected",
    "ConversationUpserted",
    "CursorStore",
    "Delivery",
    "Delta",
    "Disconnected",
    "Event",
    "Excerpt",
    "File",
    "FileStore",
    "Member",
    "MembershipChanged",
    "MemoryStore",
    "Message",
    "MessageCreated",
    "MessageDeleted",
    "MessageUpdated",
    "PresenceChanged",
    "ReactionChanged",
    "ReadStateChanged",
    "Scope",
    "ScopeRemoved",
    "ScopeUpserted",
    "SearchResult",
    "Snapshot",
    "StreamEnded",
    "SyncedScope",
    "ThreadUpdated",
    "Turn",
    "Unreachable",
    "Workspace",
    "excerpt_parts",
    "serve",
]
