"""Whether the TypeScript SDK can be run here."""

import shutil
from pathlib import Path

import pytest

SDK = Path(__file__).parents[2] / "clients" / "typescript"
HAS_NODE = bool(shutil.which("node")) and (SDK / "node_modules").exists()
needs_node = pytest.mark.skipif(not HAS_NODE, reason="needs Node and `make -C clients setup`")
