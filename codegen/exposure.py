"""Whether a statement holds users' text, and whether it can fail in normal operation.

Storage keeps the two out of one packet. When in doubt, the answer to both is yes.
"""

import re
from collections.abc import Iterator

from codegen.pytypes import Type
from codegen.source import QueryError, Source, tokenize
from codegen.statement import Repeat, Template

CHANGES_ROWS = ("INSERT", "REPLACE", "UPDATE", "DELETE")  # UPDATE is in FOR UPDATE too.
_OUR_ID = re.compile(r"(?!client_)(\w+_)?ids?")


def exposure_of(source: Source, template: Template) -> tuple[bool, bool]:
    """`has_text` and `may_conflict`."""
    words = {token.text.upper() for token in tokenize(source.sql) if token.kind == "word"}
    texts = [name for name, found in _values(source, template) if _is_text(name, found)]
    if texts and "NOWAIT" in words:
        raise QueryError(
            f"`{texts[0]}` may be a user's text, which TiDB would log when NOWAIT fails: lock by id"
        )
    may_conflict = not words.isdisjoint(CHANGES_ROWS) and "under-lock" not in source.settings
    return bool(texts), may_conflict


def _is_text(name: str, found: Type) -> bool:
    return found.base in ("str", "bytes") and not found.choices and not _OUR_ID.fullmatch(name)


def _values(source: Source, template: Template) -> Iterator[tuple[str, Type]]:
    """Each single value, named after its parameter or, in a list of tuples, its column."""
    repeats = {part.name: part for part in template.parts if isinstance(part, Repeat)}
    for name, found in template.types.items():
        if name in repeats:
            yield from repeats[name].body.types.items()
        elif found.members:
            compared = re.search(rf"\(([^()]*)\)\s+IN\s+\(sqlc\.slice\({name}\)", source.sql)
            columns = re.findall(r"(\w+)\s*(?:,|$)", compared[1]) if compared else []
            if len(columns) != len(found.members):
                columns = [name] * len(found.members)
            yield from zip(columns, found.members, strict=True)
        else:
            yield name, found
