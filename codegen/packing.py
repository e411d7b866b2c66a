"""`-- fetch: packed`: the database returns all the rows of a query as one JSON value.

aiomysql spends far longer on each row and column of a result than msgspec spends on JSON. The
text is built with GROUP_CONCAT, because JSON_ARRAYAGG costs MySQL much more.
"""

from collections.abc import Iterator
from dataclasses import replace

from codegen.pytypes import Type
from codegen.source import QueryError
from codegen.statement import Template

CHANGED_BY_AN_AGGREGATE = {"DISTINCT", "GROUP", "HAVING", "ORDER", "LIMIT", "UNION", "FOR"}


def packed(template: Template, types: list[Type]) -> Template:
    """The same statement, selecting the number of rows and `[a,b],[a,b],...`."""
    outer = list(_outside_parentheses(template))
    words = [word for _, word in outer]
    if words[0] != "SELECT" or "FROM" not in words or CHANGED_BY_AN_AGGREGATE & set(words):
        raise QueryError("only a SELECT without order, limit, grouping or lock can be packed")
    start = outer[words.index("FROM")][0]
    columns = "".join(map(str, template.parts[1:start])).split(",")
    if "(" in template.parts[:start] or not all(isinstance(p, str) for p in template.parts[:start]):
        raise QueryError("a packed query selects plain columns")
    values = ",',',".join(
        _as_json(column.split()[0], found) for column, found in zip(columns, types, strict=True)
    )
    # Binary, since TiDB may cut a text that is too long in the middle of a character.
    select = f"SELECT COUNT(*), CAST(GROUP_CONCAT(CONCAT('[',{values},']')) AS BINARY) "
    return replace(template, parts=[select, *template.parts[start:]])


def _outside_parentheses(template: Template) -> Iterator[tuple[int, str]]:
    depth = 0
    for index, part in enumerate(template.parts):
        depth += (part == "(") - (part == ")")
        if isinstance(part, str) and not depth:
            yield index, part.upper()


def _as_json(column: str, found: Type) -> str:
    if found.base not in ("str", "int", "bool"):
        raise QueryError(f"`{column}` cannot be packed: only text, integers and booleans can")
    if found.choices:
        column = f"CONCAT({column})"  # JSON_QUOTE takes no ENUM.
    value = f"JSON_QUOTE({column})" if found.base == "str" else column
    return f"IFNULL({value},'null')" if found.nullable else value
