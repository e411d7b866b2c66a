"""Streamed answers: their pieces and their ends. `sightings` checks the deltas."""

from chaos.history import Append, Draft, Ending
from chaos.rules.facts import Facts, Kept, by_key, may_have_happened


def check(facts: Facts) -> None:
    appends, endings = by_key(facts.all(Append)), by_key(facts.all(Ending))
    for draft in facts.all(Draft):
        facts.verdict.checked["answers"] += 1
        ends = [end for end in endings[draft.key] if may_have_happened(end)]
        for request in (*appends[draft.key], *endings[draft.key]):
            has_ended = any(end is not request and end.began < request.ended for end in ends)
            if (request.refusal == "message_finished" and not has_ended) or (
                request.refusal == "offset_mismatch" and draft.key not in facts.shaky
            ):
                facts.breaks("answers", f"it was refused without a cause: {request}")
        if kept := facts.kept.get(draft.key):
            _check_text(facts, draft, kept, [a for a in appends[draft.key] if facts.is_firm(a)])
            _check_state(facts, kept, ends)


def _check_text(facts: Facts, draft: Draft, kept: Kept, appends: list[Append]) -> None:
    lengths = dict(zip(facts.prefixes[draft.key], draft.lengths, strict=True))
    if (length := lengths.get(kept.message.text)) is None:
        facts.breaks("answers", f"{kept.message} is not the first pieces of {draft}")
    for append in appends:
        if append.answered_length != append.length or (length or 0) < append.length:
            facts.breaks("answers", f"{append} was confirmed, and {length} characters are stored")


def _check_state(facts: Facts, kept: Kept, ends: list[Ending]) -> None:
    confirmed = {end.state for end in ends if facts.is_firm(end)}
    possible = confirmed or {"streaming", *(end.state for end in ends)}
    if len(confirmed) > 1 or kept.extras.state not in possible:
        facts.breaks("answers", f"{kept.message} was ended by {ends}")
