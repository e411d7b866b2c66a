"""Requests to URLs that users chose: machines' endpoints and Web Push. There is no other way."""

from agentteam.outbound.client import Outbound
from agentteam.outbound.outcome import Outcome

__all__ = ["Outbound", "Outcome"]
