"""Both sockets. A frame that has no answer is timed up to the refusal of a bad one behind it."""

import json
from contextlib import AsyncExitStack
from typing import Any

from websockets.asyncio.client import ClientConnection

from bench.sizes.routes import write_news
from bench.sizes.side import Side, expect

STREAM = "W/events/stream"
MISSED = 20


async def _read(socket: ClientConnection, wanted: str, count: int = 1) -> Any:
    """Returns the last of `count` frames of this kind, or events of this type."""
    while count:
        frame = json.loads(await socket.recv())
        if wanted in (frame["kind"], frame.get("type")):
            count -= 1
        else:
            expect(frame["kind"] not in ("error", "snapshot.required"), f"{wanted}, not {frame}")
    return frame


async def _unanswered(s: Side, socket: ClientConnection, kind: str, **frame: object) -> None:
    with s.timing("daemon frame" if "deliveryId" in frame else "frame", kind):
        await socket.send(json.dumps({"kind": kind, **frame}))
        await socket.send('{"kind": "barrier"}')
        refusal = await _read(socket, "error")
    expect("barrier" in refusal["message"], f"{kind} to be accepted, not {refusal}")


async def _position(s: Side) -> dict[str, str]:
    shown = await s.call("", "reader", "GET W/snapshot", limitScopes=1, limitMessages=0)
    return {"clientId": "sizes", "cursor": shown["streamCursor"]}


async def _connect(s: Side, name: str, position: dict[str, str], missed: int) -> None:
    async with AsyncExitStack() as closing_later:
        with s.timing("socket", name, capped=True):
            socket = await closing_later.enter_async_context(s.socket("reader", STREAM, **position))
            await _read(socket, "hello")
            if missed:
                await _read(socket, "message.created", missed)


async def connect(s: Side) -> None:
    await _connect(s, "connect and resume, up to date", await _position(s), 0)


async def resume(s: Side) -> None:
    position = await _position(s)
    await write_news(s, MISSED)
    await _connect(s, f"connect and resume, {MISSED} messages behind", position, MISSED)


async def live(s: Side) -> None:
    world = s.world
    async with s.socket("reader", STREAM, **await _position(s)) as socket:
        start = (await _read(socket, "hello"))["resumeFrom"]
        for name, scope_id in (("a small channel", world.quiet(0)), ("all members", world.hot)):
            with s.timing("socket", f"send to push, {name}"):
                await s.send("", "owner", scope_id)
                event = await _read(socket, "message.created")
        with s.timing("frame", "resume", capped=True):
            await socket.send(json.dumps({"kind": "resume", "afterEventSeq": start}))
            await _read(socket, "message.created", 2)
        await _unanswered(s, socket, "ack", ackedEventSeq=event["eventSeq"])
        await _unanswered(s, socket, "pong")
        for kind in ("subscribeVisibleScope", "typing", "unsubscribeVisibleScope"):
            await _unanswered(s, socket, kind, scopeId=world.hot)


async def daemon(s: Side) -> None:
    async with s.socket("machine 0", "W/daemon/stream") as socket:
        with s.timing("daemon frame", "ready"):
            await socket.send(json.dumps({"kind": "ready", "daemonVersion": "1.0.0"}))
            await _read(socket, "ready.ok")
        with s.timing("daemon frame", "ping"):
            await socket.send(json.dumps({"kind": "ping"}))
            await _read(socket, "pong")
        with s.timing("socket", "mention to delivery"):
            sent = await s.send("", "owner", s.world.hot, f"<@{s.world.member('agent 0')}>")
            while (delivery := await _read(socket, "delivery"))["seq"] != sent["seq"]:
                await socket.send(json.dumps({"kind": "ack", "deliveryId": delivery["deliveryId"]}))
        await _unanswered(s, socket, "ack", deliveryId=delivery["deliveryId"])
