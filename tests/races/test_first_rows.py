"""Two servers find the same row absent, and both insert it."""


def test_a_dm_that_another_server_opens_first_is_the_same_dm(server, gate, background, alice, bob):
    request = {"type": "dm", "memberIds": [bob.id]}
    with gate.hold("INSERT INTO scopes", bob.id) as hold:
        late = background(alice.request, "POST", "/scopes", request)
        hold.wait()
        dm = bob.on(server).dm(alice)
    assert (late.result().status_code, late.result().json()["scopeId"]) == (200, dm)


def test_a_name_that_another_server_takes_first_is_taken(server, gate, background, alice, bob):
    alice.channel(visibility="public", name="earlier")
    request = {"type": "channel", "visibility": "public", "name": "alerts", "memberIds": []}
    with gate.hold("INSERT INTO channel_names", ", '')") as hold:
        late = background(alice.request, "POST", "/scopes", request)
        hold.wait()
        bob.on(server).channel(visibility="public", name="alerts")
    assert late.result().status_code == 409
