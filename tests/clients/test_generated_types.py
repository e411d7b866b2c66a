"""The Python SDK's types, which `clients/python/generate.py` makes from the published schemas."""

import shutil
import subprocess
import sys
from datetime import datetime
from pathlib import Path
from typing import get_args, get_type_hints

from agentteam_client import events, models

from agentteam.wire import agents, frames, responses, search
from agentteam.wire import models as wire_models

ROOT = Path(__file__).parents[2]


def times_in(struct):
    hints = get_type_hints(struct)
    return {name for name, hint in hints.items() if datetime in (hint, *get_args(hint))}


def test_a_time_on_the_wire_is_a_datetime():
    """The generator has only the field's name to go by."""
    pairs = [
        (getattr(module, name), struct)
        for module in (agents, frames, responses, search, wire_models)
        for name, struct in vars(models).items()
        if hasattr(struct, "__struct_fields__") and hasattr(module, name)
    ]
    assert (wire_models.Message, models.Message) in pairs
    for on_the_wire, in_the_sdk in pairs:
        assert times_in(in_the_sdk) == times_in(on_the_wire), in_the_sdk


def test_every_type_of_event_has_a_class():
    tags = [kind.__struct_config__.tag for kind in get_args(events.KnownEvent)]
    assert sorted(tags) == sorted(get_args(frames.EventType))


def test_a_stale_file_fails_the_check_and_is_rewritten(tmp_path):
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    sdk = shutil.copytree(ROOT / "clients/python", tmp_path / "clients/python")
    file = sdk / "agentteam_client/models.py"
    fresh = file.read_text()
    file.write_text(fresh.replace("    has_new: bool\n", ""))

    def generate(*options):
        command = [sys.executable, sdk / "generate.py", *options]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    checked = generate("--check")
    assert checked.returncode == 1 and "+    has_new: bool" in checked.stderr
    assert generate().returncode == 0
    assert file.read_text() == fresh
