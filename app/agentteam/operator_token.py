"""The operator token that a server makes for itself when it is given none."""

import os
import re
import secrets
from pathlib import Path

from filelock import FileLock

from agentteam.errors import CommandError

TOKEN_FILE = "admin-token"


def stored_operator_token(data_dir: Path) -> str:
    path = data_dir / TOKEN_FILE
    with FileLock(path.with_suffix(".lock"), mode=0o600):
        if not path.exists():
            _write_privately(path, secrets.token_urlsafe(32) + "\n")
    token = path.read_text(errors="replace").strip()
    if not re.fullmatch(r"[!-~]+", token):
        raise CommandError(f"{path} holds no usable token; delete it to have a new one made")
    return token


def _write_privately(path: Path, text: str) -> None:
    staging = path.with_suffix(".new")
    staging.unlink(missing_ok=True)
    with open(staging, "x", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    staging.rename(path)
