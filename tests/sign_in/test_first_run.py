from concurrent.futures import ThreadPoolExecutor

from agentteam import bootstrap
from agentteam.settings import Settings
from tests.sign_in.kit import (
    API,
    PASSWORD,
    accept,
    anonymous,
    channels_of,
    new_login,
    own,
    person_of,
    set_up_codes,
)
from tests.support.team import Person, call, refusal, succeeded


def set_up(server, code):
    account = {"name": "Ada", "login": new_login(), "password": PASSWORD}
    return anonymous(server, "/set-up", code=code, workspaceName="Acme", **account)


def test_one_account_comes_of_all_the_printed_links(start_server):
    server = start_server(workspace_creators="chosen")
    another_servers = bootstrap.set_up_code(Settings(database_url=server.database_url))
    codes, early = [*set_up_codes(server), another_servers], Person.new_user(server)
    assert len(set(codes)) == 2
    assert anonymous(server, "/sessions", code=codes[0]).status_code == 401
    assert set_up(server, early.post(own(early, "sign-in-links"))["code"]).status_code == 404
    with ThreadPoolExecutor(4) as threads:
        answers = sorted(threads.map(set_up, [server] * 4, codes * 2), key=lambda a: a.status_code)
    assert [answer.status_code for answer in answers] == [201, 404, 404, 404]

    ada = person_of(server, answers[0])
    assert (ada.get("")["name"], ada.get("")["role"]) == ("Acme", "owner")
    [general] = ada.get("/scopes")["scopes"]
    invitation = ada.post("/invitations")
    newcomer = person_of(server, accept(server, invitation["code"]))
    assert general["name"] == "general" and channels_of(newcomer) == {general["scopeId"]}

    server.configure(passwords="off")
    server.restart()
    methods = succeeded(call(server, None, "GET", API + "/sign-in-methods"))
    assert methods == {"password": False, "sso": False}
    for answer in (
        accept(server, invitation["code"]),
        anonymous(server, "/sessions", login="ada", password=PASSWORD),
        early.request("POST", own(early, "password"), {"login": "early", "password": PASSWORD}),
    ):
        assert refusal(answer) == (403, "passwords_off")


def test_a_server_with_users_prints_none(company):
    assert company.server.log_text().count("is listening on") == 2
    assert len(set_up_codes(company.server)) == 1
