"""Nothing numbers a whole workspace: not a column, not a key, not a name in the code."""

import ast
import re
from collections.abc import Iterator

from sqlglot import exp

from guardrails.project import Module, Project, Table
from guardrails.rules import Finding, without_allowed

_GLOBAL = re.compile(r"(global|latest_?message|workspace(_?message)?)_?seq", re.IGNORECASE)
_COUNTER = re.compile(r"(^|_)(seq|sequence|pos|position|counter|offset|serial|next|latest)(_|$)")
RULE = "global-sequence"


def check(project: Project) -> Iterator[Finding]:
    trees = [*project.definitions, *((s.place, s.tree) for s in project.statements.values())]
    for place, tree in trees:
        for name in sorted({node.name for node in tree.find_all(exp.Identifier)}):
            if _GLOBAL.search(name):
                yield place.breaks(RULE, f"it names {name}")
    for table in project.tables.values():
        yield from _orders_a_workspace(table)
    for module in project.modules:
        yield from module.without_allowed(RULE, _named_in(module))


def _named_in(module: Module) -> Iterator[Finding]:
    for node in ast.walk(module.tree):
        for _, value in ast.iter_fields(node):
            if isinstance(value, str) and (found := _GLOBAL.search(value)):
                line = getattr(node, "lineno", 1)
                yield Finding(module.file, line, found[0], RULE, "the code names it")


def _orders_a_workspace(table: Table) -> Iterator[Finding]:
    for index in table.indexes:
        first, *rest = index.columns
        is_ordered = first == "workspace_id" and rest and table.is_integer(rest[0])
        found = (
            [index.place.breaks(RULE, f"it orders a whole workspace by {rest[0]}")]
            if is_ordered
            else []
        )
        yield from without_allowed(index.place, found, index.allowed.keys() & {RULE})
    # At most a few rows for each workspace, or for the whole database.
    is_shared = table.name == "workspaces" or not any(
        column == "id" or (column.endswith("_id") and column != "workspace_id")
        for column in table.primary_key
    )
    for column in table.columns if is_shared else ():
        if table.is_integer(column) and _COUNTER.search(column):
            yield table.place.breaks(RULE, f"{column} is a counter shared by a whole workspace")
