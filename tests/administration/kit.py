from tests.files.pictures import picture
from tests.support.team import Person, succeeded

API = "/api/v1"


def account(person):
    return f"{API}/users/{person.user_id}"


def with_token(person, issuer=None, **options):
    """The same member, with a new token."""
    issued = (issuer or person).post(account(person) + "/tokens", **options)
    copy = Person(person.server, issued["token"], person.user_id, person.workspace_id, person.id)
    copy.token_id = issued["tokenId"]
    return copy


def as_account(owner, created):
    return Person(owner.server, created["token"], None, owner.workspace_id, created["memberId"])


def every(person, path, field, limit=200):
    found, cursor = [], ""
    while cursor is not None:
        page = person.get(path, cursor=cursor, limit=limit)
        found, cursor = found + page[field], page["nextCursor"]
    return found


def audit_log(person, path="/audit-log"):
    """Oldest first."""
    return every(person, path, "entries")[::-1]


def actions(entries):
    return [entry["action"] for entry in entries]


def with_picture(person):
    succeeded(person.request("POST", account(person) + "/picture", content=picture()))
    return person
