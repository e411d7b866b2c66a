"""What is stored is what was written: messages, their revisions, and rosters."""

from chaos.history import StoredScope, Write
from chaos.rules.facts import Facts


def check(facts: Facts) -> None:
    for stored in facts.scopes.values():
        _check_log(facts, stored)
    for write in facts.all(Write):
        if facts.is_firm(write):
            _check_kept(facts, write)
        elif write.kind == "send" and not write.refusal and write.key not in facts.kept:
            facts.verdict.lost_in_failovers += 1
    _check_rosters(facts)


def _check_log(facts: Facts, stored: StoredScope) -> None:
    scope, first = stored.scope, stored.floor + 1
    if any(message.seq != seq for seq, message in enumerate(stored.messages, first)):
        facts.breaks("order", f"the stored messages of {scope} do not count up from {first}")
    for message in stored.messages:
        send = facts.sends.get(message.key)
        if facts.kept[message.key].message is not message:
            facts.breaks("twice", f"{message.key} is stored again as {message.seq} in {scope}")
        elif send is None or (send.member, send.room) != (message.author, stored.parent or scope):
            facts.breaks("unsent", f"{message} in {scope} was never sent, or was refused")
        elif not facts.was_written(message.key, message.text):
            facts.breaks("unsent", f"nobody wrote the text of {message} in {scope}")
        if facts.rosters.missed(message.author, scope, message.seq):
            facts.breaks("accepted_after_removal", f"{message} is stored in {scope}")


def _check_kept(facts: Facts, write: Write) -> None:
    kept = facts.kept.get(write.key)
    message = kept.message if kept else None
    if message is None or message.seq != write.seq:
        is_kept = facts.may_be_purged(write.key) and (
            bool(facts.sends[write.key].root) or write.seq <= _floor(facts, write.room)
        )
    elif write.kind == "send" or message.revision != write.revision:
        is_kept = message.revision >= write.revision
    else:
        is_kept = message.text == write.text
    if not is_kept:
        facts.breaks("lost", f"{write} was confirmed, and the database has {message}")


def _floor(facts: Facts, room: str) -> float:
    return facts.scopes[room].floor if room in facts.scopes else float("inf")


def _check_rosters(facts: Facts) -> None:
    for (member, room), (*_, last) in facts.rosters.changes.items():
        first_seq = facts.scopes[room].members.get(member) if room in facts.scopes else None
        is_kept = last.joined == (first_seq is not None) and (first_seq or 0) <= last.last_seq + 1
        if not is_kept and not facts.is_doubtful(last.began, last.ended):
            facts.breaks("lost", f"{last} was confirmed, and the stay starts at {first_seq}")
