"""Machines, agents and a raw daemon socket, whose frames are checked against the schema."""

import json
from contextlib import suppress

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from testkit.databases import run_sql
from testkit.waiting import WAIT_SECONDS
from tests.support.team import Person, frame_validator


def as_member(admin, account):
    return Person(admin.server, account["token"], None, admin.workspace_id, account["memberId"])


class Machine:
    def __init__(self, admin, name="box"):
        created = admin.post("/machines", name=name)
        self.admin, self.id, self.token = admin, created["machineId"], created["token"]

    def agent(self, name="bot"):
        return as_member(self.admin, self.admin.post("/agents", name=name, machineId=self.id))

    def socket(self, server=None):
        """One that has not said `ready`."""
        return DaemonSocket(server or self.admin.server, self.admin.base, self.token)

    def daemon(self, version="1.0.0", server=None, **more):
        daemon = self.socket(server)
        daemon.send("ready", daemonVersion=version, **more)
        assert daemon.frame() == {"kind": "ready.ok", "machineId": self.id}
        return daemon


class DaemonSocket:
    def __init__(self, server, base, token):
        self.socket = connect(
            f"{server.ws_url}{base}/daemon/stream",
            additional_headers={"Authorization": f"Bearer {token}"},
            proxy=None,
            max_queue=None,
            legacy=True,
        )

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.socket.close()

    def send(self, kind, **fields):
        self.socket.send(json.dumps({"kind": kind, **fields}))

    def ack(self, delivery):
        self.send("ack", deliveryId=delivery["deliveryId"])

    def frame(self):
        frame = json.loads(self.socket.recv(WAIT_SECONDS))
        frame_validator("DaemonServerFrame").validate(frame)
        return frame

    def before(self, last):
        """Ack deliveries through that of the message `last`, and return those before it."""
        earlier = []
        while True:
            self.ack(delivery := self.frame())
            if delivery["message"]["messageId"] == last["messageId"]:
                return earlier
            earlier.append(delivery)

    def close_code(self):
        with suppress(ConnectionClosed):
            while True:
                self.frame()
        return self.socket.close_code


def delivery_id(agent, message):
    """Of the wake that waits for the agent, without a daemon."""
    scope_id, seq = message["scopeId"], message["seq"]
    sql = (
        f"SELECT created_at FROM scope_fanout_outbox WHERE scope_id = '{scope_id}' AND seq = {seq}"
    )
    created_at = run_sql(agent.server.database_url, sql)[0][0]
    return f"dlv_{created_at}_{scope_id[4:]}_{seq}_{agent.id[4:]}"


def texts(deliveries):
    return [delivery["message"]["body"] for delivery in deliveries]
