"""A database proxy that holds chosen statements, so that a test decides how a race goes."""

import asyncio
import threading
from contextlib import contextmanager, suppress

from testkit.proxy import Fault, Proxy, on_a_thread
from testkit.waiting import WAIT_SECONDS


class Hold:
    def __init__(self, markers, earlier):
        self._markers, self._earlier = markers, earlier
        self._armed_on = set()
        self.reached, self.released = threading.Event(), threading.Event()
        self.outcome = "pass"

    def catches(self, connection, data):
        if self.reached.is_set():
            return False
        if self._earlier and all(marker in data for marker in self._earlier):
            self._armed_on.add(connection)
        is_armed = not self._earlier or connection in self._armed_on
        return is_armed and all(marker in data for marker in self._markers)

    def wait(self):
        assert self.reached.wait(WAIT_SECONDS), f"no statement held {self._markers}"

    def release(self, outcome="pass"):
        """`drop` disconnects in place of the statement, `lose_reply` in place of its answer."""
        if not self.released.is_set():
            self.outcome = outcome
            self.released.set()


class Gate(Proxy):
    def __init__(self, database_url):
        super().__init__(database_url)
        self._holds = []
        self._latest = {}

    def connections_whose_last_statement_has(self, *markers):
        latest = list(self._latest.values())
        return sum(all(marker.encode() in data for marker in markers) for data in latest)

    def call(self, coroutine):
        """Run one of its methods from a test's own thread."""
        return asyncio.run_coroutine_threadsafe(coroutine, self._server.get_loop()).result()

    @contextmanager
    def hold(self, *markers, after=()):
        """Stop the next statement that contains all the markers, until the block ends.

        With `after`, only on a connection that has since run a statement with all of those.
        """
        hold = Hold([m.encode() for m in markers], [m.encode() for m in after])
        self._holds = [*self._holds, hold]
        try:
            yield hold
        finally:
            self._holds = [other for other in self._holds if other is not hold]
            hold.release()

    async def _requests(self, reader, writer, struck):
        with suppress(OSError):
            while data := await reader.read(1 << 16):
                if hold := next((h for h in self._holds if h.catches(writer, data)), None):
                    hold.reached.set()
                    await asyncio.to_thread(hold.released.wait)
                    if hold.outcome == "drop":
                        return
                    if hold.outcome == "lose_reply":
                        struck.append(Fault(data, deliver=True, hang=False, times=0))
                self._latest[writer] = data
                writer.write(data)


def running_gate(database_url):
    return on_a_thread(Gate(database_url))
