"""Looks at a private MySQL from outside, as an operator would."""

import httpx
import psutil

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


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def create_user(server):
    response = httpx.post(
        f"{server.url}/api/v1/users", json={"name": "me"}, headers=bearer(server.admin_token)
    )
    assert response.status_code == 201, response.text
    return response.json()["token"]


def knows(server, token):
    return httpx.get(f"{server.url}/api/v1/workspaces", headers=bearer(token)).status_code == 200
