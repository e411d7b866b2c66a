"""Searching a dump of every table, and the file store, for what should have gone."""

import struct
from contextlib import closing
from pathlib import Path

from agentteam.im.messages.posting import body_digest
from agentteam.search import packing
from agentteam.search.text import key_of, split_terms, term_of
from agentteam.storage import DatabaseAddress

SHELF_ENTRY_HEADER = struct.calcsize(">IqqI")


def dump(database_url):
    """Each table's rows, as dicts. It asks the database which tables there are."""
    with closing(DatabaseAddress.parse(database_url).connect()) as db, db.cursor() as cursor:
        cursor.execute("SHOW TABLES")
        tables = {}
        for (table,) in cursor.fetchall():
            cursor.execute(f"SELECT * FROM {table}")
            columns = [column[0] for column in cursor.description]
            tables[table] = [dict(zip(columns, row, strict=True)) for row in cursor.fetchall()]
        return tables


def _indexed(tables):
    """The terms and prefix keys in each packed column of the search index."""
    docs = [doc for row in tables["search_blocks"] for doc in packing.decode_docs(row["docs"])]
    yield "search_blocks.docs", split_terms(b"".join(doc.terms + doc.prefix_keys for doc in docs))
    hashes = set()
    for row in tables["search_shelves"]:
        width = 4 if row["part"] < packing.TERM_PARTS else 6
        for entry in packing.split_entries(row["terms"]).values():
            hashes.update(entry[at : at + 4] for at in range(SHELF_ENTRY_HEADER, len(entry), width))
    yield "search_shelves.terms", hashes


def _texts(tables, files_dir):
    for table, rows in tables.items():
        for column in rows[0] if rows else ():
            values = (row[column] for row in rows)
            yield (
                f"{table}.{column}",
                b"\n".join(v if isinstance(v, bytes) else str(v).encode() for v in values),
            )
    for path in Path(files_dir).rglob("*") if files_dir else ():
        if path.is_file():
            yield "file store", str(path.relative_to(files_dir)).encode() + path.read_bytes()


def find_remains(database_url, files_dir, words):
    """Where any of these words or ids is still stored: {"table.column: word", "file store: word"}.

    It finds the word in any case, the digest of a body that is just that word, and the word's term
    and prefix key in the search index. A prefix key stands for six letters, so give planted words
    starts of their own. A server's store is `server.data_dir / "files"`.
    """
    tables, found = dump(database_url), set()
    for place, content in _texts(tables, files_dir):
        lowered = content.lower()
        for word in words:
            if word.lower().encode() in lowered or body_digest(word).encode() in lowered:
                found.add(f"{place}: {word}")
    for place, hashes in _indexed(tables):
        for word in words:
            is_id = "_" in word  # Ids share their starts.
            if term_of(word.lower()) in hashes or (not is_id and key_of(word.lower()) in hashes):
                found.add(f"{place}: {word}")
    return found


def places(remains):
    """Only where, for asserting that the search can find what was planted."""
    return {found.partition(": ")[0] for found in remains}
