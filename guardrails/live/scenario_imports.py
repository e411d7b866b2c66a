"""The scenario's steps for an import from Slack, and for claiming the people that it brings."""

import json
import tempfile
from functools import partial
from pathlib import Path

from agentteam.importing.run import import_slack
from agentteam.importing.staging import Options
from agentteam.peer import Peer
from guardrails.live.visitor import STRANGER, Visitor, expect

API = "/api/v1"


def _write_export(folder: Path, domain: str) -> None:
    ids = ["U1", "U2", "U3"]
    files = {
        "users.json": [{"id": key, "profile": {"email": f"{key}@{domain}"}} for key in ids],
        "channels.json": [{"id": "C1", "name": "general", "members": ids}],
        "general/2020-09-13.json": [
            {"user": "U1", "ts": "1600000000.0", "text": "hello <@U2>"},
            {"user": "U2", "ts": "1600000001.0", "text": "hi", "thread_ts": "1600000000.0"},
        ],
    }
    (folder / "general").mkdir()
    for name, records in files.items():
        (folder / name).write_text(json.dumps(records))


async def importing(v: Visitor) -> None:
    im, domain = v.stage.im, f"{v.world.id[4:]}.test"
    for name in ("importer", "claimer"):
        user = await v.call("", "operator", f"POST {API}/users", {"name": name})
        v.tokens[name] = user["token"]
        if name == "importer":
            options = Options(user["userId"], None, None, max_file_bytes=1)
    with tempfile.TemporaryDirectory() as folder:
        _write_export(Path(folder), domain)
        run = partial(import_slack, im.store, im.files, Path(folder), options, lambda *_: None)
        await v.work("import from Slack", "agentteam import slack", run)
    [made] = (await v.call("", "importer", f"GET {API}/workspaces"))["workspaces"]
    base = f"{API}/workspaces/{made['workspaceId']}"

    claims = {"iss": "idp", "sub": domain, "email": f"u1@{domain}", "email_verified": True}
    sign_in = partial(im.sso.sign_in, claims, Peer("", "", ""))
    await v.work("claim by single sign-on", f"POST {API}/sso/finish", sign_in)
    page = await v.call("imported people", "owner", "GET W/imported-people")
    expect(page["nextCursor"], "more than one page of imported people")
    waiting = (await v.call("", "importer", f"GET {base}/imported-people"))["people"]
    invited, removed = sorted(waiting, key=lambda person: person["name"])
    wanted = {"memberId": invited["memberId"]}
    link = await v.call("invite an imported person", "importer", f"POST {base}/invitations", wanted)
    code = {"code": link["code"]}
    await v.call("preview a claim", STRANGER, f"POST {API}/invitations/preview", code)
    await v.call("claim by invitation", "claimer", f"POST {API}/invitations/accept", code)
    await v.call(
        "remove an imported person", "importer", f"DELETE {base}/members/{removed['memberId']}"
    )
