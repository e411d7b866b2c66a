"""The rows of the table, and the layouts that they run on."""

from collections.abc import Mapping
from typing import NamedTuple

CALLERS_PER_SERVER = 50


class Layout(NamedTuple):
    people: int
    rooms: int
    room_size: int


class Row(NamedTuple):
    mix: Mapping[str, int]
    """Methods of `Seat`, and how often each is called."""
    servers: int = 1
    routed: bool = False
    """Each server has a workspace of its own."""


LAYOUTS = {"team": Layout(200, 50, 20), "wide": Layout(480, 240, 8)}

ROWS = {
    "send": Row({"send": 1}),
    "read": Row({"mark_read": 1}),
    "edit": Row({"edit": 1}),
    "append": Row({"append": 1}),
    "reaction": Row({"react": 1}),
    "reply": Row({"reply": 1}),
    "new-thread": Row({"start_thread": 1}),
    "retried": Row({"send": 99, "send_twice": 1}),
    "agent": Row({"send": 9, "mention_agent": 1}),
    "office": Row({"send": 10, "mark_read": 30, "reply": 5, "react": 3, "edit": 1}),
    "spread-2": Row({"send": 1}, servers=2),
    "spread-4": Row({"send": 1}, servers=4),
    "append-4": Row({"append": 1}, servers=4),
    "routed-2": Row({"send": 1}, servers=2, routed=True),
    "routed-4": Row({"send": 1}, servers=4, routed=True),
}
