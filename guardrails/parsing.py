"""Turns queries and schema scripts into sqlglot's trees."""

import logging
import re
from collections.abc import Iterator

import sqlglot
from sqlglot import exp
from sqlglot.errors import ParseError, SqlglotError

from codegen.source import TOKEN, QueryError, tokenize

EACH = "EACH_OF"
"""Stands, as a function, around a predicate that is repeated for each element of a list."""
UNNAMED = "unnamed"
"""The name of every `?`."""
AUTO_RANDOM = "AUTO_RANDOM"
"""Stands, as a function, for the default of such a column."""

STORED_PROGRAM = re.compile(
    r"(?i)CREATE\s+(?:DEFINER\s*=\s*\S+\s+)?(TRIGGER|PROCEDURE|FUNCTION|EVENT)\b"
)

_DELIMITED = re.compile(r"(?ims)^DELIMITER +([^;\s]\S*|;;+) *$(.*?)(?:^DELIMITER +; *$|\Z)")
_BLOCK_END = re.compile(r"(?i)END\b(?!\s+(IF|WHILE|LOOP|REPEAT)\b)")
_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|`[^`]*`|(?:--(?=\s)|\#)[^\n]*"""
_TIDB_SYNTAX = re.compile(
    rf"""(?P<random>/\*T!\[auto_rand\].*?\*/|\bAUTO_RANDOM\b(?:\s*\([\d\s,]*\))?)
    |{_QUOTED}|/\*.*?\*/
    |\b(?P<clustered>(?:NON)?CLUSTERED)\b(?=\s*[,);]|\s*$|\s+(?:AUTO_|NOT\b|COMMENT\b))
    |\b(?P<option>(?:SHARD_ROW_ID_BITS|PRE_SPLIT_REGIONS|AUTO_ID_CACHE|AUTO_RANDOM_BASE)[\s=]+\d+
      |TTL\s*=\s*\S+\s*\+\s*INTERVAL\s+\S+\s+\w+|TTL_(?:ENABLE|JOB_INTERVAL)\s*=\s*'[^']*'
      |PLACEMENT\s+POLICY[\s=]+`?\w+`?)""",
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)

# It warns of each statement that it cannot take apart; the rules report those themselves.
logging.getLogger("sqlglot").setLevel(logging.ERROR)


def parse_query(sql: str) -> exp.Expr:
    """`meta["replaces"]` marks a REPLACE, which is read as an INSERT."""
    forms = {
        "unnamed": f":{UNNAMED}",
        "arg": ":p_{}",
        "narg": ":p_{}",
        "slice": ":p_{}",
        "embed": "{}.*",
        "each": f"{EACH}(",
        "end": ")",
    }
    tokens = tokenize(sql)
    plain = "".join(forms.get(token.kind, "{}").format(token.text) for token in tokens)
    plain, replaces = re.subn(r"(?i)^REPLACE\b", "INSERT", plain)
    tree = _parse(plain)
    for write in tree.find_all(exp.Update, exp.Delete, exp.OnConflict):  # sqlglot lets these by.
        has_table = isinstance(write, exp.OnConflict) or isinstance(write.this, exp.Expr)
        if not has_table or not all(isinstance(pair, exp.EQ) for pair in write.expressions):
            raise QueryError("a write names a table, and sets `column = value`")
    for hint in tree.find_all(exp.Hint):  # What a hint names are tables.
        for name in list(hint.find_all(exp.Column)):
            name.replace(exp.var(name.name))
    tree.meta["replaces"] = bool(replaces)
    kinds = {token.text: token.kind for token in tokens if token.kind in ("narg", "slice")}
    for placeholder in tree.find_all(exp.Placeholder):
        # The prefix let a parameter be called `from` or `order`.
        placeholder.set("this", placeholder.name.removeprefix("p_"))
        placeholder.meta["kind"] = kinds.get(placeholder.name)
    return tree


def split_script(script: str) -> Iterator[tuple[int, str]]:
    """Each statement with the line that it begins on."""
    script = _DELIMITED.sub(lambda block: block[2].replace(block[1], ";"), script)
    start, depth, previous = None, 0, ""
    for token in TOKEN.finditer(script):
        if token.lastgroup in ("space", "comment"):
            continue
        word = token[0].upper()
        if start is None:
            start, depth = (None if word == ";" else token.start()), 0
        elif word == ";" and depth <= 0:
            yield script.count("\n", 0, start) + 1, script[start : token.start()]
            start = None
        elif word in ("BEGIN", "CASE", "END") and STORED_PROGRAM.match(script, start):
            # The semicolons in its body do not end it.
            opens = word != "END" and previous != "END"
            depth += opens - bool(_BLOCK_END.match(script, token.start()))
        previous = word
    if start is not None:
        yield script.count("\n", 0, start) + 1, script[start:]


def parse_definition(sql: str, line: int = 1) -> exp.Expr:
    """`meta["tidb_syntax"]` lists the words that MySQL would refuse."""
    if program := STORED_PROGRAM.match(sql):
        return exp.Command(this="CREATE", expression=program[1])
    refused: list[str] = []

    def as_mysql(found: re.Match[str]) -> str:
        breaks = "\n" * found[0].count("\n")
        if found["random"]:
            refused.append(AUTO_RANDOM)
            return f" DEFAULT {AUTO_RANDOM}(){breaks}"
        if words := found["clustered"] or found["option"]:
            refused.append(re.split(r"\W", words)[0].upper())
            return f"/*T![clustered_index] {words.upper()} */" if found["clustered"] else breaks
        return found[0]

    tree = _parse("\n" * (line - 1) + _TIDB_SYNTAX.sub(as_mysql, sql))
    if not all(drop.args.get("tables") for drop in tree.find_all(exp.Drop)):
        raise QueryError("DROP names nothing to drop")
    tree.meta["tidb_syntax"] = refused
    return tree


def _parse(sql: str) -> exp.Expr:
    try:
        tree = sqlglot.parse_one(sql, read="mysql")
    except ParseError as error:
        near = error.errors[0]["highlight"] if error.errors else ""
        raise QueryError(f"it cannot be parsed near `{near}`" if near else str(error)) from None
    except (SqlglotError, RecursionError):
        raise QueryError("it cannot be parsed: look for an open quote or bracket") from None
    # Only the names of tables depend on case.
    for name in tree.find_all(exp.Identifier):
        is_table = isinstance(name.parent, exp.Table | exp.TableAlias) or name.arg_key == "table"
        if not is_table:
            is_primary = name.name.upper() == "PRIMARY"
            name.set("this", "PRIMARY" if is_primary else name.name.lower())
    return tree


def line_of(node: exp.Expr, default: int = 1) -> int:
    lines = (name.meta.get("line") for name in node.find_all(exp.Identifier))
    return min(filter(None, lines), default=default)
