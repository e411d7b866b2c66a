"""Writes docs/queries.md and docs/schema.md from the SQL and the recorded measurements.

`python -m guardrails.catalogue` needs no database; `python -m guardrails --record` measures anew.
"""

from collections.abc import Iterator
from itertools import groupby

from guardrails import evidence, markdown
from guardrails.evidence import ENGINES, Evidence, StepFigures
from guardrails.project import Project, Statement, Table
from guardrails.rules import Finding
from guardrails.static.access import accesses
from guardrails.static.schema import index_users, scatters

NOTICE = "<!-- Written by `make generate`. Do not edit. -->"
MOST_CALLERS = 8
REFERENCES = {
    "workspace_id": "workspaces",
    "user_id": "users",
    "member_id": "workspace_members",
    "scope_id": "scopes",
    "home_id": "scopes",
    "machine_id": "machines",
}

QUERIES_OPENING = f"""# Query catalogue

Every statement that the server runs. [Guardrails](guardrails.md) explains how they are checked and
measured. `W` stands for `/api/v1/workspaces/{{workspaceId}}`.

- **Index** is the key that the statement's conditions select, and how it is read: by whole `key`,
  as a closed `range`, or as a `page` that ends at a LIMIT.
- **Each engine's column** gives the costliest call as rows examined / its bound. MySQL also counts
  the read that ends each range. TiDB scans a page in batches, and counts no rows for an insert.
- **Called by** lists the callers seen in the run; `{evidence.FILE}` has them all, and the plans."""
STEPS_OPENING = """## The cost of each request

Statements / round trips / rows examined / rows written. The first two are the step's budget.
An arrow leads from the base workspace to the one of ten times its size; a single figure holds for
both."""
SCHEMA_OPENING = """# Schema

[sql/bootstrap.sql](../sql/bootstrap.sql) gives the reason for each table and column. A line below
is an id in one of a table's keys; there are no foreign keys."""
KEYS_OPENING = """## Keys and regions

TiDB stores each key in order and splits it into regions, so its first column decides where writes
land. Ids are random or hashed: a key that begins with one spreads a workspace over all regions,
though one scope's or member's rows stay together. The `hot-key` guardrail refuses any other key
without a stated reason, and fails if a send writes one."""


def _query_row(project: Project, statement: Statement, recorded: Evidence) -> list[str]:
    counts, callers = [], set[str]()
    for engine in ENGINES:
        counts.append(rows_cell(recorded, engine, statement))
        if recorded.has_query(engine, statement):
            callers.update(recorded.on[engine].queries[statement.name].callers)
    named = [f"`{caller}`" for caller in sorted(callers, key=lambda c: (c[0].islower(), c))]
    if len(named) > MOST_CALLERS:
        named[MOST_CALLERS - 1 :] = [f"and {len(named) - MOST_CALLERS + 1} more"]
    keys = [
        f"`{access.index.place.subject}`, {access.shape or 'scan'}"
        for access in accesses(statement.tree, project.tables)
        if access.index
    ] or [f"`{name}`, insert" for name in sorted(statement.tables & project.tables.keys())]
    purpose = [
        statement.source.purpose,
        *(f"Exempt from `{rule}`: {reason}." for rule, reason in statement.source.allowances),
    ]
    return [
        f"[{statement.name}](../{statement.place.file})",
        " ".join(filter(None, purpose)),
        "<br>".join(keys),
        f"`{statement.bound}`",
        *counts,
        "<br>".join(named),
    ]


def rows_cell(recorded: Evidence, engine: str, statement: Statement) -> str:
    if not evidence.runs_on(statement, engine):
        return "not used"
    if (found := recorded.on[engine].queries.get(statement.name)) is None:
        return "**never run**"
    figures = f"{found.rows:,} / {found.bound:,}"
    return figures if recorded.has_query(engine, statement) else f"**stale**: {figures}"


def _cost_cell(step: StepFigures) -> str:
    costs = [(c.statements, c.round_trips, c.examined, c.written) for c in step.costs]
    pairs = zip(costs[0], costs[-1], strict=True)
    return " / ".join(f"{a:,}" if a == b else f"{a:,} → {b:,}" for a, b in pairs)


def _step_rows(recorded: Evidence) -> Iterator[list[str]]:
    for name in recorded.step_names():
        cells, reasons = [], ""
        for engine in ENGINES:
            if (step := recorded.on[engine].steps.get(name)) is None:
                cells.append("**never run**")
                continue
            mark = "" if recorded.has_step(engine, name) else "**stale**: "
            cells.append(mark + _cost_cell(step))
            reasons = reasons or "; ".join(filter(None, (step.grows, step.repeats)))
        yield [name, *cells, reasons]


def queries_page(project: Project) -> str:
    recorded = Evidence(project)
    versions = dict.fromkeys(f"`{on.version}`" for on in recorded.on.values() if on.version)
    gap = recorded.tidb_gap() or "TiDB's figures are current."
    parts = [NOTICE, QUERIES_OPENING, f"Measured on {' and '.join(versions)}. {gap}"]
    header = ["Query", "Purpose", "Index", "Bound", *ENGINES, "Called by"]
    for file, statements in groupby(project.statements.values(), lambda s: s.place.file):
        rows = (_query_row(project, statement, recorded) for statement in statements)
        parts += [f"## {file}", markdown.table(header, rows)]
    header = ["Step", *ENGINES, "Grows or repeats because"]
    parts += [STEPS_OPENING, markdown.table(header, _step_rows(recorded))]
    return "\n\n".join(parts) + "\n"


def _entity(table: Table) -> Iterator[str]:
    yield f"  {table.name} {{"
    for name, column in table.columns.items():
        kind = column.kind.sql("mysql").partition("(")[0].lower() if column.kind else "unknown"
        yield f"    {kind} {name}{' PK' if name in table.primary_key else ''}"
    yield "  }"


def _links(project: Project, table: Table) -> Iterator[str]:
    keyed = {column for index in table.indexes for column in index.columns}
    for column in table.columns:
        if column in keyed and (parent := REFERENCES.get(column)) in project.tables:
            line = "||--o|" if table.primary_key == (column,) else "||--o{"
            yield f"  {parent} {line} {table.name} : {column}"


def schema_page(project: Project) -> str:
    tables, users = project.tables.values(), index_users(project)
    diagram = [line for table in tables for line in (*_links(project, table), *_entity(table))]
    keys = (
        [
            f"`{index.place.subject}`",
            ", ".join(index.columns) + (" (unique)" if index.is_unique else ""),
            f"by {index.columns[0]}"
            if scatters(index)
            else f"**no**: {index.allowed.get('hot-key', 'server-wide; no send writes it')}",
            ", ".join(dict.fromkeys(users.get(index.place.subject, ()))),
        ]
        for table in tables
        for index in table.indexes
    )
    parts = [
        NOTICE,
        SCHEMA_OPENING,
        "\n".join(["```mermaid", "erDiagram", *diagram, "```"]),
        KEYS_OPENING,
        markdown.table(["Key", "Columns", "Scatters", "Read by"], keys),
    ]
    return "\n\n".join(parts) + "\n"


def pages(project: Project) -> dict[str, str]:
    return {"docs/queries.md": queries_page(project), "docs/schema.md": schema_page(project)}


def write(project: Project) -> None:
    for file, text in pages(project).items():
        (project.root / file).write_text(text, "utf-8")


def check(project: Project) -> Iterator[Finding]:
    for file, text in pages(project).items():
        path = project.root / file
        if not path.exists() or path.read_text("utf-8") != text:
            yield Finding(file, 1, "catalogue", "stale-docs", "it no longer matches the SQL")


if __name__ == "__main__":
    write(Project())
