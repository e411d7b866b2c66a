"""The last release, taken out of this repository's history."""

import io
import subprocess
import sys
import tarfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
VERSION, COMMIT = "0.1.0", "de635a2"


class ReleaseMissing(Exception):
    pass


class Release:
    """Its files, to be run with today's interpreter and libraries."""

    def __init__(self, folder: Path) -> None:
        try:
            archive = ("git", "-C", str(ROOT), "archive", COMMIT)
            tar = subprocess.run(archive, capture_output=True, check=True).stdout
        except (OSError, subprocess.CalledProcessError):
            needed = f"needs git, and a clone that has release {VERSION} (commit {COMMIT})"
            raise ReleaseMissing(needed) from None
        with tarfile.open(fileobj=io.BytesIO(tar)) as files:
            files.extractall(folder, filter="data")
        self.folder = Path(folder)
        self.sdk = self.folder / "clients" / "python"
        self.python = ("env", f"PYTHONPATH={self.folder}:{self.sdk}", sys.executable, "-P")
        self.agentteam = (*self.python, "-m", "app")
