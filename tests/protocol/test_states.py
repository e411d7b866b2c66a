"""Every input in every state of a socket."""

from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agentteam.im.stream.protocol import IllegalTransition, Input, Session, State
from agentteam.wire.frames import Ack
from tests.protocol.test_session import GENERATION, seeded

CONNECTING, REPLAYING, LIVE, CLOSED = STATES = get_args(State)
ILLEGAL = None

# How each input is given, and where it leads from connecting, replaying, live and closed.
CASES = {
    "hello": (lambda s: s.move_to("hello", 5), [REPLAYING, ILLEGAL, ILLEGAL, CLOSED]),
    "page": (lambda s: s.take("page", s.position + 1, 9), [ILLEGAL, REPLAYING, ILLEGAL, CLOSED]),
    "caught_up": (lambda s: s.on("caught_up"), [ILLEGAL, LIVE, ILLEGAL, CLOSED]),
    "push": (lambda s: s.take("push", s.position + 1, 9), [ILLEGAL, REPLAYING, LIVE, CLOSED]),
    "fell_behind": (lambda s: s.take("push", 8, 9), [CONNECTING, REPLAYING, REPLAYING, CLOSED]),
    "ack": (lambda s: s.ack(Ack(0)), [ILLEGAL, REPLAYING, LIVE, CLOSED]),
    "resume": (lambda s: s.move_to("resume", 2), [ILLEGAL, REPLAYING, REPLAYING, CLOSED]),
    "snapshot": (lambda s: s.snapshot_required("cursor_expired"), [CLOSED] * 4),
    "close": (lambda s: s.on("close"), [CLOSED] * 4),
}


def session_in(state):
    session = Session("laptop", GENERATION, now=0)
    for happened in ["hello", "caught_up", "close"][: STATES.index(state)]:
        CASES[happened][0](session)
    assert session.state == state
    return session


@pytest.mark.parametrize("state", STATES)
@pytest.mark.parametrize("happened", get_args(Input))
def test_every_input_in_every_state(state, happened):
    session, (give, outcomes) = session_in(state), CASES[happened]
    before, expected = (session.state, session.position), outcomes[STATES.index(state)]
    if expected is ILLEGAL:
        with pytest.raises(IllegalTransition):
            give(session)
        assert (session.state, session.position) == before
    else:
        give(session)
        assert session.state == expected


@pytest.mark.parametrize("state", [CONNECTING, CLOSED])
def test_no_event_is_taken_before_hello_or_after_the_close(state):
    session = session_in(state)
    assert not any(session.take("push", first, first) for first in range(1, 10))


@pytest.mark.parametrize(("state", "cause"), [(CONNECTING, "hello"), (LIVE, "resume")])
def test_what_was_numbered_before_a_client_asked_is_read_anew(state, cause):
    session = session_in(state)
    session.move_to(cause, 2, head=4)
    assert not session.take("push", 3, 4)
    assert session.state == REPLAYING
    assert session.take("page", 3, 4)
    assert session.take("push", 5, 6)


def test_a_push_of_what_replay_has_sent_leaves_the_socket_live():
    session = session_in(LIVE)
    assert not session.take("push", 4, 5)
    assert session.state == LIVE


@seeded
@given(
    st.lists(st.tuples(st.sampled_from(["push", "page"]), st.integers(1, 12), st.integers(0, 3)))
)
def test_racing_pushes_and_pages_never_repeat_or_skip_an_event(offers):
    session, taken = session_in(REPLAYING), []
    for source, first, more in offers:
        if session.take(source, first, first + more):
            taken += range(first, first + more + 1)
    assert taken == list(range(6, session.position + 1))
