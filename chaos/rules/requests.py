"""Who may write: a member is refused only for a cause, and nobody else is accepted."""

from chaos.history import Append, Choice, Ending, Request, Write
from chaos.rules.facts import Facts

JUDGED_BY_THE_FEATURE: dict[type, tuple[str, ...]] = {
    Append: ("message_finished", "offset_mismatch"),
    Ending: ("message_finished",),
    Choice: ("already_decided",),
}


def check(facts: Facts) -> None:
    for request in facts.requests():
        if request.refusal:
            facts.verdict.writes["refused"] += 1
            if not _had_cause(facts, request):
                facts.breaks("surprise", f"a member was refused: {request}")
            continue
        kind = request.kind if isinstance(request, Write) else type(request).__name__.lower()
        facts.verdict.writes[kind] += 1
        if facts.rosters.was_out(request.member, request.room, request.began, request.ended):
            facts.breaks("accepted_after_removal", str(request))


def _had_cause(facts: Facts, request: Request) -> bool:
    key = (isinstance(request, Write) and request.kind == "send" and request.root) or request.key
    if request.refusal == "not_found":
        return (
            not facts.rosters.was_in(request.member, request.room, request.began, request.ended)
            or not facts.shaky.isdisjoint((key, request.key))
            or (facts.may_be_purged(key) and _is_gone(facts, key))
        )
    if request.refusal == "message_deleted":
        return any(delete.began < request.ended for delete in facts.deletes(key))
    return request.refusal in JUDGED_BY_THE_FEATURE.get(type(request), ())


def _is_gone(facts: Facts, key: str) -> bool:
    """A repeated send may have stored it anew."""
    return key not in facts.kept or facts.kept[key].message.seq != facts.sends[key].seq
