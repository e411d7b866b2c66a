"""Installs MySQL and its client from conda-forge into the user's cache, each on first use."""

import asyncio
import os
import shutil
from pathlib import Path

import platformdirs
from filelock import FileLock
from rich.console import Console

from agentteam.errors import CommandError

SERIES = "8.4"


def install_mysql() -> Path:
    """Return the path of `mysqld`, installing it first if need be."""
    advice = "set AGENTTEAM_DATABASE_URL to use a database of your own"
    return _install("mysql-server", "mysql", f"MySQL {SERIES}", "mysqld", advice)


def install_mysql_client() -> Path:
    """Return the folder of `mysql` and `mysqldump`, installing them first if need be."""
    advice = "run your own mysqldump and mysql as docs/backup.md describes"
    title = f"the MySQL {SERIES} client"
    return _install("mysql-client", "mysql-client", title, "mysqldump", advice).parent


def _install(package: str, folder: str, title: str, program_name: str, advice: str) -> Path:
    cache = platformdirs.user_cache_path("agentteam")
    prefix = cache / f"{folder}-{SERIES}"
    program = prefix / "bin" / program_name
    # A conda prefix cannot be renamed into place, so a marker shows that it is complete.
    complete = prefix / ".complete"
    if complete.exists() and program.exists():
        return program

    console = Console(stderr=True, soft_wrap=True, markup=False, highlight=False)
    console.print(f"Installing {title} into {prefix} (first use only)")
    cache.mkdir(parents=True, exist_ok=True)
    with FileLock(cache / "install.lock"):
        if complete.exists() and program.exists():
            return program
        downloads = cache / "downloads"
        for leftover in (prefix, downloads):
            shutil.rmtree(leftover, ignore_errors=True)
        try:
            asyncio.run(_download(package, prefix, downloads, console))
        except Exception as error:  # rattler's errors share no base class
            raise CommandError(
                f"could not install {title} from conda-forge ({error}); "
                f"check the network, or {advice}"
            ) from error
        shutil.rmtree(downloads)
        os.sync()
        complete.touch()
    return program


async def _download(name: str, prefix: Path, downloads: Path, console: Console) -> None:
    import rattler  # large, and needed on one start only

    with console.status("Choosing packages"):
        packages = await rattler.solve(
            ["conda-forge"],
            [f"{name} {SERIES}.*"],
            gateway=rattler.Gateway(cache_dir=downloads / "index"),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
    megabytes = sum(package.size or 0 for package in packages) // 1_000_000
    console.print(f"Downloading {len(packages)} packages, {megabytes} MB")
    await rattler.install(packages, prefix, cache_dir=downloads / "packages", show_progress=True)
