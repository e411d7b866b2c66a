"""The scenes in their order, and how they are played."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from time import perf_counter

from bench.sizes import commands, frames, routes, sdk, sdk_accounts, tools
from bench.sizes.seed import Size
from bench.sizes.side import Scene, Side
from bench.sizes.site import seeded_server
from testkit.ports import LOOPBACK
from testkit.server import ServerProcess

SCENE_SECONDS = 120
PLAN: tuple[tuple[int, tuple[Scene, ...]], ...] = (
    # What only reads comes first, while the state is as the sweep left it.
    (21, (routes.snapshot, routes.lists, routes.empty_lists, routes.history, routes.idle_sync)),
    (21, (routes.single_reads, frames.connect)),
    (15, (frames.resume, frames.live)),
    (7, (routes.service, routes.busy_sync, routes.messages, routes.scopes, frames.daemon)),
    (7, (routes.people, routes.machines)),
    (3, (routes.reading, routes.diagnosis, routes.search)),
    (3, (sdk.reads, sdk.writes, sdk.search, sdk.administration, sdk.agents)),
    (3, (commands.chat, commands.listings, commands.diagnose, commands.administration)),
    (3, (sdk.answers, sdk.files, sdk.webhooks, tools.calls)),
    (3, (sdk_accounts.users, sdk_accounts.signing_in, sdk_accounts.invitations, sdk_accounts.push)),
    (3, (commands.users, commands.signing_in, commands.integrations)),
    (3, (sdk_accounts.retention, commands.tail, commands.mcp)),
    # Last, since their jobs go on in the background.
    (3, (sdk_accounts.erasing, commands.keeping_and_erasing)),
)
"""Each scene, with its number of timed rounds."""
FEW_ROUNDS = 3
"""Such scenes are slow and get no round to warm up in; the median drops a cold one."""


def name_of(scene: Scene) -> str:
    return f"{scene.__module__.rpartition('.')[2]}.{scene.__name__}"


async def settle(sides: list[Side]) -> float:
    """The members have connected, and covered markers are swept. Returns the sweep's time."""
    for side in sides:
        for who in ("reader", "owner"):
            client = {"workspaceId": side.world.id, "clientId": "sizes"}
            await side.call("", who, "POST /api/v1/messages/sync/cursors", client)
        await side.call("", "reader", "POST W/read-all")
    started = perf_counter()
    await sides[0].call("", "operator", "POST /api/v1/sweep")
    return perf_counter() - started


async def play(scene: Scene, rounds: int, sides: list[Side]) -> None:
    """The sides take turns to go first, so that drift and leftover work fall on both."""
    for number in range(0 if rounds <= FEW_ROUNDS else -1, rounds):
        for side in sides if number % 2 else sides[::-1]:
            side.is_warming_up = number < 0
            async with asyncio.timeout(SCENE_SECONDS):
                await scene(side)


async def finish_erasures(side: Side) -> None:
    """Or the next run on this database would meet their work."""
    listed = await side.call("", "operator", "GET /api/v1/erasures", limit=200)
    for erasure in listed["erasures"]:
        await side.wait_for_erasure(erasure["subjectId"])
        await side.call("", "operator", f"DELETE /api/v1/erasures/{erasure['subjectId']}")


@contextmanager
def staged(url: str | None, sizes: Sequence[Size]) -> Iterator[tuple[ServerProcess, list[Side]]]:
    with seeded_server(
        url, sizes, marker_quiet_seconds=0, erasure_settle_seconds=1, outbound_networks=LOOPBACK
    ) as server:
        sides = [Side(size, server.port, server.admin_token) for size in sizes]
        for side in sides:
            side.environment = server.env
        try:
            yield server, sides
        finally:
            for side in sides:
                side.http.close()
