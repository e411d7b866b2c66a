"""Judges a history. It shares no code with the server, and none but the records with the driver."""

from collections.abc import Iterable

from chaos.history import Received, Record
from chaos.rules import (
    answers,
    approvals,
    files,
    mentions,
    purges,
    reactions,
    reading,
    requests,
    search,
    threads,
    wakes,
    writes,
)
from chaos.rules.devices import Devices
from chaos.rules.facts import Facts
from chaos.rules.verdict import Verdict

FEATURES = (threads, reactions, reading, mentions, answers, approvals, wakes, files, search, purges)


def check(history: Iterable[Record]) -> Verdict:
    """Reads the history twice: what was asked and stored is kept, and what was received is not."""
    facts = Facts(history)
    if not facts.scopes or not facts.verdict.devices:
        facts.breaks("surprise", "the history is incomplete: the run did not reach its end")
        return facts.verdict
    for rules in (requests, writes, *FEATURES):
        rules.check(facts)
    devices = Devices(facts)
    for record in history:
        if isinstance(record, Received):
            devices.take(record)
    devices.check_end()
    return facts.verdict
