"""Each fuzz target on a few hundred seeded inputs. `make fuzz` looks much further."""

from random import Random

import pytest

from fuzz.target import WIDE
from fuzz.targets import TARGETS

INPUTS, STRETCHED = 200, 4


@pytest.mark.parametrize("name", TARGETS)
def test_seeded_inputs_keep_every_property(name):
    target, random = TARGETS[name], Random(name)
    target.warm_up()
    accepted = list(target.shape.seeds)
    assert all(target.examine(seed, WIDE) for seed in accepted)
    for number in range(INPUTS):
        data = target.shape.mutate(random.choice(accepted), random)
        print(data)
        if target.examine(data, WIDE):
            accepted.append(data)
        if number < STRETCHED:
            target.examine_stretched(data, WIDE)
    assert len(accepted) > INPUTS // 10, "the inputs hardly got past the first check"
