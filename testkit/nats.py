"""A real `nats-server` on a loopback port."""

import os
import shutil
import signal
import socket
import subprocess
import time
from pathlib import Path

import pytest

from testkit.ports import free_port
from testkit.server import START_TIMEOUT

# Debian puts it in /usr/sbin, which is not on an ordinary user's path.
NATS_SERVER = shutil.which("nats-server", path=os.environ.get("PATH", "") + ":/usr/sbin")


class NatsServer:
    """`with NatsServer(folder) as bus`, then `start_server(bus_url=bus.url)`.

    Making one skips the test where `nats-server` is not installed. `config` is the text of a
    configuration file, such as `max_payload: 1024`.
    """

    def __init__(self, folder, config=""):
        if NATS_SERVER is None:
            pytest.skip("nats-server is not installed")
        self.folder, self.port = Path(folder), free_port()
        self.url = f"nats://127.0.0.1:{self.port}"
        self._config = f"listen: 127.0.0.1:{self.port}\n{config}\n"
        self._process = None

    @property
    def pid(self):
        return self._process.pid

    @property
    def running(self):
        return self._process is not None and self._process.poll() is None

    def start(self):
        """Start, or start again on the same port, and wait until it answers."""
        assert not self.running, "NATS is already running"
        self.folder.mkdir(parents=True, exist_ok=True)
        config, log_file = self.folder / "nats.conf", self.folder / "nats.log"
        config.write_text(self._config)
        with log_file.open("ab") as log:
            self._process = subprocess.Popen(
                [NATS_SERVER, "--config", config], stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )
        deadline = time.monotonic() + START_TIMEOUT
        while not self._answers():
            if not self.running or time.monotonic() > deadline:
                self.kill()
                raise RuntimeError(f"NATS did not start:\n{log_file.read_text()}")
            time.sleep(0.02)
        return self

    def _answers(self):
        try:
            with socket.create_connection(("127.0.0.1", self.port), timeout=2) as connection:
                return connection.recv(4) == b"INFO"
        except OSError:
            return False

    def freeze(self):
        """Keep its connections open and pass nothing on, until `thaw`."""
        self._process.send_signal(signal.SIGSTOP)

    def thaw(self):
        self._process.send_signal(signal.SIGCONT)

    def kill(self):
        if self._process is not None:
            self._process.kill()
            self._process.wait()

    def __enter__(self):
        return self.start()

    def __exit__(self, *exception):
        self.kill()
