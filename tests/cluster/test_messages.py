"""The bus's format, which servers of two versions share."""

import msgspec
import nats

from agentteam.cluster import messages
from agentteam.cluster.messages import FORMAT, Codec, Tails
from agentteam.im.commit import hints
from agentteam.im.commit.relay import message_of
from agentteam.storage import rows
from testkit.databases import run_sql
from testkit.waiting import eventually
from tests.support.operating import metric
from tests.support.team import Team

REVISED_COLUMNS = {
    *("id", "workspace_id", "type", "dm_member_ids", "parent_scope_id", "parent_message_id"),
    *("created_by", "created_at", "visibility", "name", "topic", "archived", "restored_seq"),
    *("restored_activity_seq", "member_count", "is_large", "revision", "roster_pos"),
}
"""These never change, or change only with the scope's revision."""


def numbered(row_type):
    return row_type(**{name: n for n, name in enumerate(sorted(row_type.__struct_fields__))})


def test_every_column_of_a_scope_is_sent_or_covered_by_its_revision():
    assert set(rows.Scope.__struct_fields__) - set(Tails.__struct_fields__) == REVISED_COLUMNS


def test_the_format_stays_as_it_is_until_its_number_changes():
    scope = msgspec.structs.replace(
        numbered(rows.Scope),
        id="scp_1",
        revision=2,
        version=3,
        latest_seq=4,
        latest_activity_seq=5,
        latest_message_at=6,
        live_seq=7,
        live_author_id="mem_8",
        live_other_seq=9,
        markers_armed=True,
        search_queued=False,
    )
    membership = msgspec.structs.replace(numbered(rows.Membership), member_id="mem_a")
    published = [
        hints.ScopeChanged(scope, [membership], ["mem_b"], has_activity=True),
        messages.RoleChanged("mem_c"),
        messages.AccessRevoked("tok_d"),
        messages.PresenceChanged("wsp_e", "scp_f", "mem_g", "typing", 1),
        messages.DeliveriesQueued("mch_h", 11),
        messages.HintsLost(),
    ]
    [payload] = Codec("secret").pack("srv_1", 10, list(map(message_of, published)), 10_000)
    tails = [3, 4, 5, 6, 7, "mem_8", 9, True, False]
    assert msgspec.msgpack.decode(payload.rpartition(b".")[0]) == [
        *(2, "srv_1", 10, 15),
        [
            ["scope", "scp_1", 2, tails, True, ["mem_a"], ["mem_b"]],
            ["RoleChanged", "mem_c"],
            ["AccessRevoked", "tok_d"],
            ["PresenceChanged", "wsp_e", "scp_f", "mem_g", "typing", 1, False],
            ["DeliveriesQueued", "mch_h", 11],
            ["HintsLost"],
        ],
    ]


async def test_a_later_versions_additions_are_skipped_and_its_new_kinds_count_as_lost(with_bus):
    server = with_bus.b
    [(secret,)] = run_sql(
        with_bus.database_url, "SELECT secret FROM server_secrets WHERE name = 'history'"
    )
    eventually(lambda: metric(with_bus.a, "bus_connected") and metric(server, "bus_connected"))
    client = await nats.connect(with_bus.bus.url)
    try:
        tap = await client.subscribe(">")
        await client.flush()
        team = Team(with_bus.a)
        room, reader = team.owner.channel(), team.owner.on(server)
        while room.encode() not in (heard := await tap.next_msg(30)).data:
            pass

        async def publish(number, after, message):
            envelope = [number, "srv_later", after, after + 1, [message], "a new field"]
            payload = Codec(secret)._signer.sign(msgspec.msgpack.encode(envelope))
            await client.publish(heard.subject, payload)
            await client.flush()

        def unreadable():
            return metric(server, "hint_losses_total", cause="unreadable")

        with reader.follow() as device:
            await publish(FORMAT, 0, ["AccessRevoked", reader.id, "a new field"])
            assert device.close_code() == 4403
        assert unreadable() == 0
        await publish(FORMAT, 1, ["NewKind"])
        await publish(FORMAT + 1, 2, ["RoleChanged", reader.id])
        eventually(lambda: unreadable() == 2)
    finally:
        await client.close()
