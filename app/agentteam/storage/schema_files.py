"""The numbered files of `schema/`: their statements, checksums and who may run beside them."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from importlib.resources.abc import Traversable

SCHEMA = files("agentteam.storage") / "schema"
CHECKSUMS = "SHA256SUMS"
TIDB_VERSIONS_FROM = 10_000

RUNS_BESIDE = re.compile(r"^-- runs-beside: *(\d{4}) *$", re.MULTILINE)
_PIECE = re.compile(
    r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|`[^`]*`|/\*.*?\*/"""
    r"|(?P<comment>(?:--(?=\s|$)|#)[^\n]*)|\w+|.",
    re.DOTALL,
)


@dataclass(frozen=True)
class Migration:
    version: int
    name: str
    script: str

    @property
    def file(self) -> str:
        return f"{self.name}.sql"

    @property
    def tidb_only(self) -> bool:
        return self.version >= TIDB_VERSIONS_FROM

    @cached_property
    def checksum(self) -> str:
        return hashlib.sha256(self.script.encode()).hexdigest()

    @property
    def runs_beside(self) -> int:
        """The migration that a server must know to run beside this one: itself, unless it says."""
        declared = RUNS_BESIDE.search(self.script)
        return int(declared[1]) if declared else self.version


def split_statements(script: str) -> Iterator[str]:
    statement = ""
    for piece in _PIECE.finditer(script + "\n;"):
        if piece[0] == ";":
            if statement.strip():
                yield statement.strip()
            statement = ""
        elif not piece["comment"]:
            statement += piece[0]


def read_migrations(schema: Traversable) -> dict[int, Migration]:
    """By version, in order. Line ends are read as `\\n`, so a Windows checkout changes no sum."""
    found: dict[int, Migration] = {}
    for folder, prefix, first in ((schema, "", 0), (schema / "tidb", "tidb/", TIDB_VERSIONS_FROM)):
        if not folder.is_dir():
            continue
        for file in folder.iterdir():
            if not file.name.endswith(".sql"):
                continue
            match = re.fullmatch(r"(\d{4})_\w+\.sql", file.name)
            if not match or (version := first + int(match[1])) in found:
                raise ValueError(
                    f"schema/{prefix}{file.name} needs a name NNNN_words.sql of its own"
                )
            name = prefix + file.name.removesuffix(".sql")
            found[version] = Migration(version, name, file.read_text("utf-8"))
    return dict(sorted(found.items()))


def read_checksums(schema: Traversable) -> dict[str, str]:
    """By file, what it was when it was added."""
    listing = schema / CHECKSUMS
    words = listing.read_text("utf-8").split() if listing.is_file() else []
    return dict(zip(words[1::2], words[::2], strict=False))


@cache
def shipped_migrations() -> dict[int, Migration]:
    return read_migrations(SCHEMA)


def schema_version() -> int:
    """The newest migration that this server knows, TiDB's own aside."""
    return max(m.version for m in shipped_migrations().values() if not m.tidb_only)
