"""One process's way out."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from agentteam.outbound.addresses import AddressRules
from agentteam.outbound.outcome import Outcome

if TYPE_CHECKING:
    from agentteam.outbound.connections import Connections


class Outbound:
    def __init__(self, allowed_networks: Iterable[str]) -> None:
        self.rules = AddressRules(allowed_networks)
        self._connections: Connections | None = None

    async def post(
        self, url: str, headers: Mapping[str, str], body: bytes, seconds: float
    ) -> Outcome:
        """Does not raise. `seconds` covers everything, redirects too."""
        if self._connections is None:
            from agentteam.outbound.connections import Connections  # It is slow to import.

            self._connections = Connections(self.rules)
        return await self._connections.post(url, headers, body, seconds)

    async def close(self) -> None:
        if self._connections:
            await self._connections.close()
