"""The two workspaces. They are the guardrails' own, with the messages generated in SQL."""

import hashlib
import sys
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import Any

from pymysql.cursors import Cursor

from agentteam.batching import chunks
from agentteam.storage import DatabaseAddress, migrate
from guardrails.live.rows import Rows
from guardrails.live.seed import Seeder
from guardrails.live.world import World
from guardrails.project import Project

ROWS_PER_STATEMENT = 10_000
BODY = "A seeded message of about the length that people write, number "
INDEX_COLUMNS = {
    "search_heads": "open_block, spans",
    "search_blocks": "block, docs",
    "search_shelves": "shelf, part, terms",
}


@dataclass(frozen=True)
class Size(World):
    """`scale` only keeps the two workspaces' ids apart."""

    people: int
    channels: int
    hot_messages: int
    quiet_messages: int

    @property
    def members(self) -> int:
        return self.people

    @property
    def scopes(self) -> int:
        return self.channels

    @property
    def history(self) -> int:
        return self.hot_messages

    @property
    def activities(self) -> int:
        return self.people // 4

    @property
    def machines(self) -> int:
        return max(60, self.people // 50)

    def message(self, scope_id: str, seq: int) -> str:
        """By a hash that SQL has too."""
        digest = hashlib.md5(f"{scope_id}{seq}".encode(), usedforsecurity=False)
        return f"msg_{digest.hexdigest()[:20]}"

    def describe(self) -> str:
        messages = self.history + self.scopes * self.quiet_messages
        return f"{messages:,} messages, {self.members:,} members, {self.scopes:,} scopes"


SMALL = Size("small", 1, people=250, channels=200, hot_messages=200, quiet_messages=30)
"""Just enough to fill every page, and to have one channel above 200 members."""


def large(scale: float) -> Size:
    return Size(
        "large",
        2,
        people=max(SMALL.people, round(10_000 * scale)),
        channels=max(SMALL.channels, round(5_000 * scale)),
        hot_messages=max(SMALL.hot_messages, round(1_000_000 * scale)),
        quiet_messages=max(SMALL.quiet_messages, round(200 * scale)),
    )


class BulkSeeder(Seeder):
    """`seed` gathers rows with every scope empty. Once they are stored, `fill` adds messages."""

    world: Size

    def _scope(self, scope_id: str, messages: int, activities: int, **more: Any) -> None:
        super()._scope(scope_id, 0, activities, **more | {"search_queued": False})

    def _index(self, scope_id: str, *_: Any, **__: Any) -> None:
        """Only the large channel's first messages. `fill` copies that to every other channel."""
        if scope_id == self.world.hot:
            super()._index(scope_id, self.world.quiet_messages, 0, is_queued=False)

    def body_of(self, seq: int) -> str:
        return f"{BODY}{seq:07}"

    def _embeddings(self) -> None:
        """Nor is there semantic search here."""

    def _join(self, who: str | int, scope_id: str, tails: tuple[int, int] | None, at: int) -> None:
        if tails and scope_id != self.world.hot:
            tails = (self.world.quiet_messages, tails[1])
        super()._join(who, scope_id, tails, at)

    @property
    def _stream_length(self) -> int:
        return 0

    def _long_stream(self) -> None:
        """Nothing is left for retention to delete in a steady state."""

    def fill(self, cursor: Cursor) -> None:
        world = self.world
        quiet = sorted(map(world.quiet, range(world.scopes)))
        for scope_ids in chunks(quiet, ROWS_PER_STATEMENT // world.quiet_messages):
            self._append(cursor, list(scope_ids), 0, world.quiet_messages)
            self._copy_index(cursor, scope_ids)
        for after in range(0, world.history, ROWS_PER_STATEMENT):
            self._append(cursor, [world.hot], after, min(ROWS_PER_STATEMENT, world.history - after))
        fans = world.activities - 1
        cursor.execute(
            "UPDATE scope_messages SET reactions = %s, reaction_revision = %s"
            " WHERE scope_id = %s AND seq = 1",
            (f'[{{"reaction":"+1","count":{fans}}}]', fans, world.hot),
        )
        cursor.execute("DELETE FROM scope_fanout_outbox WHERE machine_id = %s", [world.machine(0)])

    def _copy_index(self, cursor: Cursor, scope_ids: list[str]) -> None:
        for table, columns in INDEX_COLUMNS.items():
            cursor.execute(
                f"INSERT INTO {table} (home_id, {columns}) SELECT s.id, {columns}"
                f" FROM scopes s, {table} WHERE home_id = %s AND s.id IN %s",
                (self.world.hot, scope_ids),
            )

    def _append(self, cursor: Cursor, scope_ids: list[str], after: int, count: int) -> None:
        values = {
            "scopes": scope_ids,
            "after": after,
            "count": count,
            "last": after + count,
            "even": self.world.member("owner"),
            "odd": self.world.member("reader"),
            "body": BODY,
            "start": self.sent_at(0),
        }
        digit = " UNION ALL ".join(f"SELECT {n} AS n" for n in range(10))
        places = range(len(str(count - 1)))
        number = " + ".join(f"d{place}.n * {10**place}" for place in places)
        digits = ", ".join(f"({digit}) d{place}" for place in places)
        cursor.execute(
            f"""INSERT INTO scope_messages (scope_id, seq, id, workspace_id, author_member_id,
                  body, created_at, prior_seq, prior_other_seq)
                SELECT s.id, seq, CONCAT('msg_', LEFT(MD5(CONCAT(s.id, seq)), 20)), s.workspace_id,
                  IF(MOD(seq, 2), %(odd)s, %(even)s), CONCAT(%(body)s, LPAD(seq, 7, '0')),
                  %(start)s + seq, seq - 1, seq - 1
                FROM scopes s, (SELECT DISTINCT %(after)s + 1 + {number} AS seq FROM {digits}) seqs
                WHERE s.id IN %(scopes)s AND seq <= %(last)s
                ORDER BY s.id, seq""",
            values,
        )
        cursor.execute(
            """UPDATE scopes SET version = version + %(count)s, latest_seq = %(last)s,
                 live_seq = %(last)s, live_other_seq = %(last)s - 1,
                 live_author_id = IF(MOD(%(last)s, 2), %(odd)s, %(even)s)
               WHERE id IN %(scopes)s""",
            values,
        )


def seed_once(address: DatabaseAddress, sizes: Sequence[Size]) -> None:
    """A workspace is named after its size last of all, which marks the seeding as finished."""
    migrate(address)
    with closing(address.connect()) as connection, connection.cursor() as cursor:
        cursor.execute("SELECT id, name FROM workspaces WHERE id IN %s", [[s.id for s in sizes]])
        if set(cursor.fetchall()) == {(size.id, size.describe()) for size in sizes}:
            return
        if cursor.execute("SELECT id FROM users LIMIT 1") or cursor.execute(
            "SELECT id FROM workspaces LIMIT 1"
        ):
            raise SystemExit(
                f"{address} holds other data, another --scale or an unfinished seeding: "
                "name an empty database, or drop this one"
            )
        cursor.execute("SELECT VERSION()")
        project, is_tidb = Project(), "TiDB" in cursor.fetchall()[0][0]
        for size in sizes:
            print(f"Seeding {size.describe()}", file=sys.stderr)
            seeder = BulkSeeder(Rows(project), size)
            seeder.seed()
            seeder.rows.store(connection, is_tidb=is_tidb)
            seeder.fill(cursor)
        cursor.execute("SHOW TABLES")
        cursor.execute(f"ANALYZE TABLE {', '.join(name for (name,) in cursor.fetchall())}")
        cursor.executemany(
            "UPDATE workspaces SET name = %s WHERE id = %s", [(s.describe(), s.id) for s in sizes]
        )
