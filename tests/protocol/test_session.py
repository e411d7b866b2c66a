"""The rules of a connection, with no socket and no clock."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agentteam.im.events.encoding import stream_cursor
from agentteam.im.stream.close_codes import CloseCode
from agentteam.im.stream.protocol import (
    MAX_SENT_IDS,
    PING_SECONDS,
    SILENCE_SECONDS,
    STALL_SECONDS,
    LookUpId,
    Session,
    Start,
)
from agentteam.wire import frames

GENERATION, OTHER_GENERATION = "gen_" + "a" * 20, "gen_" + "b" * 20
NONCE = 0xBEEF
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)


def cursor(event_seq, generation=GENERATION):
    return stream_cursor(generation, event_seq, NONCE)


def required(reason):
    return frames.SnapshotRequired(reason, GENERATION)


def opened(checkpoint=(0, 0), sent=0):
    session = Session("laptop", GENERATION, now=0)
    session.move_to("hello", session.start(None, checkpoint).event_seq)
    session.highest_sent = max(session.highest_sent, sent)
    return session


def give(session, kind, now=0, **fields):
    return session.receive(json.dumps({"kind": kind, **fields}), now)


@pytest.mark.parametrize(
    ("url_cursor", "checkpoint", "expected"),
    [
        (None, None, required("no_cursor")),
        (None, (0, 0), Start(0, None)),
        (None, (7, 3), Start(7, None)),
        (cursor(5), None, Start(5, NONCE)),
        (f" {cursor(5)}\r\n", None, Start(5, NONCE)),
        (cursor(5), (9, 0), Start(5, NONCE)),
        (cursor(9), (5, 0), Start(9, NONCE)),
        (cursor(5), (9, 5), Start(5, NONCE)),
        (cursor(4), (9, 5), Start(5, None)),
        (cursor(5, OTHER_GENERATION), (9, 0), required("cursor_invalid")),
        (cursor(-1), (9, 0), required("cursor_invalid")),
        (cursor(10**30), None, required("cursor_invalid")),
        (cursor("५"), None, required("cursor_invalid")),
        ("42", None, required("cursor_invalid")),
    ],
)
def test_where_a_connection_starts(url_cursor, checkpoint, expected):
    assert Session("laptop", GENERATION, now=0).start(url_cursor, checkpoint) == expected


@pytest.mark.parametrize("session", [{}, {"sent": 9}, {"checkpoint": (4, 4), "sent": 9}])
@pytest.mark.parametrize(
    ("kind", "fields", "expected"),
    [
        ("pong", {}, frames.Pong()),
        ("pong", {"addedLater": [1]}, frames.Pong()),
        ("typing", {"scopeId": "s"}, frames.Typing("s")),
        ("subscribeVisibleScope", {"scopeId": "s"}, frames.Subscribe("s", "active")),
        (
            "subscribeVisibleScope",
            {"scopeId": "s", "mode": "prefetch"},
            frames.Subscribe("s", "prefetch"),
        ),
        ("unsubscribeVisibleScope", {"scopeId": "s"}, frames.Unsubscribe("s")),
        ("resume", {"afterEventSeq": 6}, frames.Resume(6)),
    ],
)
def test_frames_that_are_taken_whatever_was_sent_or_acked(session, kind, fields, expected):
    assert give(opened(**session), kind, **fields) == expected


def test_an_ack_lies_between_the_checkpoint_and_what_was_sent():
    session = opened(checkpoint=(3, 0), sent=9)
    assert give(session, "ack", ackedEventSeq=2).code == "ack_regressed"
    assert give(session, "ack", ackedEventSeq=10).code == "ack_ahead"
    for seq in (3, 9, 9):
        assert give(session, "ack", ackedEventSeq=seq) == frames.Ack(seq)
    assert give(session, "ack", ackedEventSeq=8).code == "ack_regressed"


def ack(session, seq, event_id):
    return give(session, "ack", ackedEventSeq=seq, ackedEventId=event_id)


def test_an_ack_may_name_only_the_event_that_was_sent_under_its_number():
    session = opened(checkpoint=(4, 0))
    session.note_sent(6, ["e5", "e6"])
    session.note_sent(9, ["e7", None, "e9"])
    assert ack(session, 6, "e5").code == "ack_mismatch"
    assert session.acked == 4
    for seq in (5, 7, 7):
        assert ack(session, seq, f"e{seq}") == frames.Ack(seq, acked_event_id=f"e{seq}")
    assert ack(session, 7, "e9").code == "ack_mismatch"
    assert ack(session, 8, "e7") == frames.Ack(8), "a skipped number has no id to check or store"
    assert ack(session, 9, None) == frames.Ack(9)


def test_an_id_that_is_not_in_memory_is_looked_up():
    session = opened(checkpoint=(4, 0))
    session.note_sent(6, ["e5", "e6"])
    assert isinstance(ack(session, 4, "e4"), LookUpId), "an earlier socket sent it"
    session.move_to("resume", 4)
    session.note_sent(5, ["e5"])
    wanted = ack(session, 6, "e6")
    assert isinstance(wanted, LookUpId), "it was sent before the rewind"
    assert session.acked == 4
    session.looked_up_ids = {6: "e6"}
    assert ack(session, 6, "e5").code == "ack_mismatch"
    assert session.ack(wanted.ack) == frames.Ack(6, acked_event_id="e6")


def test_only_the_newest_ids_are_kept_for_a_client_that_does_not_ack():
    session = opened()
    for seq in range(1, MAX_SENT_IDS + 6):
        session.note_sent(seq, [f"e{seq}"])
    assert isinstance(ack(session, 5, "e5"), LookUpId)
    assert ack(session, 6, "e6") == frames.Ack(6, acked_event_id="e6")


@seeded
@given(st.lists(st.tuples(st.sampled_from(["send", "ack", "resume"]), st.integers(0, 30))))
def test_the_checkpoint_is_the_highest_ack_of_something_sent(steps):
    session, sent, valid = opened(), 0, [0]
    for action, seq in steps:
        if action == "send":
            session.highest_sent = sent = max(sent, seq)
        elif action == "resume":
            give(session, "resume", afterEventSeq=seq)
        else:
            is_taken = isinstance(give(session, "ack", ackedEventSeq=seq), frames.Ack)
            assert is_taken == (max(valid) <= seq <= sent)
            valid += [seq] * is_taken
        assert session.acked == max(valid)


def test_resume_rewinds_past_an_ack_but_not_past_the_fence():
    session = opened(checkpoint=(8, 5))
    assert give(session, "resume", afterEventSeq=6) == frames.Resume(6)
    assert give(session, "resume", afterEventSeq=0) == frames.Resume(5)


@pytest.mark.parametrize(("kind", "field"), [("ack", "ackedEventSeq"), ("resume", "afterEventSeq")])
def test_a_frame_of_another_client_or_generation_changes_nothing(kind, field):
    session, at = opened(sent=9), {field: 5}
    assert give(session, kind, **at, clientId="phone").code == "client_mismatch"
    other = opened(sent=9)
    assert give(other, kind, **at, cursorGeneration=OTHER_GENERATION) == required("cursor_invalid")
    assert (session.acked, other.acked, other.state) == (0, 0, "closed")
    taken = give(session, kind, **at, clientId="laptop", cursorGeneration=GENERATION)
    assert isinstance(taken, frames.Ack | frames.Resume)


@pytest.mark.parametrize(
    "text",
    [
        None,
        "",
        "pong",
        "null",
        "[]",
        "{}",
        '{"kind":"hello"}',
        '{"kind":"pong"}{"kind":"pong"}',
        '{"kind":"ack"}',
        '{"kind":"ack","ackedEventSeq":"1"}',
        '{"kind":"ack","ackedEventSeq":-1}',
        '{"kind":"ack","ackedEventSeq":1.5}',
        '{"kind":"ack","ackedEventSeq":1e999}',
        '{"kind":"resume","afterEventSeq":9007199254740992}',
        '{"kind":"resume","afterEventSeq":' + "9" * 5_000 + "}",
        '{"kind":"typing","scopeId":"\\ud800"}',
        '{"kind":"typing","scopeId":"\0"}',
        '{"kind":"subscribeVisibleScope","scopeId":"s","mode":"loud"}',
        '{"kind":"' + "x" * 60_000 + '"}',
        '{"x":' + "[" * 60_000,
    ],
    ids=lambda text: repr(text)[:60],
)
def test_a_bad_frame_gets_a_short_error(text):
    session = opened(sent=9)
    error = session.receive(text, 0)
    assert error.code == "bad_frame"
    assert 0 < len(error.message) <= 300
    assert session.acked == 0


@seeded
@given(
    st.dictionaries(
        st.sampled_from(["ackedEventSeq", "afterEventSeq", "scopeId", "clientId", "mode"]),
        st.none() | st.integers() | st.floats() | st.text() | st.lists(st.booleans()),
    ),
    st.sampled_from(["ack", "resume", "typing", "subscribeVisibleScope"]),
)
def test_any_frame_is_taken_as_its_kind_or_refused(fields, kind):
    assert give(opened(sent=9), kind, **fields).__struct_config__.tag in (kind, "error")


def test_pings_come_once_an_interval():
    session = opened()
    due = [now for now in range(int(3 * PING_SECONDS)) if session.take_ping(now)]
    assert due == [PING_SECONDS, 2 * PING_SECONDS]


def test_a_client_may_miss_one_ping_before_it_counts_as_silent():
    session = opened()
    assert session.overdue(2 * PING_SECONDS) is None
    assert session.overdue(SILENCE_SECONDS + 1) == CloseCode.SILENT


@pytest.mark.parametrize("kind", ["pong", "nonsense"])
def test_any_frame_breaks_the_silence(kind):
    session = opened()
    give(session, kind, now=100)
    assert session.overdue(100 + SILENCE_SECONDS) is None
    assert session.overdue(101 + SILENCE_SECONDS) == CloseCode.SILENT


def test_a_client_that_stops_reading_is_too_slow_even_if_it_talks():
    session = opened()
    session.blocked_since = 5
    give(session, "pong", now=5 + STALL_SECONDS)
    assert session.overdue(5 + STALL_SECONDS) is None
    assert session.overdue(6 + STALL_SECONDS) == CloseCode.TOO_SLOW


def test_the_codes_after_which_a_client_must_not_reconnect():
    final = {code.name for code in CloseCode if code >= 4400}
    assert final == {"TOKEN_REVOKED", "MEMBER_REMOVED", "REPLACED", "UPGRADE_REQUIRED"}
