"""Looks at a private MySQL from outside, as an operator would."""

import psutil

from testkit.client import request
from testkit.waiting import eventually


def find_mysqld(data_dir):
    """The live mysqld that works inside `data_dir`, if there is one."""
    for process in psutil.process_iter(["name", "cwd"]):
        inside = (process.info["cwd"] or "").startswith(f"{data_dir.resolve()}/")
        if inside and process.info["name"] == "mysqld":
            return process
    return None


def end_mysqld(data_dir):
    if mysqld := find_mysqld(data_dir):
        mysqld.kill()
        eventually(lambda: has_exited(mysqld), seconds=90)


def has_exited(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE and process.num_threads() <= 1
    except psutil.NoSuchProcess:
        return True


def create_user(server):
    response = request(
        "POST", f"{server.url}/api/v1/users", server.admin_token, json={"name": "me"}
    )
    assert response.status_code == 201, response.text
    return response.json()["token"]


def knows(server, token):
    return request("GET", f"{server.url}/api/v1/workspaces", token).status_code == 200
