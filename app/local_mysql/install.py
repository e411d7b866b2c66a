"""Installs MySQL from conda-forge into the user's cache, once for all data folders."""

import asyncio
import os
import shutil
from pathlib import Path

import platformdirs
from filelock import FileLock
from rich.console import Console

from app.local_mysql.errors import LocalMySQLError

SERIES = "8.4"


def install_mysql() -> Path:
    """Return the path of `mysqld`, installing it first if need be."""
    cache = platformdirs.user_cache_path("agentteam")
    prefix = cache / f"mysql-{SERIES}"
    mysqld = prefix / "bin" / "mysqld"
    # A conda prefix cannot be renamed into place, so a marker tells whole from interrupted.
    complete = prefix / ".complete"
    if complete.exists() and mysqld.exists():
        return mysqld

    console = Console(stderr=True, soft_wrap=True, markup=False, highlight=False)
    console.print(f"Installing MySQL {SERIES} into {prefix} (first start only)")
    cache.mkdir(parents=True, exist_ok=True)
    with FileLock(cache / "install.lock"):
        if complete.exists() and mysqld.exists():
            return mysqld
        downloads = cache / "downloads"
        for leftover in (prefix, downloads):
            shutil.rmtree(leftover, ignore_errors=True)
        try:
            asyncio.run(_download(prefix, downloads, console))
        except Exception as error:  # rattler's errors share no base class
            raise LocalMySQLError(
                f"could not install MySQL {SERIES} from conda-forge ({error}); check the network, "
                "or set AGENTTEAM_DATABASE_URL to use a database of your own"
            ) from error
        shutil.rmtree(downloads)
        os.sync()
        complete.touch()
    return mysqld


async def _download(prefix: Path, downloads: Path, console: Console) -> None:
    import rattler  # large, and needed on one start only

    with console.status("Choosing packages"):
        packages = await rattler.solve(
            ["conda-forge"],
            [f"mysql-server {SERIES}.*"],
            gateway=rattler.Gateway(cache_dir=downloads / "index"),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
    megabytes = sum(package.size or 0 for package in packages) // 1_000_000
    console.print(f"Downloading {len(packages)} packages, {megabytes} MB")
    await rattler.install(packages, prefix, cache_dir=downloads / "packages", show_progress=True)
