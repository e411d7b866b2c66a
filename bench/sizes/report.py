"""The table, and the names of all that the product has and the run did not time."""

import inspect
from collections.abc import Iterator
from statistics import median
from typing import Any, get_args

from agentteam_client import Client, Workspace
from starlette.routing import Route, WebSocketRoute
from typer.main import get_command

from agentteam.api.application import ROUTES
from agentteam.api.routing import W
from agentteam.cli import cli
from agentteam.wire.agents import DaemonClientFrame
from agentteam.wire.frames import ClientFrame
from bench.sizes.side import Side

CAP = 1.5
LOCAL_METHODS = {"close", "workspace"}


def table(small: Side, large: Side) -> Iterator[str]:
    medians = {
        step: (median(small.seconds[step]) * 1000, median(seconds) * 1000)
        for step, seconds in large.seconds.items()
        if step in small.seconds
    }
    ratios = {step: slow / quick for step, (quick, slow) in medians.items()}
    yield f"| Kind | What | Small, ms | Large, ms | Ratio | Cap of {CAP}x |"
    yield "|---|---|--:|--:|--:|---|"
    for step in sorted(ratios, key=ratios.__getitem__, reverse=True):
        (quick, slow), ratio = medians[step], ratios[step]
        verdict = "" if not step.is_capped else "met" if ratio <= CAP else "**missed**"
        yield f"| {step.kind} | {step.name} | {quick:.2f} | {slow:.2f} | {ratio:.2f} | {verdict} |"


def _untimed_routes(side: Side) -> Iterator[str]:
    for route in ROUTES:
        assert isinstance(route, Route | WebSocketRoute)
        methods = (route.methods or set()) - {"HEAD"} if isinstance(route, Route) else {"WebSocket"}
        timed = {method for method, path in side.requests if route.path_regex.match(path)}
        yield from (f"{method} {route.path.replace(W, 'W')}" for method in methods - timed)


def _commands(group: Any) -> Iterator[str]:
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from (f"{name} {inner}" for inner in _commands(command))
        else:
            yield name


def untimed(side: Side) -> Iterator[str]:
    methods = {
        name
        for owner in (Client, Workspace)
        for name, _ in inspect.getmembers(owner, inspect.isfunction)
        if not name.startswith("_")
    }
    offered = {
        "frame": {frame.__struct_config__.tag for frame in get_args(ClientFrame)},
        "daemon frame": {frame.__struct_config__.tag for frame in get_args(DaemonClientFrame)},
        "SDK": methods - LOCAL_METHODS,
        "CLI": set(_commands(get_command(cli))),
    }
    missing = {"route": set(_untimed_routes(side))} | {
        kind: names - {step.name.partition(",")[0] for step in side.seconds if step.kind == kind}
        for kind, names in offered.items()
    }
    for kind, names in missing.items():
        yield f"- {kind}: {', '.join(f'`{name}`' for name in sorted(names)) or 'none'}"
