"""Random histories, played on a real server and on the model, which must agree throughout.

AGENTTEAM_MODEL_EXAMPLES=200 plays that many new histories, in place of the usual seeded few.
"""

import os
import sys
from collections import Counter, defaultdict
from itertools import count
from random import Random

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from agentteam.im.commit.summaries import LONG_CHARACTERS
from testkit.calendar import WITH_A_CALENDAR
from testkit.databases import run_sql
from tests.agents.kit import Machine as AgentMachine
from tests.erasure.user_kit import erase_user, finished
from tests.model.clients import Device, Onlooker, Script, message_outline, outline_of
from tests.model.workspace import CHANNEL, File, Workspace
from tests.support.replica import WINDOW, view_of
from tests.support.retention import purge, time_of
from tests.support.tables import sweep, wait_for_backfills
from tests.support.team import Person, Team

LONG_RUN = int(os.environ.get("AGENTTEAM_MODEL_EXAMPLES") or 0)
EXAMPLES, STEPS = LONG_RUN or 10, 100
SHARE_WITH_A_RESTART = 0.3
SHARE_OF_ERASURES = 0.3
NAMES = ("all", "All", "new", "NEW", "few", "other", "more")

# Hypothesis favours small values, and so would keep picking the first member and scope.
chances = st.integers(0, 2**32).map(Random)


def path(message):
    return f"/scopes/{message.scope.id}/messages/{message.id}"


class Machine(RuleBasedStateMachine):
    def __init__(self, server):
        super().__init__()
        self.server, self.may_restart = server, False
        self.team, self.model, self.serial = Team(server), Workspace(), count()
        self.people, self.devices, self.scripts = {}, [], []
        self.files, self.default_channel, self.removed = [], None, []
        self.numberings, self.onlookers = defaultdict(dict), {}
        self.box = AgentMachine(self.team.owner)

    @initialize(chance=chances)
    def start(self, chance):
        self.may_restart = chance.random() < SHARE_WITH_A_RESTART
        self.admit(self.team.owner, "owner")
        self.admit(self.team.add(role="admin"), "admin")
        self.admit(self.box.agent(), "member")
        for role in ("member", "guest"):
            self.admit(self.team.add(role=role), role)
        owner, _, *others = self.people
        self.create("channel", owner, self.people, name="all", visibility="public")
        self.create("channel", others[0], others, name="few", visibility="private")
        for device in chance.sample(self.devices, 3):
            device.connect()
        for _ in range(3):
            self.send(chance=chance)

    def admit(self, person, role):
        self.people[person.id], self.model.roles[person.id] = person, role
        client = (self.model, person, self.numberings[person.id])
        self.devices.append(Device(*client, batch=True, subprotocols=["agentteam.v2"]))
        if person.user_id is None:
            self.model.agents.add(person.id)
            return
        self.devices.append(Device(*client, batch=False))
        self.scripts.append(Script(*client))

    def ask(self, member, allowed, method, where, body=None):
        response = self.people[member].request(method, where, body)
        statuses = (200, 201) if allowed else (400, 403, 404, 409)
        assert response.status_code in statuses, f"{method} {where} {body}: {response.text}"
        return response.json()

    def someone(self, chance, is_likely=lambda _: True):
        """Mostly a member for whom the step makes sense."""
        likely = [member for member in self.people if is_likely(member)]
        return chance.choice(likely if likely and chance.random() < 0.9 else list(self.people))

    def some_scope(self, chance, *kinds):
        return chance.choice([s for s in self.model.scopes if not kinds or s.type in kinds])

    def some_message(self, chance):
        """Often among the last of its scope, where the red dot is decided."""
        if not any(scope.kept for scope in self.model.scopes):
            self.send(chance=chance)
        messages = chance.choice([s.kept for s in self.model.scopes if s.kept])
        return chance.choice(messages[-chance.choice((1, 2, 50)) :])

    def compose(self, chance):
        *named, quoted = chance.sample([*self.people, CHANNEL], chance.choice((1, 1, 2, 3)))
        text = f"text {next(self.serial)} `<@{quoted}>`" + "." * chance.choice((0, LONG_CHARACTERS))
        return text + "".join(f" <@{member}>" for member in named), named

    def create(self, kind, creator, people, **details):
        scope = self.model.create(kind, creator, people, **details)
        body = {"type": kind, "memberIds": list(people), **details}
        body["clientRequestId"] = f"request {next(self.serial)}"
        answer = self.ask(creator, scope, "POST", "/scopes", body)
        if scope:
            assert scope.id in ("", answer["scopeId"])
            scope.id = answer["scopeId"]
            assert self.ask(creator, scope, "POST", "/scopes", body)["scopeId"] == scope.id

    def post(self, author, message, where, body, key, file_ids=()):
        fields = {"body": body, "clientMessageId": key, "fileIds": file_ids}
        if message and message.has_actions:
            fields |= {"streaming": True, "actions": [{"actionId": "ok", "label": "OK"}]}
        answer = self.ask(author, message, "POST", where, fields)
        if message:
            message.id, message.scope.id = (
                answer["message"]["messageId"],
                answer["scope"]["scopeId"],
            )
            message.sent_at = time_of(answer["message"])
            assert message_outline(answer["message"]) == message.outline()
            absent = [name for name in message.mentioned if not message.scope.root.has(name)]
            if message.state == "complete":
                assert answer.get("notInScope", []) == sorted(set(absent) - {CHANNEL})

    def change(self, member, allowed, scope, **fields):
        self.ask(member, allowed, "PATCH", f"/scopes/{scope.id}", fields)

    @rule(chance=chances)
    def create_scope(self, chance):
        creator, people = self.someone(chance), chance.sample(list(self.people), 2)
        if chance.random() < 0.6:
            self.create("dm", creator, people[:1])
        else:
            visibility = chance.choice(("public", "private"))
            self.create(
                "channel", creator, people, name=chance.choice(NAMES), visibility=visibility
            )

    @rule(chance=chances)
    def send(self, chance):
        scope = self.some_scope(chance)
        for _ in range(chance.randint(1, 3)):
            author, (body, named) = (
                self.someone(chance, scope.takes_writes_of),
                self.compose(chance),
            )
            key = f"key {next(self.serial)}"
            message = self.model.send(author, scope, body, key, named)
            self.post(author, message, f"/scopes/{scope.id}/messages", body, key)
        if not any(scope.kept for scope in self.model.scopes):
            self.send(chance=chance)

    @rule(chance=chances)
    def reply(self, chance):
        root, (body, named) = self.some_message(chance), self.compose(chance)
        author, key = self.someone(chance, root.scope.takes_writes_of), f"key {next(self.serial)}"
        message = self.model.reply(author, root, body, key, named)
        self.post(author, message, path(root) + "/thread", body, key)

    @rule(chance=chances)
    def send_again_after_a_lost_reply(self, chance):
        message = self.some_message(chance)
        if message.author in self.people:
            again = message if message.scope.takes_writes_of(message.author) else None
            where = f"/scopes/{message.scope.id}/messages"
            self.post(
                message.author, again, where, message.first_body, message.key, message.file_ids
            )
            if message.body is not None:  # Soon after a delete, nothing is left to compare with.
                self.post(message.author, None, where, "another body", message.key)

    @rule(chance=chances)
    def share_a_file(self, chance):
        scope, content = self.some_scope(chance), chance.randbytes(20)
        member = self.someone(chance, scope.takes_writes_of)
        uploaded = self.people[member].try_upload(scope.id, content)
        assert uploaded.is_success == scope.takes_writes_of(member), uploaded.text
        if uploaded.is_success:
            self.files.append(File(uploaded.json()["fileId"], scope, member, content))
        if not self.files or chance.random() < 0.2:
            return
        file = chance.choice(self.files[-2:])
        author, key = self.someone(chance, file.uploader.__eq__), f"key {next(self.serial)}"
        if chance.random() < 0.15:
            allowed = file.message is None and self.model.can_download(author, file)
            self.ask(author, allowed, "DELETE", f"/files/{file.id}")
            file.is_discarded |= allowed
        message = file.may_be_sent(author, scope) and self.model.send(author, scope, "", key, ())
        if message:
            file.message, message.file_ids = message, (file.id,)
        self.post(author, message, f"/scopes/{scope.id}/messages", "", key, (file.id,))

    @rule(chance=chances)
    def download(self, chance):
        for file in chance.sample(self.files, min(2, len(self.files))):
            for member, person in self.people.items():
                got = person.download(file.id)
                if self.model.can_download(member, file):
                    assert got.content == file.content
                else:
                    assert got.status_code == 404

    @rule(chance=chances)
    def edit(self, chance):
        message, (body, named) = self.some_message(chance), self.compose(chance)
        member = self.someone(chance, message.author.__eq__)
        allowed = self.model.edit(member, message, body, named)
        self.ask(member, allowed, "PATCH", path(message), {"body": body})

    @rule(chance=chances)
    def stream_or_choose(self, chance):
        answers = [m for scope in self.model.scopes for m in scope.messages if m.has_actions]
        if not answers or chance.random() < 0.3:
            scope, key = self.some_scope(chance), f"key {next(self.serial)}"
            author = self.someone(chance, scope.takes_writes_of)
            author = (
                self.someone(chance, self.model.agents.__contains__)
                if chance.random() < 0.3
                else author
            )
            body, named = self.compose(chance)
            if not (message := self.model.send(author, scope, body, key, named, streaming=True)):
                return
            message.has_actions = True
            self.post(author, message, f"/scopes/{scope.id}/messages", body, key)
            answers = [message]
        message = chance.choice(answers[-3:])
        for step in chance.choices(("append", "append", "complete", "stopped", "choose"), k=3):
            member = self.someone(chance, message.author.__eq__)
            if step == "append":
                fields = {"offset": len(message.body), "text": " 😀" * chance.choice((1, 600))}
                verb, allowed = step, self.model.append(member, message, fields["text"])
            elif step == "choose":
                verb, fields = "actions", {"actionId": "ok"}
                allowed = self.model.choose(member, message)
            else:
                verb, fields = ("finish", {}) if step == "complete" else ("stop", None)
                allowed = self.model.end(member, message, step)
            self.ask(member, allowed, "POST", f"{path(message)}/{verb}", fields)

    @rule(chance=chances)
    def delete(self, chance):
        message = self.some_message(chance)
        member = self.someone(chance, lambda m: m == message.author or self.model.is_admin(m))
        self.ask(member, self.model.delete(member, message), "DELETE", path(message))

    @rule(chance=chances)
    def react(self, chance):
        message = self.some_message(chance)
        member = self.someone(chance, message.scope.takes_writes_of)
        reaction = chance.choice(("👍", "👍🏽"))
        allowed = self.model.react(member, message, reaction, on=True)
        self.ask(member, allowed, "POST", path(message) + "/reactions", {"reaction": reaction})

    @rule(chance=chances)
    def unreact(self, chance):
        standing = [
            (member, message, reaction)
            for scope in self.model.scopes
            for message in scope.messages
            for member in self.people
            for reaction in ("👍", "👍🏽")
            if (member, reaction) in message.reactions
        ]
        if standing:
            member, message, reaction = chance.choice(standing)
            allowed = self.model.react(member, message, reaction, on=False)
            typed = reaction + chance.choice(("", "\ufe0f"))
            self.ask(member, allowed, "DELETE", f"{path(message)}/reactions/{typed}")

    @rule(chance=chances)
    def move_member(self, chance):
        """Twice in a row at times, so that a stay ends and another begins unseen."""
        scope, member = self.some_scope(chance), self.someone(chance)
        for _ in range(chance.randint(1, 2)):
            actor = self.someone(chance, lambda m: m == member or self.model.can_manage(m, scope))
            if scope.has(member):
                allowed = self.model.remove(actor, scope, member)
                self.change(actor, allowed, scope, removeMemberIds=[member])
            else:
                allowed = self.model.add(actor, scope, member)
                self.change(actor, allowed, scope, addMemberIds=[member])

    @rule(chance=chances)
    def describe(self, chance):
        scope = self.some_scope(chance, "channel")
        actor = self.someone(chance, lambda member: self.model.can_manage(member, scope))
        changes = [
            [{"name": chance.choice(NAMES)}],
            [{"visibility": chance.choice(("public", "private"))}],
            [{"archived": True}],
            [{"archived": True}, {"archived": False}],
        ]
        for details in [{"archived": False}] if scope.archived else chance.choice(changes):
            self.change(actor, self.model.describe(actor, scope, **details), scope, **details)

    @rule(chance=chances)
    def erase_channel(self, chance):
        """One is always left. The job runs on beside the next steps."""
        scope = self.some_scope(chance, *chance.choice(((), ("channel",))))
        left = [s for s in self.model.scopes if s.type == "channel" and not s.erased_by]
        if left == [scope] or chance.random() < 0.5:
            return
        actor = self.someone(chance, self.model.is_admin)
        if self.model.erase(actor, scope) or actor == scope.erased_by:
            assert self.people[actor].delete(f"/scopes/{scope.id}")["subjectId"] == scope.id
        else:
            self.ask(actor, False, "DELETE", f"/scopes/{scope.id}")

    @rule(chance=chances)
    def set_notification(self, chance):
        scope = self.some_scope(chance)
        member = self.someone(chance, scope.has)
        mode = chance.choice(("active", "quiet", "mute", "auto-wake", "no-wake"))
        self.change(member, self.model.notify(member, scope, mode), scope, notification=mode)

    @rule(chance=chances)
    def arrange(self, chance):
        scope = self.some_scope(chance)
        member = self.someone(chance, scope.streams_to)
        flags = {chance.choice(("pinned", "archived")): chance.random() < 0.7}
        allowed = self.model.arrange(member, scope, **flags)
        self.ask(member, allowed, "PATCH", f"/conversations/cnv{scope.id[3:]}", flags)

    @rule(chance=chances)
    def read(self, chance):
        scope = self.some_scope(chance)
        member = self.someone(chance, scope.has_unread)
        seq = max(0, len(scope.messages) + chance.choice((-3, -1, 0, 0, 5)))
        activity_seq = chance.choice((0, None))
        allowed = self.model.read(member, scope, seq, with_activity=activity_seq is None)
        target = {"scopeId": scope.id, "seq": seq, "activitySeq": activity_seq}
        self.ask(member, allowed, "POST", "/read", {"targets": [target]})

    @rule(chance=chances)
    def read_all(self, chance):
        member = self.someone(chance, self.model.has_unread)
        for scope in self.model.scopes:
            self.model.read(member, scope, len(scope.messages), with_activity=True)
        self.ask(member, True, "POST", "/read-all")

    @rule(chance=chances)
    def change_role_or_replace_member(self, chance):
        owner, *others = self.people
        member, role = chance.choice(others), chance.choice(("admin", "member", "member", "guest"))
        if chance.random() < 0.85:
            self.model.roles[member] = role
            self.ask(owner, True, "PATCH", f"/members/{member}", {"role": role})
            return
        self.ask(owner, True, "DELETE", f"/members/{member}")
        self.removed.append(self.people[member])
        self.replace(chance, member, role, close_code=4403)

    @rule(chance=chances)
    def erase_someone(self, chance):
        """A member, or one who has been removed."""
        _, *others = self.people.values()
        if not (people := [p for p in (*others, *self.removed) if p.user_id]):
            return
        if chance.random() > SHARE_OF_ERASURES:
            return
        gone = chance.choice(people)
        erase_user(self.server, gone.user_id)
        self.model.erase_writing(gone.id)
        for file in self.files:
            file.is_discarded |= file.uploader == gone.id
        if gone in self.removed:
            self.removed.remove(gone)
        else:
            self.replace(chance, gone.id, self.model.roles[gone.id], close_code=4401)

    def replace(self, chance, member, role, close_code):
        self.model.dismiss(member)
        gone = self.people.pop(member)
        for device in self.devices:
            if device.person is gone and device.socket:
                assert device.socket.close_code() == close_code
        self.devices = [device for device in self.devices if device.person is not gone]
        self.scripts = [script for script in self.scripts if script.person is not gone]
        if onlooker := self.onlookers.pop(member, None):
            onlooker.socket.close()
        if gone.user_id is None:
            self.admit(self.box.agent(), "member")
        else:
            self.invite(chance, role)

    @rule(chance=chances)
    def subscribe(self, chance):
        member = self.someone(chance, lambda m: m in self.onlookers or len(self.onlookers) < 2)
        if member not in self.onlookers:
            self.onlookers[member] = Onlooker(self.model, self.people[member])
        for scope in chance.sample(self.model.scopes, min(4, len(self.model.scopes))):
            self.onlookers[member].subscribe(scope)

    def close_onlookers(self):
        while self.onlookers:
            self.onlookers.popitem()[1].socket.close()

    def invite(self, chance, role):
        owner = next(iter(self.people))
        default, chosen = (self.some_scope(chance, "channel") for _ in range(2))
        is_open = default.visibility == "public" and not default.archived
        self.ask(owner, is_open, "PATCH", "/default-channels", {"scopeIds": [default.id]})
        self.default_channel = default if is_open else self.default_channel
        wanted = {"role": role, "scopeIds": [chosen.id]}
        allowed = self.model.can_see(owner, chosen) and not chosen.archived
        made = self.ask(owner, allowed, "POST", "/invitations", wanted)
        if allowed:
            person = Person.new_user(self.server)
            joined = person.post("/api/v1/invitations/accept", code=made["code"])
            person.workspace_id, person.id = joined["workspaceId"], joined["memberId"]
            chosen.join(person.id)
        else:
            person = self.team.add(role=role)
        default = self.default_channel
        if default and default.visibility == "public" and not default.archived and role != "guest":
            default.join(person.id)
        self.admit(person, role)

    @rule(chance=chances)
    def connect_or_disconnect(self, chance):
        device = chance.choice(self.devices)
        if device.socket is None:
            device.connect()
            if chance.random() < 0.5:
                device.ack()
        if chance.random() < 0.6:
            device.disconnect()

    @rule(chance=chances)
    def sync(self, chance):
        script, limit = chance.choice(self.scripts), chance.choice((1, 3, 10, 100))
        match chance.choice(("lost reply", "one page", "to the end", "old cursor")):
            case "lost reply":
                script.fetch(limit)
            case "one page":
                script.step(limit)
            case "to the end":
                script.catch_up(max(3, limit))
            case "old cursor":
                script.go_back(chance.randrange(len(script.past)))
                script.catch_up(max(10, limit))

    @rule(chance=chances)
    def take_snapshot(self, chance):
        self.check_snapshot(self.someone(chance))

    @rule(chance=chances)
    def sweep(self, chance):
        # A snapshot folds the stream, after which its markers count as covered.
        self.check_snapshot(self.someone(chance))
        sweep(self.server)

    @rule(chance=chances)
    def purge(self, chance):
        """Of a channel or of the whole workspace, up to some message or just past it."""
        scopes, owner = self.model.scopes, self.team.owner
        message = chance.choice([m for scope in scopes for m in scope.messages])
        before, home = message.sent_at + chance.choice((0, 1)), message.scope.root
        is_own = home.type == "channel" and self.model.can_see(owner.id, home)
        is_own &= chance.random() < 0.6
        purge(owner, before, home.id if is_own else None)
        for scope in [home] if is_own else [scope for scope in scopes if not scope.parent]:
            self.model.purge(scope, before)
        self.use_purged(chance=chance)

    @rule(chance=chances)
    def use_purged(self, chance):
        """Only a thread that goes on is left of a purged message, and takes replies."""
        purged = [m for scope in self.model.scopes for m in scope.messages[: scope.floor]]
        roots = [m for m in purged if m.thread and not m.thread.has_ended]
        for message in chance.sample(purged, min(1, len(purged))) + roots[-1:]:
            scope = message.scope
            member = self.someone(chance, scope.takes_writes_of)
            is_visible = self.model.can_see(member, scope)
            shown = self.ask(member, is_visible and message in roots, "GET", path(message))
            assert shown.get("message", {}).get("body") is None
            listed = self.ask(member, is_visible, "GET", f"/scopes/{scope.id}/kept-threads")
            assert [
                (m["messageId"], m["thread"]["replyCount"]) for m in listed.get("messages", [])
            ] == [
                (m.id, m.outline()[5]) for m in reversed(roots) if m.scope is scope and is_visible
            ]
            self.ask(member, False, "POST", path(message) + "/reactions", {"reaction": "👍"})
            self.ask(member, False, "DELETE", path(message))
            (body, named), key = self.compose(chance), f"key {next(self.serial)}"
            reply = self.model.reply(member, message, body, key, named)
            self.post(member, reply, path(message) + "/thread", body, key)

    @rule()
    def kill_and_restart(self):
        if self.may_restart:
            self.may_restart = False
            self.close_onlookers()
            self.server.kill()
            for device in self.devices:
                device.outlive_server()
            self.server.start()

    @invariant()
    def live_devices_and_red_dots_agree(self):
        for device in self.devices:
            if device.socket:
                device.catch_up()
        for onlooker in self.onlookers.values():
            onlooker.catch_up()
        # The last member asks only with a snapshot, and so is often found cold.
        for member in list(self.people)[:-1]:
            assert self.people[member].has_unread() == self.model.has_unread(member)

    def check_snapshot(self, member):
        view = view_of(self.people[member].snapshot(limitScopes=200))
        assert outline_of(view) == self.model.outline(member, WINDOW)
        for device in self.devices:
            if device.socket and device.person.id == member:
                device.follow_until_sdk_shows(view)
        lit = {key for key, scope in view["scopes"].items() if scope["hasUnread"]}
        assert lit == {scope.id for scope in self.model.scopes if scope.has_unread(member)}
        assert self.people[member].has_unread() == bool(lit)
        named = {key for key, scope in view["scopes"].items() if scope["hasMention"]}
        assert named == {scope.id for scope in self.model.scopes if scope.has_mention(member)}
        listed = self.people[member].get("/mentions", limit=200)["results"]
        wanted = self.model.mentions_of(member)
        assert sorted((r["messageId"], r["unread"]) for r in listed) == sorted(wanted.items())

    def check_wakes(self):
        """No daemon collects them, so the outbox has every one."""
        for scope in self.model.scopes:
            if scope.erased_by:
                finished(self.server, scope.id)
        sql = "SELECT agent_member_id, scope_id, seq, reason, cause FROM scope_fanout_outbox"
        queued = run_sql(self.server.database_url, f"{sql} WHERE machine_id = %s", [self.box.id])
        wanted = [(agent, m.scope.id, m.seq, *why) for agent, m, *why in self.model.wakes]
        floors = {scope.id: scope.floor for scope in self.model.scopes}
        # Those of an agent that has left the scope may outlast their messages.
        assert Counter(tuple(row) for row in queued if row[2] > floors[row[1]]) == Counter(
            row for row in wanted if row[2] > floors[row[1]]
        )

    def check_everyone(self):
        for device in self.devices:
            if device.socket is None:
                device.connect()
        for script in self.scripts:
            script.catch_up(100)
        for member in self.people:
            self.check_snapshot(member)
        self.check_wakes()

    def teardown(self):
        try:
            if sys.exception() is None:
                self.check_everyone()
        finally:
            self.close_onlookers()
            for device in self.devices:
                device.disconnect()


@pytest.mark.timeout(60 * EXAMPLES)
def test_the_server_agrees_with_the_model(start_server):
    server = start_server(command=WITH_A_CALENDAR, marker_quiet_seconds=0)
    wait_for_backfills(server.database_url)
    run_state_machine_as_test(
        lambda: Machine(server),
        settings=settings(
            max_examples=EXAMPLES,
            stateful_step_count=STEPS,
            derandomize=not LONG_RUN,
            database=None,
            deadline=None,
            phases=[Phase.generate],  # Shrinking would take hours against a real server.
            suppress_health_check=list(HealthCheck),
        ),
    )
