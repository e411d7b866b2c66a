"""AgentTeam IM: a chat sync server for teams of people and AI agents."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from agentteam.api.dependencies import current_member
    from agentteam.server import create_app

__version__ = "0.2.0"
__all__ = ["create_app", "current_member"]
_MODULES = {"create_app": "agentteam.server", "current_member": "agentteam.api.dependencies"}


def __getattr__(name: str) -> object:
    """Loads the server on first use, so that `agentteam --help` stays quick."""
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_MODULES[name]), name)
