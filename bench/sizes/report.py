"""The table, and the names of all that the product has and the run did not time."""

import inspect
from collections import Counter
from collections.abc import Iterator
from statistics import median
from typing import Any, get_args

from agentteam_client import Client, Workspace
from starlette.routing import Route, WebSocketRoute
from typer.main import get_command

from agentteam.api.application import ROUTES
from agentteam.api.mcp.tools import TOOLS
from agentteam.api.routing import W
from agentteam.cli import cli
from agentteam.wire.agents import DaemonClientFrame
from agentteam.wire.frames import ClientFrame
from bench.sizes.side import Side

CAP = 1.5
NOT_TIMED = {
    "they call no server": ("SDK close", "SDK workspace"),
    "they need a server without users": ("route POST /api/v1/set-up", "SDK set_up"),
    "they wait for an identity provider": (
        "route POST /api/v1/sso/start",
        "route POST /api/v1/sso/finish",
        "SDK start_sso",
        "SDK finish_sso",
    ),
    "they make a workspace of their own": ("CLI demo", "CLI import slack"),
    "they work on the whole database, which holds both workspaces": (
        "route POST /api/v1/sweep",
        *(f"CLI {name}" for name in ("serve", "migrate", "prepare-rollback", "reindex")),
        *(f"CLI {name}" for name in ("backup", "restore", "new-history", "move", "files check")),
    ),
}
"""By the reason why they have no ratio."""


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


def _methods() -> set[str]:
    """A name that both classes have is prefixed with its class."""
    found = [
        (owner.__name__, name)
        for owner in (Client, Workspace)
        for name, _ in inspect.getmembers(owner, inspect.isfunction)
        if not name.startswith("_")
    ]
    counts = Counter(name for _, name in found)
    return {f"{owner}.{name}" if counts[name] > 1 else name for owner, name in found}


def untimed(side: Side) -> set[str]:
    """Each begins with its kind, as in `NOT_TIMED`."""
    offered = {
        "frame": {frame.__struct_config__.tag for frame in get_args(ClientFrame)},
        "daemon frame": {frame.__struct_config__.tag for frame in get_args(DaemonClientFrame)},
        "SDK": _methods(),
        "CLI": set(_commands(get_command(cli))),
        "MCP": set(TOOLS),
    }
    everything = {f"{kind} {name}" for kind, names in offered.items() for name in names}
    timed = {f"{step.kind} {step.name.partition(',')[0]}" for step in side.seconds}
    return everything - timed | {f"route {name}" for name in _untimed_routes(side)}


def omissions(side: Side) -> Iterator[str]:
    left_out = untimed(side).difference(*NOT_TIMED.values())
    for reason, names in (NOT_TIMED | {"no scene of this run has them": sorted(left_out)}).items():
        if names:
            yield f"- {', '.join(f'`{name}`' for name in names)}: {reason}"
