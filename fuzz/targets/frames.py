"""What a client sends on an event socket, and a daemon on its own."""

import msgspec
from semver import Version

from agentteam.agents.daemon import read_frame
from agentteam.im.stream.protocol import READING_FRAMES, LookUpId, Session
from agentteam.versions import MAX_VERSION_CHARACTERS, sanitize_version, upgrade_reason
from agentteam.wire.agents import DaemonClientFrame, Ready
from agentteam.wire.frames import Ack, ErrorFrame, Resume, SnapshotRequired
from fuzz.shapes import Json, text_of
from fuzz.target import Target
from fuzz.targets.samples import GENERATION, SCOPE, require_storable

ACKED, FENCE, SENT = 5, 3, 10
WORDS = (*'{}[]":,', "\\u", "\\ud800", "\\u0000", "1e9", ".0", "-", "+", "v", "null")


def _session(*, is_read_only: bool = False) -> Session:
    session = Session("phone", GENERATION, 0, is_read_only)
    session.start(None, (ACKED, FENCE))
    session.move_to("hello", 7)
    session.note_sent(SENT, ["evt_8", None, "evt_10"])
    return session


def _check_refusal(refusal: ErrorFrame) -> None:
    assert 0 < len(refusal.message) <= 300
    msgspec.json.encode(refusal)


def _receive(data: bytes) -> tuple[Session, object]:
    session = _session()
    return session, session.receive(text_of(data), 0)


def _check_received(data: bytes, received: tuple[Session, object]) -> None:
    session, answer = received
    assert session.acked == (answer.acked_event_seq if isinstance(answer, Ack) else ACKED)
    assert ACKED <= session.acked <= SENT
    assert (session.state == "closed") == isinstance(answer, SnapshotRequired)
    if isinstance(answer, ErrorFrame):
        _check_refusal(answer)
    elif not isinstance(answer, LookUpId | SnapshotRequired):
        assert not isinstance(answer, Resume) or FENCE <= answer.after_event_seq < 2**53
        assert _receive(msgspec.json.encode(answer))[1] == answer
    allowed = _session(is_read_only=True).receive(text_of(data), 0)
    assert isinstance(allowed, (*READING_FRAMES, ErrorFrame, LookUpId, SnapshotRequired))


STREAM = Target(
    _receive,
    _check_received,
    Json(
        [
            {"kind": "ack", "ackedEventSeq": 8, "ackedEventId": "evt_8", "clientId": "phone"},
            {"kind": "ack", "ackedEventSeq": 6, "ackedEventId": "evt_6"},
            {"kind": "resume", "afterEventSeq": 9, "cursorGeneration": GENERATION},
            {"kind": "subscribeVisibleScope", "scopeId": SCOPE, "mode": "prefetch"},
            {"kind": "unsubscribeVisibleScope", "scopeId": SCOPE},
            {"kind": "typing", "scopeId": SCOPE},
            {"kind": "pong", "more": [{"a": 1}]},
        ],
        WORDS,
    ),
)


def _check_daemon_frame(_: bytes, frame: DaemonClientFrame | ErrorFrame) -> None:
    if isinstance(frame, ErrorFrame):
        return _check_refusal(frame)
    assert read_frame(msgspec.json.encode(frame).decode()) == frame
    if isinstance(frame, Ready):
        version = sanitize_version(frame.daemon_version)
        require_storable(version)
        assert len(version) <= MAX_VERSION_CHARACTERS
        is_refused = upgrade_reason(version, Version(1, 2, 0)) is not None
        typed = (frame.daemon_version or "").strip()
        assert is_refused == (upgrade_reason(typed, Version(1, 2, 0)) is not None)
    return None


DAEMON = Target(
    lambda data: read_frame(text_of(data)),
    _check_daemon_frame,
    Json(
        [
            {"kind": "ready", "daemonVersion": "agentteam/v1.4.0-rc.1+build", "window": 10},
            {"kind": "ack", "deliveryId": "dlv_" + "f" * 20},
            {"kind": "ping", "more": [{"a": 1}]},
        ],
        WORDS,
    ),
)
