"""What a client holds: one snapshot, kept current by events alone."""

import math
from copy import deepcopy
from datetime import datetime

from tests.support.node import HAS_NODE
from tests.support.sdk_store import SdkStore
from tests.support.team import succeeded

WINDOW = 30
"""The messages that a snapshot shows of each scope, unless asked otherwise."""
SILENT = ("mute", "no-wake")
UNSEEN_CAUSE = (None, None, None)


def newest_page_loader(person):
    def load(scope_id):
        response = person.request("GET", f"/scopes/{scope_id}/messages", limit=WINDOW)
        # A scope that is gone already: its `scope.removed` is on the way.
        return [] if response.status_code == 404 else succeeded(response)["messages"]

    return load


def view_of(snapshot, *, unread=True):
    """The part of a snapshot that events keep current. No event tells `lastActivitySeq`."""
    left_out = {"lastActivitySeq"} if unread else {"lastActivitySeq", "hasUnread", "hasMention"}
    return {
        "viewerRole": snapshot["viewerRole"],
        "scopes": {
            scope["scopeId"]: {name: scope[name] for name in scope.keys() - left_out}
            for scope in snapshot["scopes"]
        },
        "conversations": snapshot["conversations"],
        "messages": snapshot["messages"],
        "readState": snapshot["readState"],
    }


class Replica:
    """Of two versions of anything, the higher revision wins. Where Node is installed, the
    TypeScript SDK's store is given all that the replica is given, and held to the same result."""

    def __init__(self, snapshot, load_newest, sdk_store):
        snapshot, self.sdk_store = deepcopy(snapshot), sdk_store
        self.member_id, self.role = snapshot["memberId"], snapshot["viewerRole"]
        self._names = {self.member_id, *(["channel"] if snapshot.get("isPerson", True) else [])}
        self._mentioned_in = set()
        """The scopes with an unread mention, by the server's last word."""
        self.scopes = {scope["scopeId"]: scope for scope in snapshot["scopes"]}
        self.conversations = {entry["scopeId"]: entry for entry in snapshot["conversations"]}
        self.read_state = snapshot["readState"]
        self.messages = {
            scope_id: {message["seq"]: message for message in messages}
            for scope_id, messages in snapshot["messages"].items()
        }
        self._role_revision = 0
        self._load_newest = load_newest
        self._reactions_to_own = {scope_id: {} for scope_id in self.scopes}
        for scope_id, scope in self.scopes.items():
            self._note_unread(scope_id, scope)

    @classmethod
    def of(cls, person, snapshot=None):
        snapshot = snapshot or person.snapshot()
        return cls(snapshot, newest_page_loader(person), SdkStore(person, snapshot))

    def apply(self, event):
        self.sdk_store.apply(event)
        self._apply(event)

    def _apply(self, event):
        kind, payload = event["type"], deepcopy(event["payload"])
        if kind == "membership.changed":
            if payload["revision"] >= self._role_revision:
                self.role, self._role_revision = payload["viewerRole"], payload["revision"]
        elif kind == "scope.upserted":
            self._upsert_scope(payload["scope"], payload["readState"])
            if "sortAt" in payload and event["scopeId"] in self.conversations:
                self.conversations[event["scopeId"]]["sortAt"] = payload["sortAt"]
        elif kind == "scope.removed":
            self._remove_scope(payload["scopeId"])
        elif kind == "presence.changed" or event["scopeId"] not in self.scopes:
            pass
        elif kind == "conversation.upserted":
            self._upsert_conversation(payload["conversation"])
        elif kind == "read_state.changed":
            self._change_read_state(payload)
        elif kind == "thread.updated":
            held = self.messages[payload["scopeId"]].get(payload["seq"])
            if held is not None and payload["revision"] > held["revision"]:
                held.update(revision=payload["revision"], thread=payload["thread"])
        elif kind == "reaction.changed":
            self._change_reaction(payload)
        else:
            assert kind in ("message.created", "message.updated", "message.deleted"), kind
            self._upsert_message(payload["message"])

    def apply_sync(self, page):
        """A page groups by scope, but a parent's removal bears on its threads: order first."""
        activities = [event for scope in page["scopes"] for event in scope["activities"]]
        activities.sort(key=lambda event: event["eventSeq"])
        messages = [message for scope in page["scopes"] for message in scope["messages"]]
        self.sdk_store.apply_sync(activities, messages, page["viewerRole"])
        for event in activities:
            self._apply(event)
        for scope in page["scopes"]:
            if scope["scopeId"] in self.scopes:
                for message in scope["messages"]:
                    self._upsert_message(deepcopy(message))
        self.role = page["viewerRole"]

    def view(self, *, unread=True):
        """Comparable with `view_of` a snapshot."""
        conversations = [self._conversation(scope_id) for scope_id in self.conversations]
        derived = {
            "viewerRole": self.role,
            "scopes": [
                scope
                | {"lastSeq": self._last_seq(key), "hasUnread": self._has_unread(key)}
                | {"hasMention": self._has_mention(key)}
                for key, scope in self.scopes.items()
            ],
            "conversations": sorted(conversations, key=_list_position, reverse=True),
            "messages": {
                key: [held[seq] for seq in sorted(held) if seq > self._last_seq(key) - WINDOW]
                for key, held in self.messages.items()
            },
            "readState": self.read_state,
        }
        return view_of(derived, unread=unread)

    def sdk_view(self, *, unread=True):
        """The same of the SDK's store, which keeps older messages too."""
        shown = self.sdk_store.shown()
        newest = {key: messages[-WINDOW:] for key, messages in shown["messages"].items()}
        return view_of(shown | {"messages": newest}, unread=unread)

    def views(self, *, unread=True):
        yield self.view(unread=unread)
        if HAS_NODE:
            yield self.sdk_view(unread=unread)

    def require_equal(self, snapshot, *, unread=True):
        wanted = view_of(snapshot, unread=unread)
        assert self.view(unread=unread) == wanted, "the test's replica differs"
        if HAS_NODE:
            assert self.sdk_view(unread=unread) == wanted, "the TypeScript SDK's store differs"

    def _upsert_scope(self, scope, read_state):
        scope_id = scope["scopeId"]
        held = self.scopes.get(scope_id)
        if held is None:
            self.scopes[scope_id], self.read_state[scope_id] = scope, read_state
            self.messages[scope_id] = {m["seq"]: m for m in self._load_newest(scope_id)}
            self._reactions_to_own[scope_id] = {}
        self._merge_read_state(read_state)
        if held is None or scope["revision"] >= held["revision"]:
            self.scopes[scope_id] = scope
            self._drop_purged(scope_id)
            self._note_unread(scope_id, scope)

    def _floor(self, scope_id):
        return self.scopes[scope_id].get("floorSeq", 0)

    def _drop_purged(self, scope_id):
        floor, causes = self._floor(scope_id), self._reactions_to_own[scope_id]
        self.messages[scope_id] = {n: m for n, m in self.messages[scope_id].items() if n > floor}
        for cause in [cause for cause in causes if cause[0] and cause[0] <= floor]:
            del causes[cause]

    def _remove_scope(self, scope_id):
        threads = [key for key, scope in self.scopes.items() if scope["parentScopeId"] == scope_id]
        for key in (scope_id, *threads):
            for table in (self.scopes, self.conversations, self.read_state, self.messages):
                table.pop(key, None)

    def _upsert_conversation(self, conversation):
        held = self.conversations.get(conversation["scopeId"])
        if held is None or conversation["revision"] >= held["revision"]:
            self.conversations[conversation["scopeId"]] = conversation

    def _change_read_state(self, payload):
        state = self.read_state[payload["scopeId"]]
        if payload["memberId"] != self.member_id:
            self._merge_read_state(state | {"peers": {payload["memberId"]: payload["readSeq"]}})
        elif payload["readState"]["revision"] >= state["revision"]:
            self._merge_read_state(payload["readState"])
            self._note_unread(payload["scopeId"], payload)

    def _merge_read_state(self, state):
        held = self.read_state[state["scopeId"]]
        peers = {
            peer: max(held["peers"].get(peer, 0), state["peers"].get(peer, 0))
            for peer in held["peers"] | state["peers"]
        }
        newer = state if state["revision"] > held["revision"] else held
        self.read_state[state["scopeId"]] = newer | {"peers": peers}

    def _upsert_message(self, message):
        if message["seq"] <= self._floor(message["scopeId"]):
            return
        held = self.messages[message["scopeId"]].get(message["seq"], message)
        text = max(held, message, key=lambda version: version["revision"])
        counts = max(held, message, key=lambda version: version["reactionRevision"])
        self.messages[message["scopeId"]][message["seq"]] = text | _reactions_of(counts)
        if message["deleted"]:
            causes = self._reactions_to_own[message["scopeId"]]
            for cause in [cause for cause in causes if cause[0] == message["seq"]]:
                del causes[cause]

    def _change_reaction(self, payload):
        held = self.messages[payload["scopeId"]].get(payload["seq"])
        if held is not None and payload["reactionRevision"] > held["reactionRevision"]:
            held.update(_reactions_of(payload))
        if payload["authorMemberId"] == self.member_id != payload["memberId"]:
            causes = self._reactions_to_own[payload["scopeId"]]
            cause = (payload["seq"], payload["memberId"], payload["reaction"])
            causes[cause] = payload["activitySeq"] if payload["added"] else 0

    def _note_unread(self, scope_id, word):
        """The server's word covers reactions that this client never saw arrive."""
        has_unread = word["hasUnread"]
        if word.get("hasMention"):
            self._mentioned_in.add(scope_id)
        else:
            self._mentioned_in.discard(scope_id)
        if has_unread and not self._has_unread(scope_id):
            self._reactions_to_own[scope_id][UNSEEN_CAUSE] = math.inf
        elif not has_unread and not self._is_set_to(scope_id, (*SILENT, "quiet")):
            self._reactions_to_own[scope_id].clear()

    def _is_set_to(self, scope_id, modes):
        scope = self.scopes.get(scope_id)
        return scope is not None and (
            scope["notification"] in modes or self._is_set_to(scope["parentScopeId"], modes)
        )

    def _unread_messages(self, scope_id):
        return [
            message
            for seq, message in self.messages[scope_id].items()
            if seq > self.read_state[scope_id]["lastReadSeq"]
            and not message["deleted"]
            and message["authorMemberId"] != self.member_id
        ]

    def _has_mention(self, scope_id):
        named = [name for m in self._unread_messages(scope_id) for name in m.get("mentions", ())]
        is_named = scope_id in self._mentioned_in or not self._names.isdisjoint(named)
        return is_named and not self._is_set_to(scope_id, SILENT)

    def _has_unread(self, scope_id):
        state = self.read_state[scope_id]
        newest_reaction = max(self._reactions_to_own[scope_id].values(), default=0)
        is_behind = newest_reaction > state["lastReadActivitySeq"] or self._unread_messages(
            scope_id
        )
        counts = not self._is_set_to(scope_id, (*SILENT, "quiet"))
        return bool(is_behind and counts) or self._has_mention(scope_id)

    def _last_seq(self, scope_id):
        return max(self.messages[scope_id], default=self._floor(scope_id))

    def _conversation(self, scope_id):
        conversation, last_seq = self.conversations[scope_id], self._last_seq(scope_id)
        if last_seq == self._floor(scope_id):
            gone = ("lastMessageId", "lastMessageSeq", "lastMessage")
            return conversation | dict.fromkeys(gone)
        if last_seq < self.scopes[scope_id]["effectiveFromSeq"]:
            return conversation
        last = self.messages[scope_id][last_seq]
        return conversation | {
            "sortAt": last["createdAt"],
            "lastMessageId": last["messageId"],
            "lastMessageSeq": last_seq,
            "lastMessage": last,
        }


def _reactions_of(source):
    return {name: source[name] for name in ("reactions", "reactionRevision")}


def _list_position(conversation):
    shelf = 0 if conversation["archived"] else 2 if conversation["pinned"] else 1
    return shelf, datetime.fromisoformat(conversation["sortAt"]), conversation["scopeId"]


def follow_until_equal(replica, device, snapshot, *, unread=True):
    """Apply a socket's events until the replica agrees with a snapshot. Returns the events."""
    wanted, events = view_of(snapshot, unread=unread), []
    while any(view != wanted for view in replica.views(unread=unread)):
        try:
            events.append(device.frame())
        except TimeoutError:
            replica.require_equal(snapshot, unread=unread)  # The stream has nothing more to say.
        replica.apply(events[-1])
    return events


def sync_to_end(person, cursor, **query):
    """Every page that a sync cursor has to give."""
    pages = [person.sync(cursor, **query)]
    while pages[-1]["hasMore"]:
        assert len(pages) < 2_000, "sync never ends"
        pages.append(person.sync(pages[-1]["cursor"], **query))
    return pages
