"""Webhooks, and a listener on loopback for what the server sends out."""

import json
import queue
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from testkit.ports import LOOPBACK, free_port
from testkit.waiting import WAIT_SECONDS

LOOPBACK_ONLY = {"outbound_networks": LOOPBACK}
NOWHERE = f"http://{LOOPBACK}:1/"
"""For an endpoint to which nothing will be sent."""


def new_webhook(manager, scope_id, name="alerts"):
    return manager.post(f"/scopes/{scope_id}/webhooks", name=name)


def set_endpoint(machine, url, **more):
    return machine.admin.post(f"/machines/{machine.id}/endpoint", url=url, **more)


@dataclass
class Received:
    path: str
    headers: dict
    body: bytes

    @property
    def text(self):
        """Of a delivery's message."""
        return json.loads(self.body)["data"]["message"]["body"]


class Listener(ThreadingHTTPServer):
    """Answers each POST with what `answer` returns: a status, or a status and headers."""

    def __init__(self, tls=None, host=LOOPBACK, port=None):
        super().__init__((host, port or free_port()), _Handler)
        self.answer, self.received, self.connections = lambda _: 200, queue.Queue(), 0
        self.url = f"http://{host}:{self.server_port}"
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
            self.url = f"https://localhost:{self.server_port}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()

    def get_request(self):
        self.connections += 1
        return super().get_request()

    def next(self):
        return self.received.get(timeout=WAIT_SECONDS)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["content-length"]))
        request = Received(self.path, {k.lower(): v for k, v in self.headers.items()}, body)
        answer = self.server.answer
        self.server.received.put(request)
        status, headers = found if isinstance(found := answer(request), tuple) else (found, {})
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *_):
        pass
