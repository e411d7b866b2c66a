"""A real `nats-server`, as a child process."""

import os
import shutil
from pathlib import Path
from unittest import SkipTest

from testkit.ports import LOOPBACK
from testkit.process import Process

# Debian puts it in /usr/sbin, which is not on an ordinary user's path.
NATS_SERVER = shutil.which("nats-server", path=os.environ.get("PATH", "") + ":/usr/sbin")


class NatsMissing(SkipTest):
    """pytest skips the test that raises it."""


class NatsServer(Process):
    """`with NatsServer(folder) as bus`, then give a server `bus_url=bus.url`.

    `config` is the text of a configuration file, such as `max_payload: 1024`.
    """

    greeting = b"INFO"

    def __init__(self, folder: Path, config: str = "") -> None:
        if NATS_SERVER is None:
            raise NatsMissing("nats-server is not installed (Debian: apt-get install nats-server)")
        super().__init__(folder / "nats.log")
        self.url = f"nats://{LOOPBACK}:{self.port}"
        file = folder / "nats.conf"
        file.write_text(f"listen: {LOOPBACK}:{self.port}\n{config}\n")
        self.command = [NATS_SERVER, "--config", file]

    def __exit__(self, *exception: object) -> None:
        self.kill()  # As a crash would: a clean stop tells the clients.
