"""Clients of the real server, each of which can be held against the model."""

from copy import deepcopy
from operator import ne

from tests.support.node import HAS_NODE
from tests.support.replica import WINDOW, Replica


def message_outline(message):
    counts = {entry["reaction"]: entry["count"] for entry in message["reactions"]}
    replies = message["thread"] and message["thread"]["replyCount"]
    files = tuple(file["fileId"] for file in message["files"])
    state, decision = message["state"], message.get("decision", {}).get("memberId")
    text = (state, state == "streaming" or message["body"], decision, message.get("mentions", []))
    return (
        message["messageId"],
        message["seq"],
        message["authorMemberId"],
        text,
        counts,
        replies,
        files,
    )


def outline_of(view):
    """A snapshot or a replica, in the form of `Workspace.outline`."""
    listed = {conversation["scopeId"]: conversation for conversation in view["conversations"]}
    scopes = {}
    for key, scope in view["scopes"].items():
        entry, state = listed.get(key, {}), view["readState"][key]
        flags = (entry.get("pinned"), entry.get("archived"))
        scopes[key] = {
            "details": (scope["type"], scope["name"], scope["visibility"]),
            "memberCount": None if scope["parentScopeId"] else scope["memberCount"],
            "place": (scope["notification"], scope["effectiveFromSeq"], *flags),
            "read": (state["lastReadSeq"], state["peers"]),
            "floor": scope["floorSeq"],
            "messages": [message_outline(message) for message in view["messages"][key]],
        }
    return view["viewerRole"], scopes


def without_drafts(value):
    """A delta may be lost, so the text of a message that still streams may lag."""
    if isinstance(value, list):
        return list(map(without_drafts, value))
    if not isinstance(value, dict):
        return value
    lagging = "body" if value.get("state") == "streaming" else None
    return {name: without_drafts(part) for name, part in value.items() if name != lagging}


class Client:
    def __init__(self, model, person, numbering):
        """`numbering` is shared by all of the member's clients."""
        self.model, self.person, self._numbering = model, person, numbering
        self.snapshot = person.snapshot(limitScopes=200)
        self.replica = Replica.of(person, self.snapshot)
        self._started_after = {scope.id: len(scope.messages) for scope in model.scopes}
        self.created = {}
        """The seqs that have arrived in each scope's present stay."""

    def state(self):
        """The replica loads a page of each new scope, which could hide a missing event."""
        created = {
            key: [seq for seq in self.created.get(key, []) if seq > scope["floorSeq"]]
            for key, scope in self.replica.scopes.items()
        }
        return outline_of(self.replica.view()), created

    def wanted_state(self):
        member, created = self.person.id, {}
        for scope in self.model.scopes:
            if scope.streams_to(member):
                after = max(
                    scope.places[member].streams_after, self._started_after.get(scope.id, 0)
                )
                created[scope.id] = [message.seq for message in scope.kept if message.seq > after]
        return self.model.outline(member, WINDOW), created

    def sdk_state(self):
        """What the TypeScript SDK's store shows, and what it should. Both have the red dots."""
        if not HAS_NODE:
            return None, None
        member, view = self.person.id, self.replica.sdk_view()
        dots = {key: (s["hasUnread"], s["hasMention"]) for key, s in view["scopes"].items()}
        wanted_dots = {
            scope.id: (scope.has_unread(member), scope.has_mention(member))
            for scope in self.model.scopes
            if scope.streams_to(member)
        }
        return (outline_of(view), dots), (self.model.outline(member, WINDOW), wanted_dots)

    def require_sdk_agrees(self):
        shown, wanted = self.sdk_state()
        assert shown == wanted, "the TypeScript SDK's store differs"

    def note_event(self, event):
        assert self._numbering.setdefault(event["eventSeq"], event["eventId"]) == event["eventId"]
        assert self._numbering.setdefault(event["eventId"], event["eventSeq"]) == event["eventSeq"]
        if event["type"] == "scope.removed":
            for scope in self.model.scopes:
                if event["scopeId"] in (scope.id, scope.root.id):
                    self.created.pop(scope.id, None)

    def note_created(self, message):
        self.created.setdefault(message["scopeId"], []).append(message["seq"])

    def require_current(self, scope_id, message=None):
        """A read that has just begun shows no lost scope and no old text."""
        [scope] = [scope for scope in self.model.scopes if scope.id == scope_id]
        assert scope.streams_to(self.person.id), "a lost scope was shown"
        if message is not None:
            assert message["seq"] > scope.floor, "a purged message was shown"
            assert message_outline(message) == scope.messages[message["seq"] - 1].outline()

    def require_current_event(self, event):
        if event["type"] not in ("scope.removed", "membership.changed"):
            self.require_current(event["scopeId"], event["payload"].get("message"))


class Device(Client):
    def __init__(self, model, person, numbering, *, batch, subprotocols=None):
        super().__init__(model, person, numbering)
        self.socket, self._options = None, {"batch": batch, "subprotocols": subprotocols}
        self._cursor, self._event_seq = self.snapshot["streamCursor"], 0
        self._client_id, self._acked, self._event_id = f"device-{id(self)}", None, None

    def connect(self):
        """From the stored checkpoint if that is where the device stands, else by its cursor."""
        cursor = None if self._acked == self._event_seq else self._cursor
        self.socket = self.person.device(cursor, self._client_id, **self._options)
        assert self.socket.frame()["kind"] == "hello"
        self.catch_up(is_replay=True)

    def disconnect(self):
        if self.socket is not None:
            self.socket.close()
        self.socket = None

    def outlive_server(self):
        """An ack that was not yet stored died with the server."""
        self.disconnect()
        self._acked = None

    def ack(self):
        """The refusal of a bad frame shows that the server has read the ack before it."""
        if self._event_seq:
            self._acked = self._event_seq
            self.socket.send("ack", ackedEventSeq=self._acked, ackedEventId=self._event_id)
            self.socket.send("no such kind")
            *events, error = self.socket.until(lambda frame: frame["kind"] == "error")
            assert error["code"] == "bad_frame"
            for frame in events:
                self._receive(frame)

    def catch_up(self, *, is_replay=False):
        wanted, is_inside_batch = self.wanted_state(), False
        while is_inside_batch or self.state() != wanted or ne(*self.sdk_state()):
            try:
                event = self.socket.frame()
            except TimeoutError:
                assert self.state() == wanted, "the stream has nothing more to say"
                self.require_sdk_agrees()
                raise
            if event["kind"] == "delta":
                self._receive(event)
                continue
            if is_replay:
                self.require_current_event(event)
            self._receive(event)
            is_inside_batch = "cursor" not in event

    def follow_until_sdk_shows(self, view):
        """Every field of a fresh snapshot, and not only those that the model knows."""
        wanted, is_inside_batch = without_drafts(view), False
        while is_inside_batch or (HAS_NODE and without_drafts(self.replica.sdk_view()) != wanted):
            try:
                event = self.socket.frame()
            except TimeoutError:
                assert without_drafts(self.replica.sdk_view()) == wanted, "the SDK's store differs"
                raise
            self._receive(event)
            is_inside_batch = event["kind"] == "event" and "cursor" not in event

    def _receive(self, event):
        if event["kind"] == "delta":
            [scope] = [scope for scope in self.model.scopes if scope.id == event["scopeId"]]
            [message] = [message for message in scope.messages if message.id == event["messageId"]]
            assert self.person.id in scope.places, "a delta went to an outsider"
            if message.state == "streaming":
                assert message.body.startswith(event["text"], event["offset"])
            self.replica.sdk_store.apply(event)
            return
        assert event["kind"] == "event", event
        self._cursor = event.get("cursor", self._cursor)
        assert event["eventSeq"] > self._event_seq
        self._event_seq, self._event_id = event["eventSeq"], event["eventId"]
        self.note_event(event)
        if event["type"] == "message.created":
            self.note_created(event["payload"]["message"])
        self.replica.apply(event)


class Script(Client):
    """A sync client that remembers every cursor it was given, and what it knew at the time."""

    def __init__(self, model, person, numbering):
        super().__init__(model, person, numbering)
        self._cursor = person.sync_cursor()
        self.past = [deepcopy((self._cursor, self.replica, self.created))]

    def go_back(self, index):
        self._cursor, self.replica, self.created = deepcopy(self.past[index])

    def fetch(self, limit):
        page = self.person.sync(self._cursor, limit=limit)
        assert sum(len(s["messages"]) + len(s["activities"]) for s in page["scopes"]) <= limit
        return page

    def step(self, limit):
        page = self.fetch(limit)
        for scope in page["scopes"]:
            for event in scope["activities"]:
                self.require_current_event(event)
                self.note_event(event)
        for scope in page["scopes"]:
            for message in scope["messages"]:
                self.require_current(scope["scopeId"], message)
                self.note_created(message)
        self.replica.apply_sync(page)
        self._cursor = page["cursor"]
        return page["hasMore"]

    def catch_up(self, limit):
        assert any(not self.step(limit) for _ in range(1_000)), "sync never ends"
        assert self.state() == self.wanted_state()
        self.require_sdk_agrees()
        self.past.append(deepcopy((self._cursor, self.replica, self.created)))


class Onlooker:
    """A socket that subscribes to scopes, and holds what it is sent outside the stream."""

    def __init__(self, model, person):
        self.model, self.person, self.socket = model, person, person.follow()
        self.scopes, self._held, self._floors = [], {}, {}

    def subscribe(self, scope):
        self.socket.send("subscribeVisibleScope", scopeId=scope.id, mode="prefetch")
        self.socket.send("no such kind")
        *frames, _ = self.socket.until(lambda frame: frame.get("code") == "bad_frame")
        is_refused = any(frame["kind"] == "error" for frame in frames)
        assert is_refused != self.model.can_see(self.person.id, scope)
        for frame in frames:
            self._receive(frame)
        if not is_refused:
            self.scopes.append(scope)

    def catch_up(self):
        member, wanted = self.person.id, {}
        for scope in self.scopes:
            if scope.has(member):
                self._held.pop(scope.id, None)
            elif self.model.can_see(member, scope):
                wanted[scope.id] = [message.outline() for message in scope.kept]
            else:
                wanted[scope.id] = None
        while self._outline(wanted) != wanted:
            try:
                self._receive(self.socket.frame())
            except TimeoutError:
                assert self._outline(wanted) == wanted, "the subscription has nothing more to say"

    def _outline(self, scope_ids):
        return {
            key: [*map(message_outline, self._held[key].values())] if key in self._held else None
            for key in scope_ids
        }

    def _receive(self, frame):
        if frame["kind"] != "event" or "eventSeq" in frame:
            return
        scope_id, payload, held = (
            frame["scopeId"],
            frame["payload"],
            self._held.get(frame["scopeId"]),
        )
        if frame["type"] == "scope.removed":
            self._held.pop(scope_id, None)
        elif frame["type"] == "scope.upserted":
            [scope] = [scope for scope in self.model.scopes if scope.id == scope_id]
            self._floors[scope_id] = scope.floor  # That of the page below.
            page = self.person.request("GET", f"/scopes/{scope_id}/messages", limit=200).json()
            if "messages" in page:
                self._held[scope_id] = {message["seq"]: message for message in page["messages"]}
        elif held is None or payload.get("message", payload)["seq"] <= self._floors[scope_id]:
            pass
        elif frame["type"] == "reaction.changed":
            if payload["reactionRevision"] > held[payload["seq"]]["reactionRevision"]:
                held[payload["seq"]] |= {k: payload[k] for k in ("reactions", "reactionRevision")}
        elif (message := payload["message"])["revision"] > held.setdefault(message["seq"], message)[
            "revision"
        ]:
            held[message["seq"]] = message
