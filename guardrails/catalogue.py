"""Writes docs/queries.md and docs/schema.md from the SQL and the recorded measurements.

`python -m guardrails.catalogue` needs no database; `python -m guardrails --record` measures anew.
"""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import TYPE_CHECKING, Any

from codegen.source import tokenize
from guardrails.project import Project, Statement, Table
from guardrails.rules import Finding
from guardrails.static.access import accesses
from guardrails.static.schema import index_users, scatters

if TYPE_CHECKING:
    from guardrails.live.run import Run

MEASURED = "guardrails/measured.json"
ENGINES = ("MySQL", "TiDB, no statistics", "TiDB, analysed")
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
- **Called by** lists the callers seen in the run; `{MEASURED}` has them all."""
STEPS_OPENING = """## The cost of each request

Statements / rows examined / rows written. An arrow leads from the base workspace to the one of ten
times its size; a single figure holds for both."""
SCHEMA_OPENING = """# Schema

[sql/bootstrap.sql](../sql/bootstrap.sql) gives the reason for each table and column. A line below
is an id in one of a table's keys; there are no foreign keys."""
KEYS_OPENING = """## Keys and regions

TiDB stores each key in order and splits it into regions, so its first column decides where writes
land. Ids are random or hashed: a key that begins with one spreads a workspace over all regions,
though one scope's or member's rows stay together. The `hot-key` guardrail refuses any other key
without a stated reason, and fails if a send writes one."""

Measured = dict[str, dict[str, Any]]
"""By engine: its version, each query's costliest call, and each step's cost."""


def _digest(statement: Statement) -> str:
    text = "".join(token.text for token in tokenize(statement.source.sql))
    return hashlib.sha256(text.encode()).hexdigest()[:8]


def _read_measured(project: Project) -> Measured:
    path = project.root / MEASURED
    measured: Measured = json.loads(path.read_text("utf-8")) if path.exists() else {}
    return measured


def record(project: Project, runs: "Iterable[Run]") -> None:
    """Replace the measurements of these runs' engines, and keep the others'."""
    from guardrails.live.amplification import cost_of, steps_of  # It imports the whole server.

    measured = _read_measured(project)
    for run in runs:
        queries: dict[str, dict[str, Any]] = {}
        callers = defaultdict(set)
        for call in sorted(run.executions, key=lambda call: (call.count.rows, call.bound)):
            name = call.statement.name
            callers[name].add(call.caller)
            queries[name] = {
                "sql": _digest(call.statement),
                "rows": call.count.rows,
                "bound": call.bound,
                "callers": sorted(callers[name]),
            }
        measured[run.engine.name] = {
            "version": run.engine.version,
            "queries": dict(sorted(queries.items())),
            "steps": {
                name: {
                    "costs": [cost_of(base), cost_of(tenfold)],
                    "grows": run.growth_reasons.get(name, ""),
                }
                for name, (base, tenfold) in steps_of(run).items()
            },
        }
    (project.root / MEASURED).write_text(_as_json(measured, 3) + "\n", "utf-8")


def _as_json(value: object, depth: int) -> str:
    """One line for each query, so that a change reads well in a diff."""
    if not depth or not isinstance(value, dict):
        return json.dumps(value)
    entries = (f"{json.dumps(key)}: {_as_json(item, depth - 1)}" for key, item in value.items())
    return "{\n" + ",\n".join(entries) + "\n}"


def _table(header: list[str], rows: Iterable[list[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(
        "| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |" for line in lines
    )


def _query_row(project: Project, statement: Statement, measured: Measured) -> list[str]:
    counts, callers = [], set[str]()
    for engine in ENGINES:
        call = measured.get(engine, {}).get("queries", {}).get(statement.name)
        callers.update(call["callers"] if call else ())
        if statement.tidb_only if engine == "MySQL" else statement.mysql_only:
            counts.append("not used")
        elif call is None or call["sql"] != _digest(statement):
            counts.append("not measured")
        else:
            counts.append(f"{call['rows']:,} / {call['bound']:,}")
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


def _step_rows(measured: Measured) -> Iterator[list[str]]:
    steps = [measured.get(engine, {}).get("steps", {}) for engine in ENGINES]
    for name, first in {name: step for found in steps for name, step in found.items()}.items():
        cells = []
        for found in steps:
            costs = found.get(name, {}).get("costs", ())
            pairs = (f"{a:,}" if a == b else f"{a:,} → {b:,}" for a, b in zip(*costs, strict=True))
            cells.append(" / ".join(pairs) or "not measured")
        yield [name, *cells, first["grows"]]


def queries_page(project: Project) -> str:
    measured = _read_measured(project)
    versions = dict.fromkeys(f"`{found['version']}`" for _, found in sorted(measured.items()))
    parts = [NOTICE, QUERIES_OPENING, f"Measured on {' and '.join(versions)}."]
    header = ["Query", "Purpose", "Index", "Bound", *ENGINES, "Called by"]
    for file, statements in groupby(project.statements.values(), lambda s: s.place.file):
        rows = (_query_row(project, statement, measured) for statement in statements)
        parts += [f"## {file}", _table(header, rows)]
    parts += [STEPS_OPENING, _table(["Step", *ENGINES, "Grows because"], _step_rows(measured))]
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
            else f"**no**: {index.allowed.get('hot-key', 'holds no rows of a workspace')}",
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
        _table(["Key", "Columns", "Scatters", "Read by"], keys),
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
