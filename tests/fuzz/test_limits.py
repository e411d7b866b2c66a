"""The harness notices each kind of fault."""

import re

import pytest

from fuzz.shapes import Text
from fuzz.target import WIDE, OverLimit, Target
from fuzz.targets import TARGETS


def target_of(parse, **options):
    return Target(parse, lambda *_: None, Text(["a"]), **options)


def test_only_a_documented_error_is_a_refusal():
    assert not target_of(int, refusals=(ValueError,)).examine(b"a", WIDE)
    with pytest.raises(ValueError):
        target_of(int, refusals=(KeyError,)).examine(b"a", WIDE)


def test_a_pattern_that_never_ends_is_interrupted():
    target = target_of(re.compile(rb"(a+)+b").match)
    with pytest.raises(OverLimit, match="took over"):
        target.examine(b"a" * 100, WIDE._replace(seconds=0.02))


def test_memory_counts_even_if_it_is_freed():
    with pytest.raises(OverLimit, match="bytes"):
        target_of(lambda _: len(bytes(2**25))).examine(b"a", WIDE)


def test_time_that_grows_faster_than_the_input_is_a_fault():
    target = target_of(lambda data: sum(range(len(data) ** 4 // 50)))
    with pytest.raises(OverLimit, match="times a tenth"):
        target.require_linear(b"a" * 10, b"a" * 100, WIDE._replace(noise_seconds=0))


@pytest.mark.parametrize("name", TARGETS)
def test_a_stretched_input_is_larger(name):
    target = TARGETS[name]
    for seed in target.shape.seeds:
        small, large = target.stretched(seed)
        assert len(large) >= 5 * target.usual_bytes and len(large) > len(small)
