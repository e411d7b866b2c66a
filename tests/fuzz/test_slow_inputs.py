"""Inputs whose time once grew faster than their size."""

import pytest

from fuzz.target import WIDE
from fuzz.targets import TARGETS

TABLE = "|a" * 256 + "\n" + "|-" * 256 + "\n" + "b\n" * 256 + "\n"
SLOW = {
    "blank lines": ("export-markdown", lambda size: "\n" * size),
    "tables of empty cells": ("export-markdown", lambda size: TABLE * (size // len(TABLE))),
}


@pytest.mark.parametrize(("name", "make"), SLOW.values(), ids=SLOW)
def test_time_and_memory_follow_the_size(name, make):
    target = TARGETS[name]
    small, large = (make(times * target.usual_bytes).encode() for times in (1, 10))
    target.warm_up()
    target.require_linear(small, large, WIDE)
    target.examine(large, WIDE)
