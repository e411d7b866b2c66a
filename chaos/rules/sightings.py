"""What a member may be shown, on a device or in the answer to a read."""

from functools import cached_property

from chaos.history import DELETED, Draft, Event, Received, StoredMessage, Write, fingerprint
from chaos.rules.facts import Facts


class Sightings:
    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._drafts = {draft.message_id: draft.text for draft in facts.all(Draft)}
        self._rooms = {s.scope: s.parent or s.scope for s in facts.scopes.values()}

    @cached_property
    def _all_texts(self) -> set[int]:
        texts = {write.text for write in self._facts.all(Write)}
        return texts.union(*self._facts.prefixes.values())

    def stored(self, event: Event) -> StoredMessage | None:
        scope = self._facts.scopes.get(event.scope)
        if scope is None or not 0 < event.seq - scope.floor <= len(scope.messages):
            return None
        return scope.messages[event.seq - scope.floor - 1]

    def breaks(self, rule: str, why: str, received: Received, event: Event) -> None:
        who = received.device or received.member
        self._facts.breaks(rule, f"{who} at {received.at:.3f}: {why}: {event}")

    def check(self, received: Received, event: Event, *, is_doubtful: bool) -> None:
        """What came from the lost part of a database cannot be compared with what is stored."""
        if event.type == "delta":
            self._check_delta(received, event)
        is_message = event.type.startswith("message.")
        if is_doubtful:
            if is_message:
                self._check_text_exists(received, event)
            return
        room = self._rooms.get(event.scope, event.scope)
        if event.type != "scope.removed" and self._facts.rosters.was_out(
            received.member, room, received.asked_at, received.at
        ):
            self.breaks("delivered_after_removal", "asked for while out", received, event)
        if not is_message:
            return
        if (message := self.stored(event)) is None:
            self._check_purged(received, event)
            return
        self._check_message(received, event, message)
        if event.type == "message.created":
            self._check_delivery(received, event, message, room)

    def _check_delta(self, received: Received, event: Event) -> None:
        self._facts.verdict.checked["deltas"] += 1
        piece = self._drafts.get(event.event_id, "")[event.seq : event.seq + event.revision]
        if fingerprint(piece) != event.text:
            self.breaks("answers", f"the answer has {piece!r} there", received, event)

    def _check_text_exists(self, received: Received, event: Event) -> None:
        if event.text not in self._all_texts:
            self.breaks("unsent", "nobody wrote this text", received, event)

    def _check_purged(self, received: Received, event: Event) -> None:
        facts = self._facts
        scope = facts.scopes.get(event.scope)
        if not facts.purges or (scope is not None and event.seq > scope.floor):
            self.breaks("unsent", "no such message is stored", received, event)
            return
        self._check_text_exists(received, event)
        for purge in facts.purges.get(event.scope, ()):
            # A root whose thread lives on stays under the floor, without its text.
            is_under = event.seq <= purge.floor and event.text != DELETED
            is_over = purge.ended < received.asked_at
            if is_under and is_over and not facts.is_doubtful(purge.began, purge.ended):
                self.breaks("purges", "it had been purged", received, event)

    def _check_message(self, received: Received, event: Event, message: StoredMessage) -> None:
        facts = self._facts
        if event.text != message.text and not facts.was_written(message.key, event.text):
            self.breaks("unsent", "no such text was stored there", received, event)
        elif event.revision > message.revision:
            self.breaks("lost", f"the database has {message}", received, event)
        elif event.revision == message.revision:
            is_growing = message.extras is not None and message.extras.state == "streaming"
            if event.extras != message.extras or not (event.text == message.text or is_growing):
                self.breaks("diverged", f"that revision is {message}", received, event)
        else:
            for write in facts.revisions.get(message.key, ()):
                is_newer = write.seq == event.seq and write.revision > event.revision
                if is_newer and write.ended < received.asked_at and facts.is_firm(write):
                    self.breaks("stale", f"{write} had been confirmed", received, event)
        if event.type == "message.found":
            facts.verdict.checked["search results"] += 1
            written = facts.write_of(message.key, event.text)
            if written is None or not written.has_word:
                self.breaks("search", "it lacks the word", received, event)

    def _check_delivery(
        self, received: Received, event: Event, message: StoredMessage, room: str
    ) -> None:
        facts, member = self._facts, received.member
        if (send := facts.sends.get(message.key)) is None:
            return
        verdict = facts.verdict
        verdict.latest_delivery = max(verdict.latest_delivery, received.at - send.began)
        if event.scope == room:
            was_out = facts.rosters.missed(member, room, event.seq)
        else:
            was_out = facts.rosters.was_out(member, room, send.began, send.ended)
            was_out = was_out and facts.is_firm(send) and send.seq == event.seq
        if was_out:
            self.breaks("delivered_after_removal", "sent while out", received, event)
