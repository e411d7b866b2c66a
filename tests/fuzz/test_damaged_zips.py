"""Damage that zipfile itself does not notice."""

import pytest

from agentteam.errors import CommandError
from fuzz.targets.importing import ZIP


def test_a_zip_that_has_lost_its_start_is_refused_as_damaged():
    [whole] = ZIP.shape.seeds
    with pytest.raises(CommandError, match=r"is damaged: 'users\.json' lies outside it"):
        ZIP.parse(whole[100:])
