"""Runs `mysqldump` and `mysql` against an address, with the password kept off the command line."""

import os
import ssl
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import IO

from agentteam.local_mysql import install_mysql_client
from agentteam.storage import DatabaseAddress
from agentteam.transfer.errors import TransferError

DUMP_OPTIONS = (
    # One transaction for the whole dump. Not --single-transaction: that goes on to send
    # UNLOCK TABLES, which on TiDB ends the transaction.
    "--init-command=SET SESSION transaction_isolation = 'REPEATABLE-READ', SESSION autocommit = 0",
    "--hex-blob",
    "--skip-add-drop-table",
    # What follows needs privileges that an application's account lacks, or is not on TiDB.
    "--skip-lock-tables",
    "--skip-add-locks",
    "--skip-disable-keys",
    "--skip-triggers",
    "--no-tablespaces",
    "--set-gtid-purged=OFF",
    "--column-statistics=0",
)
# In binary mode the client takes no line of a dump for a command of its own, such as `system`.
LOAD_OPTIONS = ("--binary-mode", "--skip-reconnect")
LONGEST_CAUSE = 300
_OPTION_FILE_ESCAPES = str.maketrans({"\\": r"\\", '"': r"\"", "\n": r"\n", "\r": r"\r"})


def dumping(address: DatabaseAddress) -> AbstractContextManager[IO[bytes]]:
    """Yield the SQL of every table as of one moment. Writers are not held up."""
    return _running("mysqldump", address, *DUMP_OPTIONS)


def loading(address: DatabaseAddress, *, is_tidb: bool) -> AbstractContextManager[IO[bytes]]:
    """Yield a pipe for SQL, all of which has run once the block ends."""
    # A dump from MySQL has lost the comments that ask for clustered keys.
    clustered = ["--init-command=SET SESSION tidb_enable_clustered_index = ON"] if is_tidb else []
    return _running("mysql", address, *LOAD_OPTIONS, *clustered)


@contextmanager
def _running(program: str, address: DatabaseAddress, *options: str) -> Iterator[IO[bytes]]:
    """Yield the output of `mysqldump`, or the input of `mysql`."""
    path = install_mysql_client() / program
    # Neither file has a name, so not even kill -9 leaves the password behind.
    with tempfile.TemporaryFile() as login, tempfile.TemporaryFile() as stderr:
        password = address.password.translate(_OPTION_FILE_ESCAPES)
        login.write(f'[client]\npassword="{password}"\n'.encode())
        login.seek(0)
        command = [str(path), f"--defaults-file=/dev/fd/{login.fileno()}", "--no-login-paths"]
        process = subprocess.Popen(
            [*command, *_connection_options(address), *options, "--", address.database],
            env={"PATH": os.defpath},  # no MYSQL_* surprises, and none of our secrets
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE if program == "mysqldump" else subprocess.DEVNULL,
            stderr=stderr,
            pass_fds=[login.fileno()],
        )
        assert process.stdin is not None
        took_everything = False
        try:
            with suppress(BrokenPipeError):  # It has stopped reading, and says why below.
                yield process.stdout or process.stdin
                process.stdin.close()
                took_everything = True
            if not took_everything and process.stdout:
                process.stdout.close()
            process.wait()
        finally:
            process.kill()
            with suppress(BrokenPipeError), process:
                pass
        if process.returncode or not took_everything:
            stderr.seek(0)
            said = " ".join(stderr.read().decode(errors="replace").split())[-LONGEST_CAUSE:]
            cause = said or f"it ended with status {process.returncode}"
            raise TransferError(f"{program} failed on {address}: {cause}")


def _connection_options(address: DatabaseAddress) -> list[str]:
    options = [f"--user={address.user}", "--default-character-set=utf8mb4"]
    options.append("--max-allowed-packet=1G")  # Only the server's limit should count.
    if address.unix_socket:
        options += ["--protocol=SOCKET", f"--socket={address.unix_socket}"]
    else:
        options += ["--protocol=TCP", f"--host={address.host}", f"--port={address.port}"]
    if not address.tls:
        return [*options, "--ssl-mode=DISABLED", "--get-server-public-key"]
    system = ssl.get_default_verify_paths()
    ca_file = address.ssl_ca or system.cafile
    roots = f"--ssl-ca={ca_file}" if ca_file else f"--ssl-capath={system.capath}"
    return [*options, "--ssl-mode=VERIFY_IDENTITY", roots]
