"""`python -m codegen [--check]`: run sqlc in a scratch folder, then publish or compare."""

import argparse
import difflib
import fcntl
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
OUTPUT = "generated/agentteam_sql"
TOOLS = Path(sysconfig.get_path("scripts"))


def run(*command: str | Path, folder: Path) -> None:
    environment = os.environ | {"CODEGEN_PYTHON": sys.executable}
    done = subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, text=True, check=False
    )
    if done.returncode:
        sys.exit((done.stderr + done.stdout).strip())


def read_modules(folder: Path) -> dict[str, str]:
    return {path.name: path.read_text("utf-8") for path in sorted(folder.glob("*.py"))}


def generate(root: Path) -> dict[str, str]:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        for folder in ("sql", "queries"):
            shutil.copytree(root / folder, scratch / folder)
        for file in ("sqlc.yaml", "pyproject.toml"):
            shutil.copy(PACKAGE.parent / file, scratch)
        (scratch / "codegen").symlink_to(PACKAGE)
        run(TOOLS / "sqlc", "generate", folder=scratch)
        modules = sorted((scratch / OUTPUT).glob("*.py"))
        tidy_imports = ("check", "--fix-only", "--select", "F401,I")
        run(TOOLS / "ruff", *tidy_imports, *modules, folder=scratch)
        run(TOOLS / "ruff", "format", *modules, folder=scratch)
        return read_modules(scratch / OUTPUT)


def difference(old: dict[str, str], new: dict[str, str]) -> str:
    return "".join(
        line
        for name in sorted(old.keys() | new.keys())
        for line in difflib.unified_diff(
            old.get(name, "").splitlines(keepends=True),
            new.get(name, "").splitlines(keepends=True),
            f"{OUTPUT}/{name}",
            f"{OUTPUT}/{name} (fresh)",
        )
    )


def publish(folder: Path, old: dict[str, str], new: dict[str, str]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    # The queriers go last, so that what they import is already there.
    for name in sorted(new, key=lambda name: "querier" in name):
        if new[name] != old.get(name):
            draft = folder / f".{name}.draft"
            draft.write_text(new[name], "utf-8")
            draft.replace(folder / name)
    for name in old.keys() - new.keys():
        (folder / name).unlink()


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m codegen", description=__doc__)
    parser.add_argument("--check", action="store_true", help="fail if generated/ is stale")
    parser.add_argument("--root", type=Path, default=PACKAGE.parent, help="holds sql/, queries/")
    options = parser.parse_args()
    # Held until exit, so a slow run cannot overwrite the output of a later one.
    fcntl.flock(os.open(options.root, os.O_RDONLY), fcntl.LOCK_EX)
    folder = options.root / OUTPUT
    old, new = read_modules(folder), generate(options.root)
    if not options.check:
        publish(folder, old, new)
    elif old != new:
        sys.exit(f"{difference(old, new)}\ngenerated/ is stale: run `make generate`.")


if __name__ == "__main__":
    main()
