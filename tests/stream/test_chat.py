import pytest

from tests.support.team import Team, bodies, message_in


@pytest.mark.parametrize("batch", [False, True])
def test_two_people_chat_and_resume_after_kill(start_server, batch):
    server = start_server()
    team = Team(server)
    alice, bob = team.add("alice"), team.add("bob")
    room = alice.channel(bob)
    with alice.follow(batch=batch) as laptop, bob.follow(batch=batch) as phone:
        alice.send(room, "hello")
        answer = bob.send(room, "hi")
        for device in (laptop, phone):
            assert bodies(device.until_message(answer)) == ["hello", "hi"]
        unseen = alice.send(room, "confirmed just before the crash")
        server.kill()
    server.start()
    last = bob.send(room, "back")
    for person, device in ((alice, laptop), (bob, phone)):
        with person.follow(device.cursor, batch=batch) as resumed:
            assert [message_in(frame) for frame in resumed.until_message(last)] == [unseen, last]
