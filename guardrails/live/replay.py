"""Replaying schema/ gives exactly the tables of sql/."""

import difflib
import re
from collections.abc import Iterator
from contextlib import closing

from agentteam.storage import DatabaseAddress, migrate
from agentteam.storage.schema_files import split_statements
from guardrails.project import Project
from guardrails.rules import Finding, Place
from testkit.databases import runs_tidb, throwaway_database


def check(project: Project, server_url: str) -> Iterator[Finding]:
    is_tidb = runs_tidb(server_url)
    with throwaway_database(server_url) as url:
        migrate(DatabaseAddress.parse(url), project.root / "schema")
        replayed = _tables(url)
    with throwaway_database(server_url) as url:
        with closing(DatabaseAddress.parse(url).connect()) as connection:
            for path in project.files("sql", ".sql"):
                if is_tidb or not path.name.startswith("tidb"):
                    for statement in split_statements(path.read_text("utf-8")):
                        connection.query(statement)
        declared = _tables(url)
    for name in sorted(replayed.keys() | declared.keys()):
        difference = [
            f"only {'schema/' if line[0] == '+' else 'sql/'} has {line[2:]}"
            for line in difflib.ndiff(declared.get(name, []), replayed.get(name, []))
            if line[0] in "+-"
        ]
        if difference:
            table = project.tables.get(name)
            place = table.place if table else Place("sql/bootstrap.sql", 1, name)
            yield place.breaks("replay", "; ".join(difference[:4]))


def _tables(url: str) -> dict[str, list[str]]:
    """Each table as the engine prints it. The order of columns matters; that of keys does not."""
    tables = {}
    with closing(DatabaseAddress.parse(url).connect()) as connection:
        cursor = connection.cursor()
        cursor.execute("SHOW TABLES")
        for (name,) in cursor.fetchall():
            cursor.execute(f"SHOW CREATE TABLE `{name}`")
            # Without a file for each table, MySQL names the tablespace of one that was altered.
            printed = re.sub(r"/\*!\d+ TABLESPACE .*?\*/ ", "", cursor.fetchall()[0][1])
            lines = [line.strip(" ,") for line in printed.split("\n")]
            keys = sorted(line for line in lines if line.startswith(("KEY", "UNIQUE KEY")))
            tables[name] = [line for line in lines if line not in keys] + keys
    return tables
