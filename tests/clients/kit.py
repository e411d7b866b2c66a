"""A child process read line by line, and a bad network to put in front of the server."""

import queue
import socket
import subprocess
import threading
from contextlib import contextmanager, suppress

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


class Network:
    """Relays loopback connections to a server, and breaks them on request."""

    def __init__(self, server):
        self.is_down = False
        self.lost_replies = 0
        self._port, self._lose_after, self._sockets = server.port, [], []
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        threading.Thread(target=self._accept, daemon=True).start()

    def lose_reply(self, marker):
        """Let the next request that contains `marker` through, and hang up on its answer."""
        self._lose_after.append(marker)

    def cut(self):
        for connection in list(self._sockets):
            _hang_up(connection)

    def _accept(self):
        with suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                try:
                    upstream = socket.create_connection(("127.0.0.1", self._port))
                except OSError:
                    client.close()
                    continue
                self._sockets += [client, upstream]
                doomed = threading.Event()
                for relay in ((client, upstream, doomed, True), (upstream, client, doomed, False)):
                    threading.Thread(target=self._relay, args=relay, daemon=True).start()

    def _relay(self, source, target, doomed, is_request):
        with suppress(OSError):
            while (data := source.recv(1 << 16)) and not self.is_down:
                if is_request and self._lose_after and self._lose_after[0] in data:
                    self._lose_after.pop(0)
                    doomed.set()
                elif not is_request and doomed.is_set():
                    self.lost_replies += 1
                    break
                target.sendall(data)
        _hang_up(target)
        _hang_up(source)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        for each in (self._listener, *self._sockets):
            _hang_up(each)
            each.close()


def _hang_up(connection):
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)
