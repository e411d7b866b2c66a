import json
import zipfile

from testkit.databases import run_sql
from tests.export.kit import agentteam
from tests.support.team import Person

T = 1_600_000_000
PEOPLE = {"U1": "Ada", "U2": "Bob", "U3": "Cy"}


def ts(seconds):
    return f"{T + seconds:.6f}"


def said(user, seconds, text, under=None, **more):
    thread = {} if under is None else {"thread_ts": ts(under)}
    return {"type": "message", "user": user, "ts": ts(seconds), "text": text, **thread, **more}


def users(domain="example.test"):
    return [
        {
            "id": key,
            "name": name.lower(),
            "real_name": name,
            "profile": {"email": f"{name}@{domain}"},
        }
        for key, name in PEOPLE.items()
    ]


def channel(name, members=tuple(PEOPLE), **more):
    return {"id": f"C-{name}", "name": name, "created": T - 9, "members": list(members), **more}


def one_channel(*messages, name="general"):
    return {
        "users.json": users(),
        "channels.json": [channel(name)],
        f"{name}/2020-09-13.json": list(messages),
    }


def as_bytes(content):
    return content if isinstance(content, bytes) else json.dumps(content, indent=1).encode()


def write_folder(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(as_bytes(content))
    return folder


def write_zip(path, files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, as_bytes(content))
    return path


def run_import(owner, path, *options, **variables):
    """Returns the report, and makes `owner` a member of the new workspace."""
    words = ("import", "slack", path, "--owner", owner.user_id, "--json", *options)
    report = json.loads(agentteam(owner.server, *words, **variables).splitlines()[-1])
    owner.workspace_id = report["workspaceId"]
    owner.id = owner.get("")["memberId"]
    return report


def waiting(owner):
    return {person["name"]: person for person in owner.get("/imported-people")["people"]}


def claimed(owner, name):
    """A new user, who has accepted an invitation to be that imported person."""
    code = owner.post("/invitations", memberId=waiting(owner)[name]["memberId"])["code"]
    person = Person.new_user(owner.server, name)
    joined = person.post("/api/v1/invitations/accept", code=code)
    person.workspace_id, person.id = joined["workspaceId"], joined["memberId"]
    return person


def scopes_of(person):
    """Channels by name, and DMs by their number of people."""
    found = [scope for scope in person.get("/scopes")["scopes"] if scope["type"] != "thread"]
    return {scope["name"] or len(scope["memberIds"]): scope for scope in found}


def as_if_imported(person):
    """Takes a member's user away, which is quicker than an import. Returns the member's id."""
    url = person.server.database_url
    run_sql(url, f"UPDATE workspace_members SET user_id = NULL WHERE id = '{person.id}'")
    return person.id
