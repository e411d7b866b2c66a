"""The data folder's MySQL: the first command to need it starts it, and the last one stops it."""

import fcntl
import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

from rich.console import Console

from agentteam.errors import CommandError
from agentteam.local_mysql.install import install_mysql
from agentteam.local_mysql.locks import held, is_held
from agentteam.local_mysql.mysqld import Mysqld

OPTIONS = (
    "--skip-networking",  # the only way in is the socket, in a folder with mode 0700
    "--innodb-flush-log-at-trx-commit=1",
    "--innodb-buffer-pool-size=512M",
    "--innodb-redo-log-capacity=256M",
    "--max-connections=1000",
)
WATCH_INTERVAL = 1.0

logger = logging.getLogger(__name__)


@contextmanager
def private_mysql(data_dir: Path) -> Iterator[str]:
    """Keep the MySQL of `data_dir` running for the duration, and yield its URL."""
    folder = data_dir / "mysql"
    mysqld = Mysqld(install_mysql(), folder, Path(__file__).with_name("setup.sql"), OPTIONS)
    control = folder / "control.lock"  # held while starting or stopping
    users = folder / "users.lock"  # shared by everyone who needs it running
    try:
        with held(users, fcntl.LOCK_SH):
            with Console(stderr=True).status("Starting the private MySQL"), held(control):
                mysqld.start()
            with _restarted_if_it_dies(mysqld, control), mysqld.socket_path() as socket:
                yield f"mysql://root@localhost/agentteam?unix_socket={quote(bytes(socket))}"
    finally:
        with held(control):
            if not is_held(users):
                mysqld.stop()


@contextmanager
def _restarted_if_it_dies(mysqld: Mysqld, control: Path) -> Iterator[None]:
    finished = threading.Event()

    def watch() -> None:
        while not finished.wait(WATCH_INTERVAL):
            try:
                if not mysqld.is_running():
                    logger.warning("The private MySQL stopped; starting it again")
                    with held(control):
                        mysqld.start()
            except (CommandError, OSError) as error:
                logger.error("%s", error)
                finished.wait(10 * WATCH_INTERVAL)

    watcher = threading.Thread(target=watch, name="mysqld-watcher", daemon=True)
    watcher.start()
    try:
        yield
    finally:
        finished.set()
        watcher.join()
