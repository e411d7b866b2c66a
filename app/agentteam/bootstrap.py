"""What servers and commands start from: the data folder, the operator's token and a database.

Whatever the operator can fix is raised as a `CommandError`.
"""

import os
import re
import secrets
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from agentteam.errors import CommandError
from agentteam.local_mysql import private_mysql
from agentteam.settings import Settings
from agentteam.storage import BlockingExecutor, DatabaseAddress, DatabaseError, Querier, migrate

DATA_FOLDER_USE = "use the data folder (AGENTTEAM_DATA_DIR)"
TOKEN_FILE = "admin-token"
ANOTHER_SERVER = (
    "another server is using the data folder {folder}; "
    "stop it, or set AGENTTEAM_DATA_DIR to a different folder"
)


def data_folder(settings: Settings) -> Path:
    """The data folder, made if missing."""
    with explaining_file_errors(DATA_FOLDER_USE):
        settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    return settings.data_dir


@contextmanager
def explaining_file_errors(attempt: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise CommandError(f"cannot {attempt}: {error}") from None


def stored_operator_token(data_dir: Path) -> str:
    """The token that a server makes for itself when it is given none."""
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


@contextmanager
def database_url(settings: Settings) -> Iterator[str]:
    """The configured URL, or that of the private MySQL, kept running for the duration."""
    try:
        with ExitStack() as running:
            with explaining_file_errors("start the private MySQL"):
                url = settings.database_url or running.enter_context(
                    private_mysql(data_folder(settings))
                )
            yield url
    except DatabaseError as error:
        raise CommandError(error) from None


def parse_address(url: str) -> DatabaseAddress:
    try:
        return DatabaseAddress.parse(url)
    except ValueError as error:
        raise CommandError(f"AGENTTEAM_DATABASE_URL: {error}") from None


@contextmanager
def database(settings: Settings) -> Iterator[DatabaseAddress]:
    """The database for a command, whether or not a server is running on it."""
    with database_url(settings) as url:
        yield parse_address(url)


@contextmanager
def claimed_data_folder(settings: Settings, if_in_use: str = ANOTHER_SERVER) -> Iterator[None]:
    """One server per private MySQL. On an external database, many may share the token file."""
    with ExitStack() as claim:
        if settings.database_url is None:
            folder = data_folder(settings)
            lock = FileLock(folder / "server.lock", timeout=0, mode=0o600, thread_local=False)
            with explaining_file_errors(DATA_FOLDER_USE):
                try:
                    claim.enter_context(lock)
                except Timeout:
                    raise CommandError(if_in_use.format(folder=folder)) from None
        yield


@contextmanager
def ready_to_serve(
    settings: Settings, on_migrated: Callable[[list[int]], object]
) -> Iterator[Settings]:
    """The settings completed with the operator's token and the URL of a migrated database."""
    with explaining_file_errors(DATA_FOLDER_USE):
        token = settings.admin_token or stored_operator_token(data_folder(settings))
    with database_url(settings) as url:
        if applied := migrate(parse_address(url)):
            on_migrated(applied)
        yield settings.model_copy(update={"database_url": url, "admin_token": token})


def set_up_code(ready: Settings) -> str | None:
    """For the link that makes the first account, while there is none."""
    from agentteam.accounts import first_run  # Slow to import, and only `serve` needs it.

    assert ready.database_url is not None
    if not ready.passwords:
        return None
    with closing(parse_address(ready.database_url).connect()) as connection:
        return first_run.issue_code(Querier(BlockingExecutor(connection)))
