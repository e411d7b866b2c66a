"""A child process read line by line, and a server that is not there."""

import queue
import socket
import subprocess
import threading
from contextlib import contextmanager

from testkit.waiting import WAIT_SECONDS


@contextmanager
def absent_server():
    """The URL of a port that this process holds and does not listen on."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


class Child:
    def __init__(self, command, env, *, stderr=None):
        self.process = subprocess.Popen(
            command,
            env=env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=stderr,
            encoding="utf-8",
        )
        self._lines = queue.Queue()
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self):
        with self.process.stdout as output:
            for line in output:
                self._lines.put(line.removesuffix("\n"))
        self._lines.put(None)

    def line(self):
        """None at the end of the output."""
        return self._lines.get(timeout=2 * WAIT_SECONDS)

    def lines_through(self, text):
        lines = []
        while not lines or text not in lines[-1]:
            lines.append(self.line())
            assert lines[-1] is not None, f"it ended without `{text}`: {lines}"
        return lines

    def exit_status(self):
        return self.process.wait(2 * WAIT_SECONDS)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.process.kill()
        self.process.wait()
        self.process.stdin.close()
