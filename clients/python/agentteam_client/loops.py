"""Events and sync. In each, a position moves only when the caller comes back for the next item,
so an item whose handling did not finish is yielded again on the next run."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable, Sequence
from contextlib import aclosing
from typing import Any

from agentteam_client.cursors import CursorStore, Position
from agentteam_client.errors import ApiError
from agentteam_client.events import Connected, Disconnected, parse_event
from agentteam_client.models import Delta, Event, MessageCreated, Snapshot, SyncedScope
from agentteam_client.sockets import FAILURES, Reconnection, Socket, open_socket
from agentteam_client.transport import Transport, convert, given, path_of

PONG_SECONDS = 30.0
MAX_UNREAD_FRAMES = 1_000

LoadSnapshot = Callable[[], Awaitable[Snapshot]]


def workspace_path(workspace_id: str) -> str:
    return "/api/v1/workspaces" + path_of(workspace_id)


async def _keep_alive(socket: Socket) -> None:
    """Unprompted, since the server's ping may be waiting behind a slow handler."""
    while True:
        await asyncio.sleep(PONG_SECONDS)
        await socket.send("pong")


async def follow_events(
    transport: Transport,
    workspace_id: str,
    client_id: str,
    store: CursorStore | None,
    load_snapshot: LoadSnapshot,
    *,
    deltas: bool,
    subscribe: Sequence[str],
) -> AsyncGenerator[Snapshot | Event | Delta | Connected | Disconnected, None]:
    key = f"stream {transport.url} {workspace_id} {client_id}"
    path = workspace_path(workspace_id) + "/events/stream"
    saved = await store.load(key) if store is not None else None
    position = Position.parse(saved) if saved else Position()
    # With no store of its own, the client goes on from its checkpoint on the server, if any.
    needs_snapshot = store is not None and saved is None
    to_check = position.batch_end
    shown: set[str] = set()
    reconnection = Reconnection()

    async def move_to(next_position: Position) -> None:
        nonlocal position
        position = next_position
        if store is not None:
            await store.save(key, str(position))

    async def read(socket: Socket) -> AsyncGenerator[Event | Delta | Connected, None]:
        """Until the server asks for a snapshot."""
        handled = 0
        while (frame := await socket.receive())["kind"] != "snapshot.required":
            if frame["kind"] == "hello":
                handled = max(frame["resumeFrom"], position.handled)
                if handled == frame["resumeFrom"]:
                    await socket.send("ack", ackedEventSeq=handled)
                for scope_id in subscribe:
                    await socket.send("subscribeVisibleScope", scopeId=scope_id, mode="prefetch")
                yield Connected(viewer_role=frame["viewerRole"])
            elif frame["kind"] == "delta" and deltas:
                yield convert(frame, Delta)
            for fields in (batch := _events_in(frame)):
                event_seq = fields.get("eventSeq")
                if event_seq is not None and event_seq <= handled:
                    continue
                event = parse_event(fields)
                if event is not None and not _repeats_snapshot(event, shown):
                    yield event
                if event_seq is None:
                    continue
                handled, is_last, end = event_seq, fields is batch[-1], frame["cursor"]
                await move_to(Position(end) if is_last else Position(position.cursor, handled, end))
                if is_last or store is None:
                    await socket.send("ack", ackedEventSeq=handled, ackedEventId=fields["eventId"])

    while True:
        await reconnection.wait()
        try:
            if needs_snapshot:
                snapshot = await load_snapshot()
                shown = {m.message_id for page in snapshot.messages.values() for m in page}
                yield snapshot
                await move_to(Position(snapshot.stream_cursor))
                needs_snapshot = False
            query = given(clientId=client_id, cursor=to_check or position.cursor, batch="true")
            async with open_socket(transport, path, query, MAX_UNREAD_FRAMES) as socket:
                if to_check:
                    needs_snapshot, to_check = (await socket.receive())["kind"] != "hello", None
                    continue
                keep_alive = asyncio.create_task(_keep_alive(socket))
                try:
                    async with aclosing(read(socket)) as items:
                        async for item in items:
                            yield item
                finally:
                    keep_alive.cancel()
            needs_snapshot = True
            reconnection.back_off()
        except FAILURES as error:
            yield reconnection.failed(error)


def _events_in(frame: dict[str, Any]) -> list[dict[str, Any]]:
    """Events without an `eventSeq` come as single frames."""
    if frame["kind"] == "events":
        return list(frame["events"])
    return [frame] if frame["kind"] == "event" else []


def _repeats_snapshot(event: Event, shown: set[str]) -> bool:
    return isinstance(event, MessageCreated) and event.payload.message.message_id in shown


async def catch_up(
    transport: Transport,
    workspace_id: str,
    client_id: str,
    store: CursorStore,
    load_snapshot: LoadSnapshot,
    limit: int,
) -> AsyncGenerator[Snapshot | SyncedScope, None]:
    key = f"sync {transport.url} {workspace_id} {client_id}"
    path, cursor, has_more = "/api/v1/messages/sync", await store.load(key), True
    role_key = f"role {key}"
    role = told_role = await store.load(role_key)
    while has_more:
        if cursor is None:
            owner = {"workspaceId": workspace_id, "clientId": client_id}
            page = await transport.call(dict[str, Any], "POST", path + "/cursors", owner)
            snapshot = await load_snapshot()  # After the cursor, so nothing falls between them.
            yield snapshot
            role = told_role = snapshot.viewer_role
            await store.save(role_key, role)
        else:
            try:
                query = {"cursor": cursor, "limit": limit}
                page = await transport.call(dict[str, Any], "GET", path, query=query)
            except ApiError as error:
                if error.code not in ("cursor_expired", "bad_cursor"):
                    raise
                cursor = None
                continue
            role = page["viewerRole"]
            for changes in page["scopes"]:
                scope = convert(changes | {"activities": [], "viewerRole": role}, SyncedScope)
                scope.activities += filter(None, map(parse_event, changes["activities"]))
                yield scope
        cursor, has_more = page["cursor"], page.get("hasMore", False)
        await store.save(key, page["cursor"])
    if role is not None and role != told_role:
        # A role decides what is visible. With no earlier one known, only a guest can have lost out.
        if told_role is not None or role == "guest":
            snapshot = await load_snapshot()
            yield snapshot
            role = snapshot.viewer_role
        await store.save(role_key, role)
