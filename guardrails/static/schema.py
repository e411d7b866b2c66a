"""The rules for tables and their keys."""

from collections.abc import Iterator

from sqlglot import exp

from codegen.config import Config
from guardrails.project import Index, Project, Table
from guardrails.rules import Finding, without_allowed
from guardrails.static import column_types
from guardrails.static.access import accesses
from guardrails.static.portability import unportable_definition
from guardrails.tables import is_tidb_file


def check(project: Project) -> Iterator[Finding]:
    for place, tree in project.definitions:
        tidb_only = is_tidb_file(place.file)
        for problem in unportable_definition(tree, project.config, tidb_only=tidb_only):
            yield place.breaks("portability", problem)
        if tree.find(exp.AutoIncrementColumnConstraint, exp.AutoIncrementProperty):
            yield place.breaks("auto-increment", "TiDB hands out these ids in no order")
    yield from column_types.check(project)
    users = index_users(project)
    for table in project.tables.values():
        for index in table.indexes:
            found = _index_findings(
                project.config, table, index, is_used=index.place.subject in users
            )
            allowed = index.allowed.keys() - {"global-sequence"}  # That has a check of its own.
            yield from without_allowed(index.place, found, allowed)


def index_users(project: Project) -> dict[str, list[str]]:
    """The queries that read through each `table.index`."""
    users: dict[str, list[str]] = {}
    for statement in project.statements.values():
        for access in accesses(statement.tree, project.tables):
            if access.index:
                users.setdefault(access.index.place.subject, []).append(statement.name)
    return users


def scatters(index: Index) -> bool:
    """Whether the key begins with a random id, of which one workspace has many."""
    first = index.columns[0]
    return first == "id" or (first.endswith("_id") and first != "workspace_id")


def _index_findings(
    config: Config, table: Table, index: Index, *, is_used: bool
) -> Iterator[Finding]:
    first = index.columns[0]
    is_hot = (not scatters(index) or table.is_integer(first)) and not table.is_auto_random(first)
    if is_hot and config.house_rules and not config.is_global(table.name):
        yield index.place.breaks("hot-key", f"leading with {first} gathers writes in one region")
    if not index.is_unique and not is_used:
        yield index.place.breaks("unused-index", "no query reads through it")
    for other in table.indexes:
        if other is index or index.name == "PRIMARY":
            continue
        is_prefix = other.columns[: len(index.columns)] == index.columns
        enforces_more = index.is_unique and not (other.is_unique and other.columns == index.columns)
        extends_primary = other.name == "PRIMARY" and (
            index.columns[: len(other.columns)] == other.columns
        )
        if (is_prefix and not enforces_more) or extends_primary:
            yield index.place.breaks(
                "redundant-index", f"{other.name} begins with the same columns"
            )
