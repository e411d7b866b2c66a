"""The TypeScript SDK's own store and reducer, given the snapshot and frames that a test has."""

import atexit
import json
import os
from functools import cache

from tests.clients.kit import Child
from tests.support.node import SDK


@cache
def _node():
    """One for each test worker. It keeps nothing between questions."""
    child = Child(["node", SDK / "test" / "store.mjs"], os.environ)
    atexit.register(child.__exit__)
    return child


def _ask(question):
    child = _node()
    try:
        print(json.dumps(question), file=child.process.stdin, flush=True)
        answer = json.loads(child.line())
    except BaseException:
        # Its late answer must not reach the next test.
        child.process.kill()
        _node.cache_clear()
        raise
    assert "error" not in answer, answer["error"]
    return answer


class SdkStore:
    """Frames wait here until the test asks what the store shows."""

    def __init__(self, person, snapshot):
        self._caller = {"url": person.server.url, "token": person.token}
        self._caller["workspaceId"] = person.workspace_id
        self._state = self._shown = None
        self._frames = [("onSnapshot", snapshot)]

    def apply(self, frame):
        self._frames.append(("onDelta" if frame["kind"] == "delta" else "onEvent", frame))

    def apply_sync(self, activities, messages, role):
        """The store follows only sockets, so a page is told to it as a socket would tell it."""
        created = [
            {"kind": "event", "type": "message.created", "scopeId": message["scopeId"]}
            | {"payload": {"message": message}}
            for message in messages
        ]
        self._frames += [("onEvent", event) for event in activities + created]
        self._frames.append(("onHello", {"viewerRole": role}))

    def shown(self):
        """In the form of a snapshot."""
        if self._frames:
            answer = _ask(self._caller | {"state": self._state, "frames": self._frames})
            self._state, self._shown, self._frames = answer["state"], answer["shown"], []
        return self._shown
