"""No message or activity waits on a row that a whole workspace shares."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator

from sqlglot import exp

from guardrails.live.recorder import Execution
from guardrails.project import Index, Project, Statement
from guardrails.rules import Finding
from guardrails.static.queries import LOGS
from guardrails.static.schema import scatters

ROLE_CHANGES = "app/agentteam/im/workspaces.py"
SHARED_ROWS = {"workspaces", "workspace_members", "workspace_event_cursors"}
RULE = "workspace-row"


def check(project: Project) -> Iterator[Finding]:
    """Only changes of role or name may call a query that locks or writes `workspaces`."""
    guarded = {
        statement.method: statement
        for statement in project.statements.values()
        if statement.locks and "workspaces" in statement.tables
    }
    for statement in guarded.values():
        if len(statement.tables) > 1:
            yield statement.place.breaks(RULE, "it locks a workspace's row with another table's")
    for module in project.modules:
        for node in ast.walk(module.tree) if module.file != ROLE_CHANGES else ():
            if isinstance(node, ast.Attribute) and node.attr in guarded:
                problem = f"it locks a workspace's row, which only {ROLE_CHANGES} may do"
                yield Finding(module.file, node.lineno, guarded[node.attr].name, RULE, problem)


def check_transactions(project: Project, executions: Iterable[Execution]) -> Iterator[Finding]:
    """What the server really ran in each transaction that stored a message or an activity."""
    transactions: dict[int, list[Execution]] = defaultdict(list)
    for execution in executions:
        transactions[execution.transaction].append(execution)
    for together in transactions.values():
        statements = [execution.statement for execution in together]
        stored = {name for s in statements if s.only_inserts for name in s.tables & LOGS}
        # A thread's first reply also creates a scope, which is rare; a plain send never does.
        is_plain_send = stored == {"scope_messages"}
        for statement in statements if stored else ():
            if statement.locks and (shared := statement.tables & SHARED_ROWS):
                problem = f"{together[0].caller} locks {min(shared)} while it adds to a scope's log"
                yield statement.place.breaks(RULE, problem)
            for index in _keys_written(project, statement) if is_plain_send else ():
                if not scatters(index):
                    problem = f"a send writes {index.place.subject}, which does not scatter"
                    yield statement.place.breaks("hot-key", problem)


def _keys_written(project: Project, statement: Statement) -> Iterator[Index]:
    tree = statement.tree
    target = tree.find(exp.Table)
    if not statement.writes or target is None:
        return
    change = tree if isinstance(tree, exp.Update) else tree.find(exp.OnConflict)
    assigned = {pair.this.name for pair in change.expressions} if change else set()
    given = {name.name for name in tree.this.expressions} if isinstance(tree, exp.Insert) else set()
    for index in project.tables[target.name].indexes:
        # An upsert that leaves out a key's first column is for rows that exist.
        if change is None or index.columns[0] in given or assigned & set(index.columns):
            yield index
