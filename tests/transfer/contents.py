"""Data that a careless copy would spoil, and a reading of a database to compare copies by."""

from collections import Counter

from testkit.databases import run_sql
from tests.support.team import path_of

AWKWARD = [
    "👩‍👩‍👧‍👦 ❤ ❤️ 团队 é e\u0301",
    "'); DROP TABLE users; -- \\' \\\\ \" %s /*! x */",
    "one\r\ntwo\n\\! echo no\nDELIMITER $$\n-- Dump completed\n\x1a\ttrailing ",
    "😀" * 40_000,
]


def chat_awkwardly(author, reader, scope_id):
    messages = [author.send(scope_id, body) for body in AWKWARD]
    for reaction in ("❤", "❤️", "😀", "😎"):
        reader.post(path_of(messages[0]) + "/reactions", reaction=reaction)
    reader.reply(messages[1], "in a thread")
    author.delete(path_of(author.send(scope_id, "taken back")))


def store_every_byte(database_url):
    for start in range(0, 256, 32):
        row = [f"tok_{start}", bytes(range(start, start + 32))]
        run_sql(
            database_url,
            "INSERT INTO auth_tokens (id, digest, owner_id, created_at) VALUES (%s, %s, 'u', 0)",
            row,
        )


def contents(database_url):
    tables = [name for (name,) in run_sql(database_url, "SHOW TABLES")]
    return {table: Counter(run_sql(database_url, f"SELECT * FROM {table}")) for table in tables}


def user_names(database_url):
    return sorted(name for (name,) in run_sql(database_url, "SELECT name FROM users"))
