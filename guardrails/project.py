"""A checkout's schema, queries and code, parsed."""

import ast
import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError

from codegen.model import snake_case
from codegen.source import QueryError, Source, read_sources, tokenize
from guardrails.rules import Finding, Place, allowances_above, without_allowed

ROOT = Path(__file__).resolve().parent.parent
EACH = "EACH_OF"
"""Stands, as a function, around a predicate that is repeated for each element of a list."""
_NOT_OURS = {"node_modules", "dist", "build", "__pycache__", "test", "tests"}

# It warns of each statement that it cannot take apart; the rules report those themselves.
logging.getLogger("sqlglot").setLevel(logging.ERROR)


@dataclass
class Index:
    name: str
    columns: tuple[str, ...]
    is_unique: bool
    place: Place
    allowed: dict[str, str]


@dataclass
class Table:
    name: str
    place: Place
    tree: exp.Create
    columns: dict[str, exp.ColumnDef]
    indexes: list[Index] = field(default_factory=list)

    @property
    def tidb_only(self) -> bool:
        return self.place.file.startswith("sql/tidb")

    @property
    def primary_key(self) -> tuple[str, ...]:
        return next((index.columns for index in self.indexes if index.name == "PRIMARY"), ())

    def is_integer(self, column: str) -> bool:
        kind = self.columns[column].kind
        return kind is not None and kind.is_type(*exp.DataType.INTEGER_TYPES)


@dataclass
class Statement:
    source: Source
    place: Place
    tree: exp.Expr

    @property
    def name(self) -> str:
        return self.source.name

    @property
    def method(self) -> str:
        return snake_case(self.name)

    @property
    def bound(self) -> str:
        return self.source.settings.get("bound", "")

    @property
    def tidb_only(self) -> bool:
        return "engine" in self.source.settings

    @property
    def mysql_only(self) -> bool:
        return "search_embeddings" in self.tables  # TiDB keeps them in a VECTOR column.

    @cached_property
    def tables(self) -> set[str]:
        return {table.name for table in self.tree.find_all(exp.Table)} - {""}

    @cached_property
    def writes(self) -> bool:
        return isinstance(self.tree, exp.Insert | exp.Update | exp.Delete)

    @cached_property
    def locks(self) -> bool:
        return self.writes or self.tree.find(exp.Lock) is not None

    @cached_property
    def only_inserts(self) -> bool:
        return isinstance(self.tree, exp.Insert) and not self.tree.find(exp.Select)

    @cached_property
    def has_limit(self) -> bool:
        return self.tree.find(exp.Limit) is not None

    @cached_property
    def is_ordered_page(self) -> bool:
        return self.has_limit and self.tree.find(exp.Order) is not None


@dataclass
class Module:
    file: str
    lines: list[str]
    tree: ast.Module

    def without_allowed(self, rule: str, findings: Iterable[Finding]) -> Iterator[Finding]:
        """An exception covers the statement, function or class that it stands above."""
        left = list(findings)
        for node in ast.walk(self.tree):
            if isinstance(node, ast.stmt) and rule in allowances_above(self.lines, node.lineno):
                inside = [f for f in left if node.lineno <= f.line <= (node.end_lineno or 0)]
                left = [finding for finding in left if finding not in inside]
                yield from without_allowed(Place(self.file, node.lineno, "code"), inside, [rule])
        yield from left


def _as_plain_sql(sql: str) -> str:
    forms = {
        "unnamed": ":unnamed",
        "arg": ":{}",
        "narg": ":{}",
        "slice": ":{}",
        "each": f"{EACH}(",
        "end": ")",
    }
    return "".join(forms.get(token.kind, "{}").format(token.text) for token in tokenize(sql))


def _line_of(node: exp.Expr) -> int:
    lines = (name.meta.get("line") for name in node.find_all(exp.Identifier))
    return min(filter(None, lines), default=1)


def _read_table(create: exp.Create, file: str, lines: list[str]) -> Table:
    name = create.this.find(exp.Table).name
    columns = {column.name: column for column in create.find_all(exp.ColumnDef)}
    table = Table(name, Place(file, _line_of(create), name), create, columns)
    for key in create.find_all(
        exp.PrimaryKey,
        exp.PrimaryKeyColumnConstraint,
        exp.UniqueColumnConstraint,
        exp.IndexColumnConstraint,
    ):
        inline = key.find_ancestor(exp.ColumnDef)
        holder = key.this if isinstance(key.this, exp.Schema) else key
        parts = [inline] if inline else holder.expressions
        names = tuple(found.name for part in parts if (found := part.find(exp.Identifier)))
        is_primary = isinstance(key, exp.PrimaryKey | exp.PrimaryKeyColumnConstraint)
        label = "PRIMARY" if is_primary else holder.name or names[0]
        place = Place(file, _line_of(inline or key), f"{name}.{label}")
        is_unique = not isinstance(key, exp.IndexColumnConstraint)
        allowed = allowances_above(lines, place.line)
        table.indexes.append(Index(label, names, is_unique, place, allowed))
    return table


class Project:
    def __init__(self, root: Path = ROOT) -> None:
        self.root = root
        self.unreadable: list[Finding] = []
        self.definitions: list[tuple[Place, exp.Expr]] = []
        """Every statement of sql/ and schema/."""
        self.tables: dict[str, Table] = {}
        self.statements: dict[str, Statement] = {}
        for path in (*self.files("sql", ".sql"), *self.files("schema", ".sql")):
            self._read_definitions(self.relative(path), path.read_text("utf-8"))
        for source in read_sources(root / "queries"):
            self._read_query(source)

    def relative(self, path: Path | str) -> str:
        return Path(path).relative_to(self.root).as_posix()

    def files(self, folder: str, *suffixes: str) -> Iterator[Path]:
        """The source files under a folder, leaving out tests and whatever is installed there."""
        top = self.root / folder
        for path in sorted(top.iterdir()) if top.is_dir() else ():
            if path.is_file() and path.suffix in suffixes:
                yield path
            elif path.is_dir() and path.name not in _NOT_OURS and not path.name.startswith("."):
                yield from self.files(self.relative(path), *suffixes)

    @cached_property
    def modules(self) -> list[Module]:
        """The server's Python."""
        texts = {self.relative(path): path.read_text("utf-8") for path in self.files("app", ".py")}
        return [Module(file, text.split("\n"), ast.parse(text)) for file, text in texts.items()]

    def _read_definitions(self, file: str, text: str) -> None:
        try:
            trees = sqlglot.parse(text, read="mysql")
        except SqlglotError as error:
            problem = str(error).partition("\n")[0]
            self.unreadable.append(Finding(file, 1, "schema", "syntax", problem))
            return
        for tree in trees:
            if tree is None or isinstance(tree, exp.Semicolon):
                continue
            named = tree.find(exp.Table)
            place = Place(file, _line_of(tree), named.name if named else "schema")
            self.definitions.append((place, tree))
            if file.startswith("sql/") and isinstance(tree, exp.Create) and tree.kind == "TABLE":
                table = _read_table(tree, file, text.split("\n"))
                self.tables[table.name] = table

    def _read_query(self, source: Source) -> None:
        file = self.relative(source.file)
        try:
            source.parse()
            tree = sqlglot.parse_one(_as_plain_sql(source.sql), read="mysql")
        except (QueryError, SqlglotError) as error:
            problem = str(error).partition("\n")[0]
            self.unreadable.append(Finding(file, source.line, source.name, "syntax", problem))
        else:
            place = Place(file, source.line, source.name)
            self.statements[source.name] = Statement(source, place, tree)
