"""Firefox as Debian ships it, driven by WebDriver BiDi. Playwright drives only its own build."""

import itertools
import json
import os
import subprocess
from contextlib import contextmanager

from websockets.sync.client import connect

from testkit.waiting import WAIT_SECONDS, eventually

ENTER, ESCAPE = "\ue006", "\ue00c"
LOOPBACK_ONLY = {"network.dns.disabled": True, "network.proxy.type": 0}


class Firefox:
    def __init__(self, socket):
        self.socket, self.ids, self.faults = socket, itertools.count(), []
        self.call("session.new", capabilities={})
        self.call("session.subscribe", events=["log.entryAdded"])
        self.tab = {"context": self.call("browsingContext.getTree")["contexts"][0]["context"]}

    def call(self, method, **params):
        number = next(self.ids)
        self.socket.send(json.dumps({"id": number, "method": method, "params": params}))
        # Longer than other waits: the first answer comes once the browser has started.
        while (frame := json.loads(self.socket.recv(3 * WAIT_SECONDS))).get("id") != number:
            if frame["params"]["level"] == "error":
                self.faults.append(frame["params"]["text"])
        assert frame["type"] == "success", frame
        return frame["result"]

    def open(self, url):
        self.call("browsingContext.navigate", **self.tab, url=url, wait="complete")

    def wait_for(self, selector, text=""):
        """The first element that matches and holds the text."""
        return self._element(
            f"[...document.querySelectorAll({json.dumps(selector)})]"
            f".find((element) => element.textContent.includes({json.dumps(text)}))"
        )

    def wait_for_focus(self, selector):
        self._element(f"document.activeElement.closest({json.dumps(selector)})")

    def _element(self, found):
        def look():
            answer = self.call(
                "script.evaluate", expression=found, target=self.tab, awaitPromise=False
            )
            return answer["result"].get("sharedId")

        return {"sharedId": eventually(look)}

    def click(self, selector, text=""):
        origin = {"type": "element", "element": self.wait_for(selector, text)}
        press = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self._perform(
            "pointer", [{"type": "pointerMove", "x": 0, "y": 0, "origin": origin}, *press]
        )

    def type(self, keys):
        strokes = itertools.product(keys, ("keyDown", "keyUp"))
        self._perform("key", [{"type": kind, "value": key} for key, kind in strokes])

    def _perform(self, device, actions):
        source = {"type": device, "id": device, "actions": actions}
        self.call("input.performActions", **self.tab, actions=[source])


@contextmanager
def running(program, profile):
    lines = (f'user_pref("{name}", {json.dumps(on)});' for name, on in LOOPBACK_ONLY.items())
    (profile / "user.js").write_text("\n".join(lines))
    command = [program, "--headless", "--profile", profile, "--remote-debugging-port", "0"]
    address = profile / "WebDriverBiDiServer.json"
    environment = os.environ | {"HOME": str(profile)}
    with subprocess.Popen([*command, "about:blank"], env=environment) as process:
        try:
            text = eventually(lambda: address.exists() and address.read_text(), 3 * WAIT_SECONDS)
            url = f"ws://127.0.0.1:{json.loads(text)['ws_port']}/session"
            with connect(url, proxy=None, open_timeout=WAIT_SECONDS, ping_interval=None) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()
