"""What purges must have taken. `Facts.may_be_purged` says what they may, and `writes` that they
took nothing else."""

from chaos.history import EVERYTHING, StoredRemains
from chaos.rules.facts import Facts


def check(facts: Facts) -> None:
    facts.verdict.checked["purges"] += sum(map(len, facts.purges.values()))
    for scope, stored in facts.scopes.items():
        purges = facts.purges.get(stored.parent or scope)
        if not purges:
            if stored.floor:
                facts.breaks("purges", f"nothing called for the floor of {scope}")
            continue
        for purge in () if stored.parent else purges:
            if stored.floor < purge.floor and not facts.is_doubtful(purge.began, purge.ended):
                facts.breaks("purges", f"the floor fell to {stored.floor} after {purge}")
        for message in stored.messages:
            send = facts.sends.get(message.key)
            is_this_copy = send is not None and facts.is_firm(send) and send.seq == message.seq
            if send and is_this_copy and send.ended < purges[-1].earliest_cutoff:
                facts.breaks("purges", f"{message} outlived {purges[-1]}")
    for remains in facts.all(StoredRemains):
        facts.verdict.checked["erasures"] += 1
        if remains.rows and any(p.cutoff == EVERYTHING for p in facts.purges.get(remains.room, ())):
            facts.breaks("purges", f"it was erased: {remains}")
