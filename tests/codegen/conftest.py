import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def run_codegen(root, *options):
    command = [sys.executable, "-m", "codegen", "--root", root, *options]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)


@pytest.fixture(scope="package")
def sample(tmp_path_factory):
    """A copy of the sample project, generated."""
    root = tmp_path_factory.mktemp("codegen") / "sample"
    shutil.copytree(Path(__file__).with_name("sample"), root)
    done = run_codegen(root)
    assert done.returncode == 0, done.stderr
    return root


@pytest.fixture
def project(sample, tmp_path):
    """The same, for a test to change."""
    return shutil.copytree(sample, tmp_path / "project")
