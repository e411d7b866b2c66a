"""A machine's socket: deliveries in, acks out."""

from collections import OrderedDict
from collections.abc import AsyncGenerator
from contextlib import aclosing

from agentteam_client.events import Connected, Disconnected
from agentteam_client.loops import workspace_path
from agentteam_client.models import Delivery
from agentteam_client.sockets import FAILURES, Reconnection, Socket, open_socket
from agentteam_client.transport import Transport, convert, given

REMEMBERED_DELIVERIES = 2_000

Items = AsyncGenerator[Delivery | Connected | Disconnected, None]


class Daemon:
    """Yields each delivery once, however often a new connection repeats it."""

    def __init__(
        self, transport: Transport, workspace_id: str, version: str, window: int | None = None
    ) -> None:
        self._transport, self._path = transport, workspace_path(workspace_id) + "/daemon/stream"
        self._ready = given(daemonVersion=version, window=window)
        self._socket: Socket | None = None
        self._unacked: set[str] = set()
        self._acked: OrderedDict[str, None] = OrderedDict()

    async def items(self) -> Items:
        reconnection = Reconnection()
        while True:
            await reconnection.wait()
            try:
                # The server's own window bounds the queue.
                async with open_socket(self._transport, self._path, {}, max_queue=None) as socket:
                    await socket.send("ready", **self._ready)
                    self._socket = socket
                    while True:
                        frame = await socket.receive()
                        if frame["kind"] == "ready.ok":
                            yield Connected(machine_id=frame["machineId"])
                        elif frame["kind"] == "delivery":
                            delivery = convert(frame, Delivery)
                            if delivery.delivery_id in self._acked:  # Only its ack was lost.
                                await self.ack(delivery)
                            elif delivery.delivery_id not in self._unacked:
                                self._unacked.add(delivery.delivery_id)
                                yield delivery
            except FAILURES as error:
                yield reconnection.failed(error)

    async def ack(self, delivery: Delivery) -> None:
        self._unacked.discard(delivery.delivery_id)
        self._acked[delivery.delivery_id] = None
        if len(self._acked) > REMEMBERED_DELIVERIES:
            self._acked.popitem(last=False)
        if self._socket:
            await self._socket.send("ack", deliveryId=delivery.delivery_id)

    async def one_at_a_time(self) -> Items:
        """Acks a delivery when the caller comes back for the next item."""
        async with aclosing(self.items()) as items:
            async for item in items:
                yield item
                if isinstance(item, Delivery):
                    await self.ack(item)
