"""What the loops yield: a generated class for each type of event, and two of their own."""

from typing import Any, get_args

from agentteam_client.bases import Model
from agentteam_client.models import *  # noqa: F403 (events and payloads can be imported from here)
from agentteam_client.models import Event, KnownEvent, Role
from agentteam_client.transport import convert

_CLASSES: dict[str, type[Event]] = {
    kind.__struct_config__.tag: kind for kind in get_args(KnownEvent)
}


def parse_event(frame: dict[str, Any]) -> Event | None:
    """None for a type that only a newer server knows."""
    kind = _CLASSES.get(frame["type"])
    return convert(frame, kind) if kind else None


class Connected(Model):
    """The socket is open. What was missed follows, then what is new."""

    viewer_role: Role | None = None
    """On the event stream: the member's role now."""
    machine_id: str | None = None
    """On a daemon's socket."""


class Disconnected(Model):
    """The socket is lost or could not be opened. The loop tries again by itself."""

    cause: str
