"""The rules for the server's Python: no SQL of its own, and imports that keep to the layers."""

import ast
import re
from collections.abc import Iterator

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError

from guardrails.project import Module, Project
from guardrails.rules import Finding

STORAGE = "app/agentteam/storage/"
STORAGE_ONLY = ("agentteam_sql", "pymysql", "aiomysql")
PROTOCOL = "app/agentteam/im/stream/protocol.py"
INPUT_OUTPUT = (
    *("asyncio", "anyio", "socket", "uvloop", "websockets"),
    *("fastapi", "starlette", "uvicorn", "agentteam.storage"),
)
_VERBS = "SELECT|INSERT|UPDATE|DELETE|REPLACE|CREATE|ALTER|DROP|TRUNCATE|SHOW|SET|WITH|CALL"
_OPENS_LIKE_SQL = re.compile(rf"\s*({_VERBS})\s+[^\s/]", re.IGNORECASE)


def check(project: Project) -> Iterator[Finding]:
    for module in project.modules:
        yield from module.without_allowed("inline-sql", _inline_sql(module))
        for line, name in _imports(module):
            if _is_within(name, STORAGE_ONLY) and not module.file.startswith(STORAGE):
                yield Finding(
                    module.file, line, name, "layering", "only app/agentteam/storage imports it"
                )
    yield from _protocol_imports({module.file: module for module in project.modules})


def _is_within(name: str, packages: tuple[str, ...]) -> bool:
    return any(f"{name}.".startswith(f"{package}.") for package in packages)


def _imports(module: Module) -> Iterator[tuple[int, str]]:
    for node in ast.walk(module.tree):
        if isinstance(node, ast.Import):
            yield from ((node.lineno, alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = module.file.split("/")[1 : -node.level] if node.level else []
            package = ".".join(filter(None, [*base, node.module]))
            yield from ((node.lineno, f"{package}.{alias.name}") for alias in node.names)


def _protocol_imports(modules: dict[str, Module]) -> Iterator[Finding]:
    """Follows imports, since I/O behind another module is I/O all the same."""
    waiting, seen = [PROTOCOL], {PROTOCOL}
    while waiting:
        if (module := modules.get(waiting.pop())) is None:
            continue
        for line, name in _imports(module):
            if _is_within(name, INPUT_OUTPUT):
                yield Finding(module.file, line, name, "layering", f"{PROTOCOL} would depend on it")
                continue
            paths = [dotted.replace(".", "/") for dotted in (name, name.rpartition(".")[0])]
            files = {f"app/{path}{ending}" for path in paths for ending in (".py", "/__init__.py")}
            waiting += files - seen
            seen |= files


def _texts(node: ast.AST) -> Iterator[tuple[int, str]]:
    """Every string but docstrings, with a name standing in for each hole of an f-string."""
    if isinstance(node, ast.JoinedStr):
        parts = (str(part.value) if isinstance(part, ast.Constant) else "x" for part in node.values)
        yield node.lineno, "".join(parts)
    elif isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.lineno, node.value
    elif not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
        for child in ast.iter_child_nodes(node):
            yield from _texts(child)


def _is_sql(text: str) -> bool:
    opening = _OPENS_LIKE_SQL.match(text)
    if opening is None or opening[1].isupper():  # In capitals, a fragment counts too.
        return opening is not None
    try:
        tree = sqlglot.parse_one(text.replace("%s", "?"), read="mysql")
    except SqlglotError:
        return False
    return tree.find(exp.From, exp.Where, exp.Values) is not None


def _inline_sql(module: Module) -> Iterator[Finding]:
    for line, text in _texts(module.tree):
        if _is_sql(text):
            subject = " ".join(text.split())[:40]
            yield Finding(module.file, line, subject, "inline-sql", "this is SQL in Python")
