"""A workspace as the protocol describes it: plain objects, with no logs, markers or streams.

A method that asks for something returns whether it is allowed, and changes nothing if not.
"""

from collections import Counter
from dataclasses import dataclass, field

CHANNEL = "channel"


@dataclass(eq=False)
class Message:
    scope: "Scope"
    seq: int
    author: str
    body: str | None
    key: str
    first_body: str
    mentioned: set[str]
    id: str = ""
    reactions: set[tuple[str, str]] = field(default_factory=set)
    thread: "Scope | None" = None
    state: str = "complete"
    decision: str | None = None
    has_actions: bool = False
    file_ids: tuple[str, ...] = ()
    told: set[str] = field(default_factory=set)
    """Those for whom a mention in it has counted at some time."""
    answers: set[str] = field(default_factory=set)
    """The authors of its thread's root, and of the reply before it."""
    follows: "Message | None" = None
    """That reply."""
    sent_at: int = 0

    def outline(self):
        replies = self.thread and sum(reply.body is not None for reply in self.thread.messages)
        counts = dict(Counter(reaction for _, reaction in self.reactions))
        files = self.file_ids if self.body is not None else ()
        # Deltas may be lost, so a client need not hold the text before the end.
        text = (self.state, self.state == "streaming" or self.body, self.decision)
        text += (sorted(self.told & self.mentioned),)
        return self.id, self.seq, self.author, text, counts, replies, files


@dataclass(eq=False)
class File:
    id: str
    scope: "Scope"
    uploader: str
    content: bytes
    message: Message | None = None
    is_discarded: bool = False

    @property
    def exists(self):
        return not self.is_discarded and (self.message is None or self.message.body is not None)

    def may_be_sent(self, member, scope):
        is_free = self.exists and self.message is None
        return is_free and member == self.uploader and scope.root is self.scope.root


@dataclass
class Place:
    """A member's part in a scope."""

    joined_after: int
    streams_after: int
    read_seq: int
    mode: str
    joined: bool = True
    has_left: bool = False
    """By request, and not because a thread lapsed with its parent."""
    pinned: bool = False
    archived: bool = False
    unread_reactions: set[tuple[int, str, str]] = field(default_factory=set)
    unread_edits: set[tuple[int, str]] = field(default_factory=set)
    """The mentions that came after their message: its seq, and the name."""
    heard: set[int] = field(default_factory=set)
    """The messages whose `<@channel>` was for this member."""


@dataclass(eq=False)
class Scope:
    type: str
    creator: str
    name: str | None = None
    visibility: str = "private"
    parent: "Scope | None" = None
    id: str = ""
    archived: bool = False
    erased_by: str | None = None
    messages: list[Message] = field(default_factory=list)
    places: dict[str, Place] = field(default_factory=dict)
    floor: int = 0
    has_ended: bool = False
    """A thread that has been purged whole."""

    @property
    def kept(self):
        return self.messages[self.floor :]

    @property
    def root(self):
        return self.parent or self

    @property
    def threads(self):
        return [message.thread for message in self.messages if message.thread]

    def has(self, member):
        return member in self.places and self.places[member].joined

    def streams_to(self, member):
        return self.has(member) and not self.root.archived

    def takes_writes_of(self, member):
        return self.root.streams_to(member) and not self.has_ended

    def join(self, member):
        if not self.has(member) and (self.parent is None or self.parent.streams_to(member)):
            tail, earlier = len(self.messages), self.places.get(member)
            self.places[member] = Place(tail, tail, tail, earlier.mode if earlier else "active")

    def leave(self, member):
        if place := self.places.get(member):
            place.joined, place.has_left = False, True
            self.end_threads_for(member)

    def end_threads_for(self, member):
        for thread in self.threads:
            if member in thread.places:
                thread.places[member].joined = False

    def modes(self, member):
        return {s.places[member].mode for s in (self, self.root) if member in s.places}

    def may_tell(self, member):
        return not self.modes(member) & {"mute", "no-wake"}

    def mentions_of(self, member):
        """Each message that mentions the member, and whether that is unread."""
        place, found = self.places.get(member), {}
        for message in self.messages:
            names = message.told & message.mentioned & {member, CHANNEL}
            if not (self.has(member) and message.seq in place.heard):
                names.discard(CHANNEL)
            if names:
                found[message] = (self.streams_to(member) and self.may_tell(member)) and (
                    message.seq > place.read_seq
                    or any((message.seq, name) in place.unread_edits for name in names)
                )
        return found

    def has_mention(self, member):
        return any(self.mentions_of(member).values())

    def has_unread(self, member):
        if not self.streams_to(member) or not self.may_tell(member):
            return False
        if self.has_mention(member) or "quiet" in self.modes(member):
            return self.has_mention(member)
        place = self.places[member]
        return bool(place.unread_reactions) or any(
            message.body is not None and message.author != member
            for message in self.messages[place.read_seq :]
        )


class Workspace:
    def __init__(self):
        self.roles: dict[str, str] = {}
        self.scopes: list[Scope] = []
        self.agents: set[str] = set()
        self.wakes: list[tuple[str, Message, str, str | None]] = []

    def is_admin(self, member):
        return self.roles[member] in ("owner", "admin")

    def can_see(self, member, scope):
        is_open = scope.root.visibility == "public" and self.roles[member] != "guest"
        return (scope.root.has(member) or is_open) and not scope.has_ended

    def can_download(self, member, file):
        is_shared = file.message is not None or member == file.uploader
        return file.exists and is_shared and self.can_see(member, file.scope)

    def can_manage(self, member, scope):
        is_in_charge = self.is_admin(member) or scope.creator == member
        if scope.visibility == "private" and not scope.has(scope.creator):
            is_in_charge |= self.roles[member] != "guest"
        return scope.type == "channel" and self.can_see(member, scope) and is_in_charge

    def is_taken(self, name, visibility, wanted_by=None):
        public = [s for s in self.scopes if s.visibility == "public" and s is not wanted_by]
        return visibility == "public" and name.lower() in [scope.name.lower() for scope in public]

    def has_recipients(self, author, scope):
        others = scope.root.places.keys() - {author}
        return scope.root.type != "dm" or not others or bool(others & self.roles.keys())

    def has_unread(self, member):
        return any(scope.has_unread(member) for scope in self.scopes)

    def create(self, kind, creator, people, **details):
        """Returns the scope, or None."""
        if kind == "channel" and self.roles[creator] == "guest":
            return None
        if details and self.is_taken(details["name"], details["visibility"]):
            return None
        people = {creator, *people}
        same = (s for s in self.scopes if s.type == kind == "dm" and set(s.places) == people)
        if (scope := next(same, None)) is None:
            self.scopes.append(scope := Scope(kind, creator, **details))
        for member in people:
            scope.join(member)
        return scope

    def send(self, author, scope, body, key, mentioned, *, streaming=False):
        """Returns the message, or None."""
        if not scope.takes_writes_of(author) or not self.has_recipients(author, scope):
            return None
        if scope.root.type == "dm":
            for member in scope.root.places.keys() & self.roles.keys():
                scope.root.join(member)
        message = Message(scope, len(scope.messages) + 1, author, body, key, body, set(mentioned))
        if scope.parent:
            root = next(message for message in scope.parent.messages if message.thread is scope)
            followers = {author, *(() if streaming else mentioned)}
            if not scope.messages and root.state != "streaming":
                followers |= root.mentioned
            for member in {root.author, *(scope.root.places if scope.root.type == "dm" else ())}:
                if not (member in scope.places and scope.places[member].has_left):
                    followers.add(member)
            for member in followers:
                scope.join(member)
            earlier = [reply for reply in scope.messages if reply.body is not None][-1:]
            message.answers = {root.author, *(reply.author for reply in earlier)}
            message.follows = earlier[0] if earlier else None
        scope.messages.append(message)
        if streaming:
            message.state = "streaming"
        else:
            self._wake(message, self._tell(message, mentioned, is_late=False))
        return message

    def _tell(self, message, names, *, is_late):
        """Returns those for whom a mention now counts for the first time."""
        scope = message.scope
        told = {name for name in names if name == CHANNEL or scope.root.has(name)}
        told -= {message.author, *message.told}
        message.told |= told
        if thread := scope if scope.parent else message.thread:
            for name in told:
                thread.join(name)
        for member, place in scope.places.items():
            names = told & {member, CHANNEL}
            if member == message.author or member in self.agents:
                names.discard(CHANNEL)
            if CHANNEL in names:
                place.heard.add(message.seq)
            if is_late:
                place.unread_edits |= {(message.seq, name) for name in names}
        return told

    def _wake(self, message, mentioned, cause=None):
        scope = message.scope
        for agent in self.agents:
            modes, why = scope.modes(agent), None
            is_own = agent == message.author and cause != "action"
            if is_own or not (scope.root.streams_to(agent) and scope.may_tell(agent)):
                continue
            if agent in mentioned:
                why = "mention", cause
            elif cause or "quiet" in modes:
                continue
            elif scope.root.type == "dm":
                why = "dm", None
            elif not scope.has(agent) or message.seq <= scope.places[agent].streams_after:
                continue
            elif "auto-wake" in modes:
                why = "auto-wake", None
            elif agent in message.answers:
                why = "mention", "reply"
            if why:
                self.wakes.append((agent, message, *why))

    def mentions_of(self, member):
        visible = [scope for scope in self.scopes if self.can_see(member, scope)]
        return {m.id: unread for s in visible for m, unread in s.mentions_of(member).items()}

    def reply(self, author, root, body, key, mentioned):
        if root.scope.parent or not root.scope.takes_writes_of(author):
            return None
        if root.thread is None:
            if root.body is None or not self.has_recipients(author, root.scope):
                return None
            root.thread = Scope("thread", author, parent=root.scope)
            self.scopes.append(root.thread)
        return self.send(author, root.thread, body, key, mentioned)

    def edit(self, member, message, body, mentioned):
        scope = message.scope
        if message.author != member or message.body is None or not scope.takes_writes_of(member):
            return False
        if message.state == "streaming":
            return False
        told = self._tell(message, set(mentioned) - message.mentioned, is_late=True)
        self._wake(message, told, "edit")
        message.body, message.mentioned = body, set(mentioned)
        return True

    def delete(self, member, message):
        scope = message.scope
        is_entitled = (message.author == member and not scope.root.archived) or self.is_admin(
            member
        )
        if not is_entitled or not self.can_see(member, scope):
            return False
        self._blank(message)
        return True

    def _blank(self, message):
        for reactor, reaction in list(message.reactions):
            self._take_back(reactor, message, reaction)
        message.body, message.mentioned = None, set()
        message.state, message.decision, message.has_actions = "complete", None, False

    def purge(self, scope, before):
        for message in scope.kept:
            if message.sent_at < before:
                self._blank(message)
                scope.floor = message.seq
        for root in scope.messages[: scope.floor]:
            if thread := root.thread:
                self.purge(thread, before)
                for reply in thread.kept:
                    if reply.follows and reply.follows.seq <= thread.floor:
                        reply.answers = {root.author}
                thread.has_ended = not thread.kept
                for member in thread.places if thread.has_ended else ():
                    thread.leave(member)

    def erase_writing(self, member):
        for message in (message for scope in self.scopes for message in scope.kept):
            if message.author == member:
                self._blank(message)
            for reactor, reaction in list(message.reactions):
                if reactor == member:
                    self._take_back(member, message, reaction)

    def append(self, member, message, text):
        is_open = message.state == "streaming" and message.scope.takes_writes_of(member)
        if allowed := is_open and member == message.author:
            message.body += text
        return allowed

    def end(self, member, message, state):
        is_entitled = state == "stopped" or member == message.author
        if not is_entitled or message.body is None or not message.scope.takes_writes_of(member):
            return False
        if message.state == "streaming":
            message.state = state
            if state == "complete":
                self._wake(message, self._tell(message, message.mentioned, is_late=True))
        return message.state == state

    def choose(self, member, message):
        is_open = message.has_actions and message.state != "streaming"
        if not is_open or not message.scope.takes_writes_of(member) or member in self.agents:
            return False
        if message.decision is None:
            message.decision = member
            self._wake(message, {message.author}, "action")
        return message.decision == member

    def react(self, member, message, reaction, *, on):
        if not message.scope.takes_writes_of(member) or (on and message.body is None):
            return False
        if not on:
            self._take_back(member, message, reaction)
        elif (member, reaction) not in message.reactions:
            message.reactions.add((member, reaction))
            if member != message.author and (place := message.scope.places.get(message.author)):
                place.unread_reactions.add((message.seq, member, reaction))
        return True

    def _take_back(self, member, message, reaction):
        message.reactions.discard((member, reaction))
        if place := message.scope.places.get(message.author):
            place.unread_reactions.discard((message.seq, member, reaction))

    def _may_move(self, actor, scope, member):
        return self.can_see(actor, scope) if member == actor else self.can_manage(actor, scope)

    def add(self, actor, scope, member):
        if not self._may_move(actor, scope, member) or scope.root.archived:
            return False
        if scope.parent and not scope.parent.has(actor):
            return False
        scope.join(member)
        return True

    def remove(self, actor, scope, member):
        if allowed := self._may_move(actor, scope, member):
            scope.leave(member)
        return allowed

    def describe(self, actor, scope, **details):
        if not self.can_manage(actor, scope):
            return False
        wanted = vars(scope) | details
        if self.is_taken(wanted["name"], wanted["visibility"], scope):
            return False
        if scope.archived and not wanted["archived"]:
            for member, place in scope.places.items():
                place.streams_after = len(scope.messages)
                scope.end_threads_for(member)
        vars(scope).update(details)
        return True

    def erase(self, actor, scope):
        """It stays in the model as a channel that nobody can see, so later steps still try it."""
        if not (self.is_admin(actor) and self.can_see(actor, scope) and scope.type == "channel"):
            return False
        scope.visibility, scope.archived, scope.erased_by = "private", True, actor
        for member in scope.places:
            scope.leave(member)
        self.wakes = [wake for wake in self.wakes if wake[1].scope.root is not scope]
        return True

    def notify(self, member, scope, mode):
        if allowed := scope.has(member):
            scope.places[member].mode = mode
        return allowed

    def arrange(self, member, scope, **flags):
        if allowed := scope.streams_to(member):
            vars(scope.places[member]).update(flags)
        return allowed

    def read(self, member, scope, seq, *, with_activity):
        if scope.has(member):
            place = scope.places[member]
            place.read_seq = max(place.read_seq, min(seq, len(scope.messages)))
            if with_activity:
                place.unread_reactions.clear()
                place.unread_edits.clear()
        return scope.root.has(member) and not scope.has_ended

    def dismiss(self, member):
        for scope in self.scopes:
            scope.leave(member)
        del self.roles[member]

    def outline(self, member, window):
        """What the member's client must hold."""
        scopes = {}
        for scope in (scope for scope in self.scopes if scope.streams_to(member)):
            place = scope.places[member]
            others = scope.places.keys() - {member} if scope.type == "dm" else ()
            scopes[scope.id] = {
                "details": (scope.type, scope.name, scope.visibility),
                "memberCount": None if scope.parent else sum(map(scope.has, scope.places)),
                "place": (place.mode, place.joined_after + 1, place.pinned, place.archived),
                "read": (place.read_seq, {key: scope.places[key].read_seq for key in others}),
                "floor": scope.floor,
                "messages": [message.outline() for message in scope.kept[-window:]],
            }
        return self.roles[member], scopes
