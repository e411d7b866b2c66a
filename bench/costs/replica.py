"""What one person's socket has shown, to check it against what the writes were answered with."""

from collections.abc import Hashable

import msgspec


class _Wire(msgspec.Struct, rename="camel", gc=False):
    pass


class Thread(_Wire):
    reply_count: int


class Message(_Wire):
    message_id: str
    scope_id: str
    seq: int
    revision: int
    thread: Thread | None


class Payload(_Wire):
    """The fields that are checked, of any event's payload or any write's answer."""

    message: Message | None = None
    message_id: str = ""
    scope_id: str = ""
    thread: Thread | None = None
    reaction_revision: int = 0
    read_seq: int = 0


class _Event(_Wire):
    type: str = ""
    payload: Payload = msgspec.field(default_factory=Payload)


class _Frame(_Event):
    events: list[_Event] | None = None
    message_id: str = ""
    offset: int = 0
    text: str = ""


_decode_frame = msgspec.json.Decoder(_Frame).decode
decode_answer = msgspec.json.Decoder(Payload).decode


class Replica:
    """Changes to one thing may arrive as one event, so it keeps the latest version of each."""

    def __init__(self) -> None:
        self.versions: dict[Hashable, int] = {}
        self.out_of_order = 0
        """New messages and deltas that came twice, or after a gap."""

    def receive(self, data: bytes) -> None:
        frame, versions = _decode_frame(data), self.versions
        if frame.text:
            key = ("length", frame.message_id)
            self.out_of_order += versions.get(key, 0) != frame.offset
            versions[key] = frame.offset + len(frame.text)
            return
        for event in frame.events or (frame,):
            payload = event.payload
            message = payload.message
            if message and event.type == "message.created":
                self.out_of_order += (
                    versions.get(message.scope_id, message.seq - 1) != message.seq - 1
                )
                versions[message.scope_id] = message.seq
            elif message:
                versions["revision", message.message_id] = message.revision
                if message.thread:
                    versions["replies", message.message_id] = message.thread.reply_count
            elif payload.thread:
                versions["replies", payload.message_id] = payload.thread.reply_count
            elif event.type == "reaction.changed":
                versions["reactions", payload.message_id] = payload.reaction_revision
            elif event.type == "read_state.changed":
                versions["read", payload.scope_id] = payload.read_seq


class Audience:
    """People who must all come to see the same versions."""

    def __init__(self, replicas: list[Replica]) -> None:
        self._replicas = replicas
        self._owed: dict[Hashable, int] = {}

    def expect(self, key: Hashable, version: int) -> None:
        self._owed[key] = max(version, self._owed.get(key, 0))

    def missing(self) -> int:
        """How many things someone has yet to see."""
        self._owed = {
            key: version
            for key, version in self._owed.items()
            if any(replica.versions.get(key, 0) < version for replica in self._replicas)
        }
        return len(self._owed)
