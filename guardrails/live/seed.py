"""Two skewed workspaces, one ten times the other, as the server would have left them.

Only tables whose rows must agree with each other need to be here: `filler` seeds all the others.
"""

import hashlib
import struct
from typing import Any
from zlib import crc32

import msgspec
import numpy as np

from agentteam.batching import chunks
from agentteam.clock import DAY_MS, now_ms
from agentteam.ids import ID_BYTES, derived_id
from agentteam.im.commit.conversation_order import SECTION_SIZE
from agentteam.im.events.segments import Span, StreamRow
from agentteam.im.messages.posting import body_digest
from agentteam.im.scopes.channel_names import LOCK_ROW, name_id_of
from agentteam.search import packing, sketch_store
from agentteam.search.homes import HomeIndex
from agentteam.search.sketches import Sketcher
from agentteam.search.text import cut_up, hash_texts, term_of
from agentteam.storage import rows as stored
from agentteam.wire.requests import MAX_SEQ
from agentteam.wire.retention import MAX_DAYS
from guardrails.live.rows import Rows
from guardrails.live.world import (
    CAST,
    EMBEDDING,
    LONG_AGO,
    MODEL,
    QUIET_MESSAGES,
    World,
)

FIRST_AGENT_SCOPE = 100


def add_token(rows: Rows, token: str, owner_id: str) -> None:
    digest = hashlib.sha256(token.encode()).digest()
    rows.add("auth_tokens", id=f"tok_{digest[:ID_BYTES].hex()}", digest=digest, owner_id=owner_id)


class Seeder:
    def __init__(self, rows: Rows, world: World) -> None:
        self.rows, self.world = rows, world
        self.then = now_ms() - DAY_MS  # The benchmarks seed by the real clock.
        self.everyone: list[str | int] = [*CAST, *range(world.numbered_members)]

    def seed(self) -> None:
        self._people()
        self._push_subscriptions()
        self._hot_scope()
        for number in range(self.world.scopes):
            self._quiet_scope(number)
        self._long_stream()
        self._mentions()
        self._embeddings()
        self._retention()
        for number in range(self.world.machines):
            self._machine(number)

    def _people(self) -> None:
        rows, world = self.rows, self.world
        rows.add("workspaces", id=world.id, name=world.name, owner_count=1)
        for who in self.everyone:
            self._member(world.id, who, world.member(who))
        for who in (*CAST, *range(world.scopes)):
            rows.add("users", id=world.user(who), name=str(who))
            add_token(rows, world.token(who), world.user(who))
        for number in range(world.others):
            add_token(rows, world.token(f"spare {number}"), world.user("veteran"))
            elsewhere = world.other(number)
            rows.add("workspaces", id=elsewhere, name="elsewhere", owner_count=1)
            self._member(elsewhere, "veteran", derived_id("mem", elsewhere))

    def _member(self, workspace_id: str, who: str | int, member_id: str) -> None:
        world = self.world
        is_here = workspace_id == world.id
        self.rows.add(
            "workspace_members",
            id=member_id,
            workspace_id=workspace_id,
            user_id=None if who == "leaver" else world.user(who),
            kind="human",
            name=str(who),
            role="owner" if who == "owner" or not is_here else "member",
            state="leaving" if who == "leaver" else "active",
            revision=1,
        )
        folded = self._stream_length if who == "veteran" and is_here else 0
        self.rows.add(
            "workspace_event_cursors",
            member_id=member_id,
            folded_event_seq=folded,
            folded_nonce=folded,
            member_revision=1,
        )

    def _scope(self, scope_id: str, messages: int, activities: int, **more: Any) -> None:
        """Its first activity is the founding. The owner and the reader take turns to write."""
        world = self.world
        authors = (world.member("owner"), world.member("reader"))
        if more["visibility"] == "public":
            for holder in (LOCK_ROW, scope_id):
                self.rows.add(
                    "channel_names", name_id=name_id_of(world.id, scope_id), scope_id=holder
                )
        self.rows.add(
            "scopes",
            id=scope_id,
            workspace_id=world.id,
            name=scope_id,
            created_by=authors[0],
            created_at=self.then,
            revision=1,
            roster_pos=1,
            version=messages + activities,
            latest_seq=messages,
            latest_activity_seq=activities,
            live_seq=messages,
            live_author_id=authors[messages % 2],
            live_other_seq=messages - 1,
            **more,
        )
        self.rows.add(
            "scope_activity_events", scope_id=scope_id, pos=1, seq=1, kind="scope", revision=1
        )
        self._index(scope_id, messages, activities, is_queued=bool(more["search_queued"]))
        for seq in range(1, messages + 1):
            is_popular = scope_id == world.hot and seq == 1
            self.rows.add(
                "scope_messages",
                scope_id=scope_id,
                seq=seq,
                id=world.message(scope_id, seq),
                workspace_id=world.id,
                author_member_id=authors[seq % 2],
                body=self.body_of(seq),
                created_at=self.sent_at(seq),
                prior_seq=seq - 1,
                prior_other_seq=seq - 1,
                reactions=f'[{{"reaction":"+1","count":{activities - 1}}}]' if is_popular else None,
                reaction_revision=activities - 1 if is_popular else 0,
            )

    def _index(self, scope_id: str, messages: int, activities: int, *, is_queued: bool) -> None:
        """The scope is wholly indexed, though the indexer may not have let it go yet."""
        rows, authors = self.rows, (self.world.member("owner"), self.world.member("reader"))
        empty = packing.encode(packing.HomeRanges(version=packing.VERSION))
        home = HomeIndex(stored.SearchHead(scope_id, 0, empty), [])
        for seq in range(1, messages + 1):
            [words], [keys] = hash_texts([cut_up(self.body_of(seq))])
            home.add(
                packing.Doc("", seq, self.sent_at(seq), words + term_of(authors[seq % 2]), keys)
            )
        if scope_id != self.world.hot and int(scope_id[-1], 16) % 2:
            home.start_shelf()  # As a rebuild leaves it, so that many channels have a shelf.
        blocks = home.full_blocks
        if home.open_docs:
            blocks[home.block] = home.open_docs
            home.ranges.open_block = packing.time_range_of(home.open_docs)
        spans = packing.encode(home.ranges)
        rows.add("search_heads", home_id=scope_id, open_block=home.block, spans=spans)
        for block, docs in blocks.items():
            rows.add("search_blocks", home_id=scope_id, block=block, docs=packing.encode(docs))
        for (shelf, part), terms in home.shelved.items():
            rows.add("search_shelves", home_id=scope_id, shelf=shelf, part=part, terms=terms)
        if is_queued:
            progress = {"seq": messages, "pos": messages + activities, "activity_seq": activities}
            rows.add("search_queue", home_id=scope_id, scope_id=scope_id, **progress)

    def _retention(self) -> None:
        """No setting is due, and the unfinished purges are of scopes that have gone."""
        world = self.world
        for number in range(world.scopes):
            self.rows.add(
                "retention_policies",
                workspace_id=world.id,
                scope_id=world.quiet(number),
                days=MAX_DAYS,
                due_at=MAX_SEQ,
            )
        for number in range(200):
            self.rows.add("scope_purges", scope_id=derived_id("scp", world.name, f"gone {number}"))

    def _embeddings(self) -> None:
        """The large channel's first and newest messages have theirs. Some quiet channels wait to
        be embedded, and to be scrubbed."""
        world, model = self.world, derived_id("mdl", MODEL)
        newest = list(range(world.history - 1_500, world.history + 1))
        self._sketches(world.hot, [[1], *chunks(newest, sketch_store.BLOCK_SKETCHES)])
        for number in range(world.scopes):
            self._sketches(world.quiet(number), [[1]])
        for seq in (1, *newest):
            key = {"scope_id": world.hot, "seq": seq, "model": model}
            key["body_digest"] = body_digest(self.body_of(seq))
            self.rows.add("search_embeddings", **key, embedding=struct.pack("<2f", *EMBEDDING))
            self.rows.add("search_vectors", **key, embedding=str(list(EMBEDDING)))
        for number in range(0, world.scopes, 10):
            run: dict[str, object] = {"through_seq": QUIET_MESSAGES, "pos": QUIET_MESSAGES + 1}
            run["home_id"] = world.quiet(number)
            self.rows.add("search_embedding_queue", scope_id=world.quiet(number), **run)
            self.rows.add("search_scrub_queue", scope_id=world.quiet(number), through_seq=1)
            self.rows.add("message_summaries", scope_id=world.quiet(number), seq=1)

    def _sketches(self, home_id: str, blocks: list[list[int]]) -> None:
        vector, head = np.array(EMBEDDING, np.float32), []
        sketcher = Sketcher(derived_id("mdl", MODEL), [vector])
        blank: dict[str, Any] = dict.fromkeys(stored.ScopeMessage.__struct_fields__)
        authors = self.world.member("owner"), self.world.member("reader")
        for number, seqs in enumerate(blocks):
            packed = b""
            for seq in seqs:
                blank |= {"scope_id": home_id, "seq": seq, "created_at": self.sent_at(seq)}
                blank |= {"author_member_id": authors[seq % 2], "body": self.body_of(seq)}
                packed += sketcher.sketch(stored.ScopeMessage(**blank), vector)
                place = {"block": number, "body_digest": body_digest(self.body_of(seq))}
                self.rows.add("search_sketch_places", scope_id=home_id, seq=seq, **place)
            self.rows.add("search_sketch_blocks", home_id=home_id, block=number, sketches=packed)
            period = self.sent_at(seqs[0]), self.sent_at(seqs[-1])
            head.append(
                sketch_store.Block(number, sketcher.space, len(seqs), *period, crc32(packed))
            )
        self.rows.add("search_sketch_heads", home_id=home_id, blocks=msgspec.msgpack.encode(head))

    def _mentions(self) -> None:
        """Of the reader and of the large channel, all read. Some came late, or were withdrawn."""
        world = self.world
        for target_id in (world.member("reader"), world.id):
            for seq in range(1, world.history, 2):
                self.rows.add(
                    "message_mentions",
                    scope_id=world.hot,
                    seq=seq,
                    target_id=target_id,
                    author_member_id=world.member("owner"),
                    activity_seq=1 + seq // 8 if seq % 8 < 4 else 0,
                    created_at=self.sent_at(seq),
                    withdrawn=seq % 5 == 0,
                )

    def body_of(self, seq: int) -> str:
        return "a rare word" if seq == QUIET_MESSAGES + 1 else f"seeded message {seq}"

    def sent_at(self, seq: int) -> int:
        return self.then - self.world.history + seq

    def _join(self, who: str | int, scope_id: str, tails: tuple[int, int] | None, at: int) -> None:
        """`tails` is how far the member has streamed and read, if they have ever connected."""
        key = {"member_id": self.world.member(who), "scope_id": scope_id}
        seq, activity_seq = tails or (0, 1)
        self.rows.add(
            "scope_memberships",
            **key,
            state="joined",
            effective_from_seq=1,
            effective_from_activity_seq=2,
            joined_at=self.then,
            last_read_seq=seq,
            last_read_activity_seq=activity_seq,
            revision=1,
            read_revision=1,
            list_revision=1,
            settings_revision=1,
        )
        self.rows.add("im_conversation_index", **key, sort_key=SECTION_SIZE + at)
        if tails:
            self.rows.add(
                "im_stream_positions",
                **key,
                epoch=1,
                is_open=True,
                seq=seq,
                activity_seq=activity_seq,
                membership_revision=1,
            )
        if who == "absent" or not tails or scope_id == self.world.hot:
            self.rows.add("member_scope_sync_dirty", **key, revision=1)

    def _push_subscriptions(self) -> None:
        """Their tokens have ended, so nothing is sent to them."""
        for user_id in map(self.world.user, self.everyone):
            ids = {"id": derived_id("psh", user_id), "token_id": derived_id("tok", user_id)}
            self.rows.add("push_subscriptions", user_id=user_id, **ids)

    def _hot_scope(self) -> None:
        world, at = self.world, self.then + self.world.scopes
        tails = (world.history, world.activities)
        self._scope(
            world.hot,
            *tails,
            visibility="public",
            member_count=world.members + 1,
            is_large=True,
            search_queued=False,
            markers_armed=True,
            latest_message_at=at,
        )
        reached = {"owner": tails, "reader": tails, "veteran": (self._stream_length, 1)}
        for who in self.everyone:
            self._join(who, world.hot, reached.get(str(who)), at)
        for seq in range(2, world.activities + 1):
            fan = world.member(seq)
            self.rows.add(
                "scope_activity_events",
                scope_id=world.hot,
                pos=world.history + seq,
                seq=seq,
                kind="reacted",
                actor_member_id=fan,
                message_seq=1,
                revision=seq - 1,
                reaction="+1",
            )
            self.rows.add(
                "scope_message_reactions",
                scope_id=world.hot,
                message_seq=1,
                member_id=fan,
                reaction="+1",
                notify_member_id=world.member("reader"),
                activity_seq=seq,
            )
            self.rows.add(
                "scope_notification_settings", member_id=fan, scope_id=world.hot, mode="mute"
            )

    def _quiet_scope(self, number: int) -> None:
        scope_id, at = self.world.quiet(number), self.then + number
        self._scope(
            scope_id,
            QUIET_MESSAGES,
            1,
            visibility="public" if number % 2 else "private",
            member_count=3 + (0 < number - FIRST_AGENT_SCOPE < self.world.machines),
            is_large=False,
            search_queued=number % 10 == 9,
            markers_armed=False,
            latest_message_at=at,
        )
        for who in ("owner", "reader", "absent"):
            self._join(who, scope_id, (QUIET_MESSAGES, 1), at)

    def _machine(self, number: int) -> None:
        """Its agent is in one channel, and has not collected its wakes."""
        rows, world, agent = self.rows, self.world, f"agent {number}"
        machine_id, member_id = world.machine(number), world.member(agent)
        scope_id = world.quiet(FIRST_AGENT_SCOPE + number) if number else world.hot
        ids = {"machine_id": machine_id, "member_id": member_id}
        rows.add("machines", id=machine_id, workspace_id=world.id, daemon_version="1.0.0")
        rows.add("machine_agents", **ids)
        never = 2**46  # So that the scan reads it and starts nothing.
        rows.add("machine_endpoints", machine_id=machine_id, workspace_id=world.id, retry_at=never)
        rows.add("scope_agents", **ids, scope_id=scope_id)
        rows.add(
            "workspace_members",
            id=member_id,
            workspace_id=world.id,
            kind="agent",
            machine_id=machine_id,
            role="member",
            state="active",
            revision=1,
        )
        rows.add("workspace_event_cursors", member_id=member_id, member_revision=1)
        self._join(agent, scope_id, None, self.then)
        add_token(rows, world.token(agent), member_id)
        add_token(rows, world.token(f"machine {number}"), machine_id)
        for seq in range(1, (QUIET_MESSAGES if number else world.activities) + 1):
            is_old = not number and seq <= world.activities // 2
            rows.add(
                "scope_fanout_outbox",
                machine_id=machine_id,
                created_at=self.sent_at(seq) - (LONG_AGO if is_old else 0),
                scope_id=scope_id,
                seq=seq,
                agent_member_id=member_id,
                reason="auto-wake",
                status="queued",
            )

    @property
    def _stream_length(self) -> int:
        return self.world.history // 2

    def _long_stream(self) -> None:
        """A row for each event, the older half past retention; and clients, half of them idle."""
        world, member_id = self.world, self.world.member("veteran")
        length, old = self._stream_length, self.then - LONG_AGO
        for seq in range(1, length + 1):
            row = StreamRow(seq, seq, seq, [Span(world.hot, seq, 1, seq - 1, 1)])
            segments = row.to_stored(member_id, 0).segments
            self.rows.add(
                "im_stream_events",
                member_id=member_id,
                first_event_seq=seq,
                last_event_seq=seq,
                nonce=seq,
                segments=segments,
                created_at=old if seq <= length // 2 else self.then,
            )
        for number in range(world.scopes):
            client = {
                "member_id": member_id if number % 3 == 0 else world.member(number),
                "client_id": f"device {number}",
                "updated_at": old if number % 2 else self.then,
            }
            position = length if number % 3 == 0 else 0
            self.rows.add("im_stream_cursors", **client, acked_event_seq=position)
            self.rows.add("message_sync_cursors", **client, event_seq=position)
