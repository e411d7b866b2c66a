"""The sample project's accessors, run on the real database through both drivers."""

import asyncio
import importlib
import sys
from contextlib import closing
from types import SimpleNamespace

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from msgspec.structs import astuple

from agentteam.storage import BlockingExecutor, Database, DatabaseAddress
from agentteam.storage.schema_files import split_statements
from codegen.model import model_name
from testkit.databases import throwaway_database


@pytest.fixture(scope="module")
def generated(sample):
    """The sample's package, imported without disturbing the real one of the same name."""

    def unload():
        names = [name for name in sys.modules if name.split(".")[0] == "agentteam_sql"]
        return {name: sys.modules.pop(name) for name in names}

    real = unload()
    sys.path.insert(0, str(sample / "generated"))
    try:
        names = ("rows", "catalog", "querier", "async_querier")
        return SimpleNamespace(**{n: importlib.import_module(f"agentteam_sql.{n}") for n in names})
    finally:
        sys.path.remove(str(sample / "generated"))
        unload()
        sys.modules.update(real)


@pytest.fixture(scope="module")
def address(database_server_url, sample, is_tidb):
    with throwaway_database(database_server_url) as url:
        address = DatabaseAddress.parse(url)
        with closing(address.connect()) as connection:
            for file in ["bootstrap.sql", "tidb.sql"] if is_tidb else ["bootstrap.sql"]:
                for statement in split_statements((sample / "sql" / file).read_text()):
                    connection.query(statement)
        yield address


class Awaited:
    """An AsyncQuerier with the manners of a Querier, noting the statements it sends."""

    def __init__(self, runner, db, querier):
        self.runner, self.querier, self.sent = runner, querier, []
        db.observers.append(lambda query, sql, seconds: self.sent.append(sql))

    def __getattr__(self, name):
        return lambda *args, **named: self.runner.run(getattr(self.querier, name)(*args, **named))


@pytest.fixture(scope="module")
def awaited(address, generated):
    with asyncio.Runner() as runner:
        db = Database(address)
        runner.run(db.open())
        yield Awaited(runner, db, generated.async_querier.AsyncQuerier(db))
        runner.run(db.close())


@pytest.fixture(scope="module", params=["async", "blocking"])
def q(request, address, generated, awaited):
    with closing(address.connect()) as connection:
        blocking = generated.querier.Querier(BlockingExecutor(connection))
        yield awaited if request.param == "async" else blocking


@pytest.fixture(scope="module")
def entry(generated):
    def entry(scope_id, seq, body=None):
        return generated.rows.Entry(scope_id, seq, body, False, "text", None, None)

    return entry


def fill(q, entry):
    q.entry_clear()
    assert q.entry_insert([entry(scope, seq) for scope in "ab" for seq in range(1, 6)]) == 10


AWKWARD = st.text("'\"\\%_{}?;`\0\n\r\x1a -#/*😀é") | st.text()


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    scope_id=AWKWARD.map(lambda text: text[:32]),
    seq=st.integers(-(2**63), 2**63 - 1),
    body=st.none() | AWKWARD,
    pinned=st.booleans(),
    payload=st.none() | st.binary(),
    score=st.none() | st.floats(allow_nan=False, allow_infinity=False),
)
@example("\\", 0, "\\'); DELETE FROM entries; -- \0{x}%s\\", True, b"\0'\\\xff", 0.1)
def test_any_value_comes_back_unchanged(q, generated, scope_id, seq, body, pinned, payload, score):
    q.entry_clear()
    row = generated.rows.Entry(scope_id, seq, body, pinned, "system", payload, score)
    assert q.entry_insert([row]) == 1
    found = q.entry_get(scope_id=scope_id, seq=seq)
    assert found == row
    assert found.pinned is pinned
    assert q.entry_list_seqs(scope_ids={scope_id}, seqs={seq}) == [seq]
    assert q.entry_get(scope_id=scope_id + " ", seq=seq) is None


@pytest.mark.parametrize(
    ("position", "value"),
    [(0, None), (0, b"a"), (0, "\ud800"), (1, "1 OR 1"), (1, 1.5), (3, "1"), (5, "a"), (6, 1e999)],
)
def test_a_value_of_the_wrong_type_is_never_sent(awaited, entry, position, value):
    row = entry("a", 1)
    setattr(row, row.__struct_fields__[position], value)
    awaited.sent.clear()
    with pytest.raises((TypeError, ValueError, AttributeError)):
        awaited.entry_insert([row])
    with pytest.raises(TypeError):
        awaited.entry_list_seqs(scope_ids="ab", seqs=[1])
    assert awaited.sent == []


def test_lists_and_repeated_predicates(q, generated, entry):
    fill(q, entry)
    key = generated.rows.EntryKey
    ranges = [("a", 3, 9), ("b", 0, 2)]
    found = q.entry_list_ranges(ranges=ranges, kind="text", limit=3)
    assert found == [key("a", 4), key("a", 5), key("b", 1)]
    assert q.entry_list_ranges(ranges=ranges, kind="system", limit=3) == []
    assert q.entry_list_keys(pairs=[("b", 2), ("a", 1), ("c", 1)]) == [key("a", 1), key("b", 2)]
    assert q.entry_list_seqs(scope_ids={"a": 0, "b": 0}, seqs=range(4, 9)) == [4, 4, 5, 5]


def test_shared_parameters_counts_and_computed_columns(q, entry):
    fill(q, entry)
    nested = q.entry_list_nested(scope_id="a", limit=2)
    assert list(map(astuple, nested)) == [(1, None), (2, None)]
    assert q.entry_set_body(body="x", scope_id="a", first=3) == 3
    assert q.entry_set_body(body=None, scope_id="a", first=1) == 3
    summary = astuple(q.entry_summary(scope_id="a"))
    assert summary == (15, 5, True, "{it's ?; 5%}")
    assert list(map(type, summary)) == [int, int, bool, str]
    assert astuple(q.entry_summary(scope_id="c"))[:3] == (None, None, False)


def test_a_write_reads_the_fields_of_a_row_by_name(q, entry):
    fill(q, entry)
    row = entry("b", 2, "changed")
    row.pinned = True  # The statement does not name it.
    assert q.entry_save_body(row) == 1
    assert q.entry_get(scope_id="b", seq=2) == entry("b", 2, "changed")


def test_a_batch_can_upsert(awaited, generated):
    amount = generated.rows.CounterAddParams
    assert awaited.counter_add([amount("x", 1), amount("y", 2)], now=7) == 2
    assert awaited.counter_add([amount("y", 3)], now=8) == 2
    counter = generated.rows.Counter
    assert awaited.counter_list() == [counter("x", 1, 0), counter("y", 5, 8)]


def test_an_empty_list_sends_nothing(awaited):
    awaited.sent.clear()
    assert awaited.entry_insert([]) == 0
    assert awaited.entry_list_ranges(ranges=[], kind="text", limit=1) == []
    assert awaited.entry_list_seqs(scope_ids=["a"], seqs=()) == []
    assert awaited.sent == []


def test_a_batch_is_one_statement_until_it_nears_half_a_mebibyte(awaited, entry):
    awaited.entry_clear()
    awaited.sent.clear()
    assert awaited.entry_insert([entry("a", seq, "x" * 450) for seq in range(1000)]) == 1000
    assert len(awaited.sent) == 1
    assert awaited.entry_insert([entry("b", seq, "😀" * 25_000) for seq in range(25)]) == 25
    assert len(awaited.sent) == 6
    assert max(len(sql.encode()) for sql in awaited.sent) < 1 << 19
    assert awaited.entry_list_seqs(scope_ids=["b"], seqs=range(99)) == list(range(25))


def test_vectors_are_text(awaited, is_tidb):
    if not is_tidb:
        pytest.skip("MySQL 8.4 has no VECTOR type")
    awaited.embedding_insert(id=1, embedding="[1, 0.5]")
    assert awaited.embedding_get(id=1) == "[1,0.5]"


def test_the_catalog_describes_each_query(generated):
    queries = generated.catalog.QUERIES
    get = queries["EntryGet"]
    assert (get.file, get.line, get.kind, get.bound) == ("queries/sample.sql", 6, "one", "1")
    assert get.sql == "SELECT * FROM entries WHERE scope_id = ? AND seq = ?"
    assert get.purpose == 'One entry — "whole", by its key.'
    assert [(one.rule, one.reason) for one in get.allowances] == [
        ("star", "the sample wants every column"),
        ("other", "with: a colon"),
    ]
    assert [(one.name, one.type) for one in queries["EntryListRanges"].parameters] == [
        ("ranges", "Sequence[tuple[str, int, int]]"),
        ("kind", "Literal['text', 'system']"),
        ("limit", "int"),
    ]
    assert (get.engine, queries["EmbeddingGet"].engine) == (None, "tidb")
    assert (get.writes, queries["EntryClear"].writes) == (False, True)
    assert queries["EntryInsert"].purpose == ""


def test_models_are_named_in_the_singular():
    tables = ["scope_messages", "im_conversation_index", "entries", "statuses", "access", "inboxes"]
    names = ["ScopeMessage", "ImConversationIndex", "Entry", "Status", "Access", "Inbox"]
    assert list(map(model_name, tables)) == names
