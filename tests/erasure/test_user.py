"""Erasing a user, proved by searching a dump of the database and the file store."""

import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest

from agentteam.im.commit.summaries import LONG_CHARACTERS
from agentteam.search.packing import BLOCK_DOCS
from testkit.databases import run_sql, throwaway_database
from testkit.server import ServerProcess
from testkit.waiting import WAIT_SECONDS, eventually
from tests.administration.kit import account, as_account, audit_log, with_picture
from tests.agents.kit import Machine
from tests.erasure.user_kit import API, as_operator, erase_user, finished, progress
from tests.files.pictures import picture
from tests.importing.kit import claimed, one_channel, run_import, said, users, waiting, write_folder
from tests.push.browser import SUBSCRIPTIONS, Keys
from tests.semantic.kit import running_endpoint, wait_until_embedded
from tests.sign_in.kit import PASSWORD, anonymous, operator, person_of, with_password
from tests.sign_in.test_sso import sign_in, with_jwt, workspaces_of
from tests.support.remains import dump, find_remains, places
from tests.support.replica import Replica, follow_until_equal, sync_to_end, view_of
from tests.support.tables import count_rows, locked, wait_for_backfills
from tests.support.team import Person, Team, path_of, refusal, succeeded
from tests.webhooks.kit import LOOPBACK_ONLY, NOWHERE, new_webhook

LONG = " ." * LONG_CHARACTERS
DERIVED = ("search_embeddings", "search_vectors", "search_sketch_places", "message_mentions")


@pytest.fixture(scope="module")
def site(database_server_url, tmp_path_factory):
    """With semantic search, and a database that is small enough to dump."""
    with running_endpoint() as endpoint, throwaway_database(database_server_url) as url:
        semantic = {"embedding_model": "words", "embedding_url": endpoint.url}
        with ServerProcess(
            tmp_path_factory.mktemp("site"), url, **semantic, **LOOPBACK_ONLY
        ) as server:
            wait_for_backfills(url)
            yield server


@pytest.fixture
def team(site):
    return Team(site)


def remains(server, *words):
    return find_remains(server.database_url, server.data_dir / "files", words)


def stored_files(server):
    """The ids of the files, thumbnails and pictures."""
    return {path.name for path in (server.data_dir / "files").rglob("???_*")}


def join(person, team, role="member"):
    member_id = team.owner.post("/members", userId=person.user_id, role=role)["memberId"]
    return Person(person.server, person.token, person.user_id, team.owner.workspace_id, member_id)


def react(person, message, reaction):
    person.post(path_of(message) + "/reactions", reaction=reaction)


def bodies(person, scope_id):
    return [message["body"] for message in person.history(scope_id)]


def test_nothing_of_theirs_is_left_and_all_of_others_is(site, team):
    owner, bob, gone = team.owner, team.add("bob"), team.add("Zebedee Quorvath", "admin")
    files_before = stored_files(site)
    gone.patch(account(gone), title="Xylophonist")
    with_picture(gone)
    login = with_password(gone, login="wombatlogin@example.test")
    gone.post(account(gone) + "/tokens", name="vermilion")
    link = gone.post(account(gone) + "/sign-in-links")["code"]
    gone.post(SUBSCRIPTIONS, endpoint=NOWHERE + "/ukulele", keys=Keys().json)
    gone.sync_cursor("tangerine")

    room, archived, left = (owner.channel(gone, bob) for _ in range(3))
    dm = gone.dm(bob)
    root = gone.send(room, f"aardvark <@{bob.id}> <@channel>", clientMessageId="bumblebee")
    reply = bob.reply(root, "my reply")
    react(bob, root, "👍")
    gone.reply(root, "catamaran")
    gone.patch(path_of(gone.send(room, f"dandelion <@{owner.id}>")), body="eggplant" + LONG)
    gone.delete(path_of(gone.send(room, "flamingo", clientMessageId="gazpacho")))
    answer = gone.send(room, "", streaming=True)
    for offset, text in ((0, "harpsichord".ljust(600)), (600, "isthmus")):
        gone.post(path_of(answer) + "/append", offset=offset, text=text)
    sent = [gone.upload(dm, b"jackfruit", "kumquat.txt"), gone.upload(dm, picture(), "a.png")]
    gone.send(dm, "lozenge", fileIds=sent)
    gone.upload(room, b"marzipan", "nectarine.txt")
    kept_file = bob.upload(dm, b"of bob")
    bob.send(dm, "still here", fileIds=[kept_file])
    for _ in range(BLOCK_DOCS):  # A full block is also on a shelf.
        gone.send(archived, "ocelot")
    gone.send(left, "pelican")

    short, long = bob.send(room, f"thanks <@{gone.id}>"), bob.send(room, "long" + LONG)
    unfollowed = owner.reply(short, "a thread that they never joined")
    react(gone, unfollowed, "quokka")
    react(gone, short, "👍")
    react(owner, short, "👍")
    react(gone, long, "rhubarb")
    bob.patch(path_of(long), body="longer" + LONG)  # Now its own row has the counts too.
    gone.delete(path_of(long) + "/reactions/rhubarb")
    react(gone, bob.send(left, "bye"), "saffron")
    owner.patch(f"/scopes/{archived}", archived=True)
    gone.patch(f"/scopes/{left}", removeMemberIds=[gone.id])

    former = Team(site)
    once = join(gone, former)
    once.send(former_room := former.owner.channel(once), "yeomanry")
    former.owner.delete(f"/members/{once.id}")

    words = """Zebedee Quorvath Xylophonist wombatlogin vermilion ukulele tangerine aardvark
    bumblebee catamaran dandelion eggplant flamingo gazpacho harpsichord isthmus jackfruit kumquat
    lozenge marzipan nectarine ocelot pelican quokka rhubarb saffron yeomanry zucchini""".split()  # noqa: SIM905
    wait_until_embedded(bob)
    socket = gone.follow(client_id="zucchini")
    gone.post("/read-all")
    socket.ack(socket.until_type("read_state.changed")[-1])
    watcher, replica = bob.follow(), Replica.of(bob)
    away, cursor, script = owner.snapshot(), bob.sync_cursor(), Replica.of(bob)
    eventually(lambda: remains(site, "zucchini"))
    found = remains(site, *words)
    assert {entry.partition(": ")[2] for entry in found} >= set(words) - {"flamingo", "dandelion"}
    assert places(found) >= {"search_shelves.terms", "search_blocks.docs", "file store"}

    counts = {"messages": BLOCK_DOCS + 7, "files": 2, "reactions": 3, "memberships": 2}
    preview = succeeded(as_operator(site, "GET", f"/users/{gone.user_id}/erasure-preview"))
    assert (preview["name"], preview["counts"]) == ("Zebedee Quorvath", counts)
    assert not preview["isPartial"]
    theirs = {(m["scope_id"], m["seq"]) for m in rows_by(site, gone.id, once.id)}
    assert places_derived(site) & theirs
    assert {name[:3] for name in stored_files(site) - files_before} == {"fil", "pic"}

    assert as_operator(site, "DELETE", f"/users/{gone.user_id}").status_code == 202
    assert gone.request("GET", API + "/me").status_code == 401
    assert socket.close_code() == 4401
    assert finished(site, gone.user_id)["counts"] == counts | {"files": 3}

    assert remains(site, *words) == set()
    assert places(remains(site, gone.user_id)) == {
        "erasures.id",
        *(f"audit_entries.{c}" for c in ("user_id", "actor_id", "actor_user_id", "subject_id")),
    }
    assert {(m["body"], m["first_body_digest"], m["extras"]) for m in rows_by(site, gone.id)} == {
        (None, None, None)
    }
    eventually(lambda: not count_rows(site.database_url, "search_embedding_queue"))
    assert not places_derived(site) & theirs
    assert stored_files(site) - files_before == {kept_file}
    assert anonymous(site, "/sessions", login=login, password=PASSWORD).status_code == 401
    assert anonymous(site, "/sessions", code=link).status_code == 401

    assert bodies(bob, reply["scopeId"]) == ["my reply", None]
    assert bob.get(path_of(root))["message"]["thread"]["replyCount"] == 1
    assert bodies(bob, dm) == [None, "still here"]
    assert bodies(former.owner, former_room) == [None]
    assert bob.get(path_of(short))["message"]["reactions"] == [{"reaction": "👍", "count": 1}]
    assert [r["seq"] for r in bob.get("/search", q="thanks")["results"]] == [short["seq"]]
    assert bob.get("/mentions")["results"] == []
    member = bob.get(f"/members/{gone.id}")
    assert (member["name"], member["removed"], member["userId"]) == ("Erased user", True, None)

    follow_until_equal(replica, watcher, bob.snapshot())
    follow_until_equal(
        Replica.of(owner, away), owner.follow(away["streamCursor"]), owner.snapshot()
    )
    for page in (pages := sync_to_end(bob, cursor)):
        script.apply_sync(page)
    assert script.view() == view_of(bob.snapshot())
    assert not any(word in str(pages) for word in words)


def rows_by(server, *member_ids):
    messages = dump(server.database_url)["scope_messages"]
    return [row for row in messages if row["author_member_id"] in member_ids]


def places_derived(server):
    tables = dump(server.database_url)
    return {(row["scope_id"], row["seq"]) for name in DERIVED for row in tables.get(name, ())}


def test_members_who_shared_no_scope_with_them_are_told(site, team):
    gone, connected, away = team.add(), team.add(role="guest"), team.add()
    cursor = away.snapshot()["streamCursor"]
    with connected.follow() as device:
        erase_user(site, gone.user_id)
        assert device.frame()["payload"]["viewerRole"] == "guest"
    with away.follow(cursor) as device:
        assert device.frame()["type"] == "membership.changed"


def test_what_a_last_owner_made_goes_on_but_not_their_invitations(site, team):
    gone, heir = team.owner, team.add()
    room = gone.channel(heir)
    agent, hook = Machine(gone).agent(), new_webhook(gone, room)
    service = as_account(gone, gone.post("/service-accounts", name="s", role="admin"))
    own, of_service = (inviter.post("/invitations")["code"] for inviter in (gone, service))
    preview = succeeded(as_operator(site, "GET", f"/users/{gone.user_id}/erasure-preview"))
    assert preview["ownerlessWorkspaceIds"] == [gone.workspace_id]

    done = erase_user(site, gone.user_id)
    assert done["counts"] == {"memberships": 1, "invitations": 1}
    assert count_rows(site.database_url, "creations", creator_user_id=gone.user_id) == 0
    assert anonymous(site, "/invitations/preview", code=own).status_code == 404
    assert anonymous(site, "/invitations/preview", code=of_service).is_success
    assert heir.request("POST", hook["url"].removeprefix(site.url), {"text": "hi"}).is_success
    assert not heir.get(f"/members/{agent.id}")["removed"]
    operator(site).post(f"{heir.base}/owners", userId=heir.user_id)
    assert refusal(heir.request("DELETE", f"/members/{heir.id}")) == (409, "last_owner")
    assert "member.removed" in [entry["action"] for entry in audit_log(heir)]

    assert succeeded(as_operator(site, "DELETE", f"/users/{gone.user_id}")) == done
    log = audit_log(operator(site), account(gone) + "/audit-log")
    assert [e["byOperator"] for e in log if e["action"] == "user.erased"] == [True]
    for method, body in (("GET", None), ("PATCH", {"active": True})):
        assert as_operator(site, method, f"/users/{gone.user_id}", body).status_code == 404


@pytest.mark.parametrize("subject", ["usr_" + "0" * 20, "mem_" + "0" * 20, "x" * 300, "é"])
def test_nobody_is_not_found(site, subject):
    assert as_operator(site, "DELETE", f"/users/{subject}").status_code == 404
    assert as_operator(site, "GET", f"/users/{subject}/erasure-preview").status_code == 404


def test_imported_people_are_erased_whether_or_not_they_have_an_account(site, tmp_path):
    owner, people = Person.new_user(site), users()
    people[0] |= {"real_name": "Balthazar", "profile": {"email": "dromedary@example.test"}}
    export = one_channel(
        said("U3", 1, "stays", reactions=[{"name": "emu", "users": ["U1", "U2"], "count": 2}]),
        said("U1", 2, "cormorant", under=1),
        said("U2", 3, "lapwing"),
    )
    run_import(owner, write_folder(tmp_path, export | {"users.json": people}))
    unclaimed, bob = waiting(owner)["Balthazar"]["memberId"], claimed(owner, "Bob")
    code = owner.post("/invitations", memberId=unclaimed)["code"]
    assert refusal(as_operator(site, "DELETE", f"/users/{bob.id}")) == (409, "member_has_user")
    assert as_operator(site, "DELETE", f"/users/{Machine(owner).agent().id}").status_code == 404
    set_report = "UPDATE imports SET report = %s WHERE workspace_id = %s"
    run_sql(site.database_url, set_report, [None, owner.workspace_id])
    assert refusal(as_operator(site, "DELETE", f"/users/{unclaimed}")) == (409, "import_running")
    run_sql(site.database_url, set_report, ["{}", owner.workspace_id])
    words = ("Balthazar", "dromedary", "cormorant", "lapwing", ":emu:")
    assert {found.partition(": ")[2] for found in remains(site, *words)} == set(words)

    for subject_id in (unclaimed, bob.user_id):
        counts = erase_user(site, subject_id)["counts"]
        assert counts == {"memberships": 1, "messages": 1, "reactions": 1}
    assert remains(site, *words) == set()
    assert remains(site, "stays")
    assert anonymous(site, "/invitations/preview", code=code).status_code == 404
    assert "user.erased" in [entry["action"] for entry in audit_log(owner)]


def test_writes_in_flight_leave_nothing(site, team):
    gone, is_erased, has_begun = team.add(), threading.Event(), threading.Event()
    room = team.owner.channel(gone)
    root, files_before = team.owner.send(room, "root"), stored_files(site)

    def slow_bytes():
        yield b"espadrille"
        has_begun.set()
        assert is_erased.wait(WAIT_SECONDS)
        yield b"."

    def write_until_refused(path, field):
        for n in count():
            if not gone.request("POST", path, {field: f"fennec {n % 50}"}).is_success:
                return

    with ThreadPoolExecutor(4) as threads:
        upload = threads.submit(gone.try_upload, room, slow_bytes(), "gondola.txt")
        writers = [
            threads.submit(write_until_refused, *what)
            for what in (
                (f"/scopes/{room}/messages", "body"),
                (path_of(root) + "/thread", "body"),
                (path_of(root) + "/reactions", "reaction"),
            )
        ]
        try:
            assert has_begun.wait(WAIT_SECONDS)
            eventually(lambda: len(team.owner.history(room)) > 5)
        finally:
            erase_user(site, gone.user_id)
            is_erased.set()
    assert [writer.result() for writer in writers] == [None] * 3
    assert not upload.result().is_success
    assert remains(site, "espadrille", "fennec", "gondola") == set()
    assert stored_files(site) == files_before


def test_it_goes_on_after_the_server_is_killed(start_server):
    server = start_server()
    team, url = Team(server), server.database_url
    gone = team.add("Hieronymus")
    _, last = rooms = sorted(team.owner.channel(gone) for _ in range(2))
    for room in rooms:
        gone.send(room, "iguana", fileIds=[gone.upload(room, b"jerboa")])
    react(gone, team.owner.send(last, "kept"), "kookaburra")

    with locked(url, "scope_messages", scope_id=last, seq=1):
        as_operator(server, "DELETE", f"/users/{gone.user_id}")
        eventually(lambda: progress(server, gone.user_id)["stage"] == "messages")
        forget = as_operator(server, "DELETE", f"/erasures/{gone.user_id}")
        assert refusal(forget) == (409, "erasure_running")
        server.kill()
        assert remains(server, "kookaburra")
    run_sql(url, "UPDATE erasures SET lease_ends_at = 0")  # As after ten seconds.
    finished(server.start(), gone.user_id)
    assert remains(server, "Hieronymus", "iguana", "jerboa", "kookaburra") == set()


def test_single_sign_on_refuses_them_until_the_erasure_is_forgotten(company):
    server = company.server
    claims = {"sub": "erased", "email": "kestrel@acme.test", "email_verified": True}
    gone = person_of(server, sign_in(server, name="Kestrel", **claims))
    [before] = workspaces_of(gone)
    jwt = with_jwt(server, name="Kestrel", **claims)
    assert jwt.get(API + "/me")["userId"] == gone.user_id
    erase_user(server, gone.user_id)
    assert refusal(jwt.request("GET", API + "/me")) == (401, "user_erased")
    assert refusal(sign_in(server, name="Kestrel", **claims)) == (401, "user_erased")
    assert remains(server, "kestrel") == set()
    log = audit_log(operator(server), account(gone) + "/audit-log")
    assert "acme" not in str(log)

    succeeded(as_operator(server, "DELETE", f"/erasures/{gone.user_id}"))
    [after] = workspaces_of(person_of(server, sign_in(server, name="Kestrel", **claims)))
    assert after["memberId"] != before["memberId"]
