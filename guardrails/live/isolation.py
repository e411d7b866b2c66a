"""A query that is excused from the workspace rule serves no member's request, or has its proof."""

from collections.abc import Iterator

from agentteam.api.admission import Access
from agentteam.api.application import MSGSPEC_ROUTES
from guardrails.live.run import Run
from guardrails.live.stage import endpoint_name
from guardrails.rules import Finding

PROVEN = {"ScopeLock", "ScopeLockMany", "ScopeListVersions", "ScopeList", "MemberListByUser"}
"""tests/guardrails/test_isolation.py shows that these give a request nothing of another's."""
OPERATORS_OWN = {"CreationListByCreator"}
"""Run by a route that users may call too, but only for a request that is the operator's alone."""
CALLERS_OWN = {"ImportedPersonListByEmail"}
"""Its key is the address that the identity provider has verified for the caller."""


def check(run: Run) -> Iterator[Finding]:
    routes = [route for route in MSGSPEC_ROUTES if route.access is not Access.OPERATOR]
    requests = {endpoint_name(route.method, route.path) for route in routes}
    for execution in run.executions:
        statement, caller = execution.statement, execution.caller
        is_excused = "workspace" in dict(statement.source.allowances)
        is_asked = caller in requests or caller.startswith("WebSocket")
        if is_excused and is_asked and statement.name not in PROVEN | OPERATORS_OWN | CALLERS_OWN:
            problem = f"it reads any workspace's rows, and {caller} runs it"
            yield statement.place.breaks("isolation", problem)
