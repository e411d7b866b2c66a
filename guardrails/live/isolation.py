"""A query that is excused from the workspace rule serves no member's request, or has its proof."""

from collections.abc import Iterator

from agentteam.api.admission import Access
from agentteam.api.application import MSGSPEC_ROUTES, ROUTES
from guardrails.live.run import Run
from guardrails.live.stage import endpoint_name
from guardrails.rules import Finding

PROVEN = {"ScopeLock", "ScopeLockMany", "ScopeListVersions", "ScopeList", "MemberListByUser"}
"""tests/guardrails/test_isolation.py shows that these give a request nothing of another's."""
OPERATORS_OWN = {"CreationListByCreator"}
"""Run by a route that users may call too, but only for a request that is the operator's alone."""
CALLERS_OWN = {"ImportedPersonListByEmail", "MemberGetWorkspace"}
"""Their keys are the address that the identity provider has verified for the caller, and the id in
the caller's token."""
CLEARED = PROVEN | OPERATORS_OWN | CALLERS_OWN


def check(run: Run) -> Iterator[Finding]:
    requests = {
        endpoint_name(method, getattr(route, "path", ""))
        for route in ROUTES
        for method in getattr(route, "methods", None) or ["WebSocket"]
    } - {endpoint_name(r.method, r.path) for r in MSGSPEC_ROUTES if r.access is Access.OPERATOR}
    for execution in run.executions:
        statement, caller = execution.statement, execution.caller
        is_excused = "workspace" in dict(statement.source.allowances)
        if is_excused and caller in requests and statement.name not in CLEARED:
            problem = f"it reads any workspace's rows, and {caller} runs it"
            yield statement.place.breaks("isolation", problem)
