"""Replies, badges and following."""

from math import inf

from chaos.history import DELETED, StoredScope, Write
from chaos.rules.facts import Facts


def check(facts: Facts) -> None:
    threads = {s.scope: s for s in facts.scopes.values() if s.parent}
    for key, kept in facts.kept.items():
        if (send := facts.sends.get(key)) is not None and (send.root or kept.scope.parent):
            _check_reply(facts, send, kept.scope)
        thread = threads.get(kept.extras.thread)
        if kept.extras.thread and (
            thread is None
            or (thread.parent, thread.root_seq) != (kept.scope.scope, kept.message.seq)
        ):
            facts.breaks("threads", f"the badge of {kept.message} names no thread of its own")
        elif thread and kept.extras.replies != (count := _undeleted(thread)):
            facts.breaks("threads", f"{kept.message} has {count} replies")


def _undeleted(thread: StoredScope) -> int:
    return sum(message.text != DELETED for message in thread.messages)


def _check_reply(facts: Facts, send: Write, scope: StoredScope) -> None:
    facts.verdict.checked["replies"] += 1
    root = facts.kept.get(send.root)
    is_under_root = root is not None and root.extras.thread == scope.scope
    if not scope.parent or not (is_under_root or facts.may_be_purged(send.root)):
        facts.breaks("threads", f"{send} is stored in {scope.scope}")
    is_this_copy = facts.is_firm(send) and facts.kept[send.key].message.seq == send.seq
    has_stayed = facts.rosters.was_in(send.member, send.room, send.began, inf)
    if is_this_copy and has_stayed and scope.members.get(send.member, inf) > send.seq:
        facts.breaks("threads", f"its author does not follow {send}")
