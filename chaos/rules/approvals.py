"""Of the people who race to choose an action, one wins for good."""

from chaos.history import Choice
from chaos.rules.facts import Facts, by_key, may_have_happened


def check(facts: Facts) -> None:
    choices = by_key(facts.all(Choice))
    for key, kept in facts.kept.items():
        decision = kept.extras.decision
        if decision is None and key not in choices:
            continue
        facts.verdict.checked["approvals"] += 1
        made = {(c.member, c.action) for c in choices[key] if may_have_happened(c)}
        if decision is not None and decision not in made:
            facts.breaks("approvals", f"nobody chose this: {kept.message}")
        for choice in choices[key]:
            if facts.is_doubtful(choice.asked_at, choice.ended):
                continue
            has_won = decision == (choice.member, choice.action)
            if (not choice.refusal and not has_won) or (
                choice.refusal == "already_decided" and (has_won or decision is None)
            ):
                facts.breaks("approvals", f"the decision is {decision}: {choice}")
