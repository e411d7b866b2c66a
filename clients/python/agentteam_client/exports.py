"""A person's export of what they wrote."""

from collections.abc import AsyncIterator

from agentteam_client.files import FileCalls
from agentteam_client.models import Export, OwnMessage


class ExportCalls(FileCalls):
    async def start_export(self) -> Export:
        """It goes into the audit log, and lasts a day. `save_file` takes its id too."""
        return await self._transport.call(Export, "POST", self._path("exports"))

    def exported_messages(self, export_id: str) -> AsyncIterator[OwnMessage]:
        """Your own messages, from channels that you have left too."""
        route = self._path("exports", export_id, "messages")
        return self._transport.pages(OwnMessage, route, "messages")
