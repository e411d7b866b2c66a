"""Erasing a user on a running server."""

from testkit.waiting import eventually
from tests.support.team import call, succeeded

API = "/api/v1"


def as_operator(server, method, path, body=None):
    return call(server, server.admin_token, method, API + path, body)


def progress(server, subject_id):
    return succeeded(as_operator(server, "GET", f"/erasures/{subject_id}"))


def finished(server, subject_id):
    return eventually(lambda: (now := progress(server, subject_id))["state"] == "done" and now)


def erase_user(server, subject_id):
    started = as_operator(server, "DELETE", f"/users/{subject_id}")
    assert started.status_code == 202, started.text
    return finished(server, subject_id)
