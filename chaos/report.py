"""A verdict as text."""

from collections import Counter

from chaos.rules.verdict import RULES, Verdict


def _listed(counts: Counter[str]) -> str:
    return ", ".join(f"{name} {count:,}" for name, count in sorted(counts.items())) or "none"


def describe(verdict: Verdict) -> str:
    retries = Counter({str(status or "no answer"): n for status, n in verdict.retries.items()})
    lines = [
        f"Messages stored: {verdict.messages:,}",
        f"Writes: {_listed(verdict.writes)}; removals from a scope: {verdict.removals:,}",
        f"Deliveries: {verdict.deliveries:,} to {verdict.devices:,} devices",
        f"Also checked: {_listed(verdict.checked)}",
        f"Confirmed sends that failovers lost: {verdict.lost_in_failovers:,}",
        f"Faults: {verdict.faults.total()} ({_listed(verdict.faults)})",
        f"Retried after: {_listed(retries)}",
    ]
    for rule, meaning in RULES.items():
        count = verdict.broken[rule]
        lines.append(f"  BROKEN {count:,} times: {meaning}" if count else f"  holds: {meaning}")
        lines += [f"      {example}" for example in verdict.examples.get(rule, ())]
    return "\n".join(lines)
