"""deploy/nginx.conf, on a real nginx in front of two servers."""

import json
import ssl
from contextlib import ExitStack
from types import SimpleNamespace
from urllib.parse import quote

import httpx
import pytest
from websockets.sync.client import connect

from testkit import client
from testkit.databases import throwaway_database
from testkit.nats import NatsServer
from testkit.nginx import Nginx
from testkit.server import ServerProcess
from testkit.waiting import WAIT_SECONDS, eventually
from tests.support.certificates import PrivateCa
from tests.support.operating import metric, samples
from tests.support.team import Team, bodies, call, path_of, refusal

TOKEN = "the-same-on-both-servers"


@pytest.fixture(scope="module")
def site(database_server_url, tmp_path_factory):
    folder = tmp_path_factory.mktemp("nginx")
    ca = PrivateCa(folder)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    tls.load_verify_locations(ca.file)
    # The threaded socket client writes while it reads TLS 1.3's tickets, and may lose its request.
    tls.maximum_version = ssl.TLSVersion.TLSv1_2
    with ExitStack() as running:
        url = running.enter_context(throwaway_database(database_server_url))
        bus = running.enter_context(NatsServer(folder))
        settings = {"bus_url": bus.url, "admin_token": TOKEN, "trusted_proxies": "127.0.0.1"}
        servers = [ServerProcess(folder / name, url, **settings) for name in "ab"]
        proxy = Nginx(folder, [server.port for server in servers], ca.server_file)
        proxy.admin_token = TOKEN
        for process in (*servers, proxy):
            running.enter_context(process)
        trusting = running.enter_context(httpx.Client(verify=tls, trust_env=False, timeout=60))
        running.enter_context(pytest.MonkeyPatch.context()).setattr(client, "_pool", trusting)
        yield SimpleNamespace(proxy=proxy, servers=servers, tls=tls)


def calls_served(site, in_a_workspace=True):
    return [
        sum(
            sample.value
            for sample in samples(server)
            if sample.name == "agentteam_requests_total"
            and ("{workspaceId}" in sample.labels["route"]) == in_a_workspace
        )
        for server in site.servers
    ]


def test_each_workspace_stays_on_one_server_and_both_get_some(site):
    homes = set()
    for _ in range(30):
        before, owner = calls_served(site), Team(site.proxy).owner
        room = owner.channel()
        machine = owner.post("/machines", name="box")
        daemon_url = f"{site.proxy.ws_url}{owner.base}/daemon/stream"
        as_a_browser = {"subprotocols": ["agentteam.v1", f"bearer.{machine['token']}"]}
        with (
            owner.follow(ssl=site.tls) as device,
            connect(daemon_url, ssl=site.tls, proxy=None, **as_a_browser) as daemon,
        ):
            daemon.send('{"kind": "ready"}')
            assert json.loads(daemon.recv(WAIT_SECONDS))["kind"] == "ready.ok"
            device.until_message(owner.send(room, "hello"))
            owner.has_unread()
            [home] = [at for at, count in enumerate(calls_served(site)) if count > before[at]]
            for gauge in ("sockets", "daemons"):
                eventually(
                    lambda gauge=gauge, home=home: (
                        [metric(server, gauge) for server in site.servers] == [home == 0, home == 1]
                    )
                )
        homes.add(home)
        if len(homes) == 2:
            return
    pytest.fail("one server got every workspace")


def test_routes_without_a_workspace_work_on_any_server(site):
    owner = Team(site.proxy).owner
    room, cursor = owner.channel(), owner.sync_cursor()
    message = owner.send(room, "hello")
    before = calls_served(site, in_a_workspace=False)
    for _ in range(30):
        assert owner.sync(cursor)["scopes"][0]["messages"] == [message]
    after = calls_served(site, in_a_workspace=False)
    assert all(now > then for now, then in zip(after, before, strict=True))
    assert len(owner.get("/api/v1/workspaces")["workspaces"]) == 1
    assert "<html" in call(site.proxy, None, "GET", "/").text
    assert call(site.proxy, TOKEN, "GET", "/metrics").status_code == 404


def test_the_largest_requests_and_odd_paths_pass_unchanged(site):
    owner = Team(site.proxy).owner
    room, text = owner.channel(), "🙂" * 40_000
    path = f"{owner.base}/scopes/{room}/messages"
    escaped = json.dumps({"body": text}).encode()
    for content in (escaped, iter([escaped[:300_000], escaped[300_000:]])):
        answer = call(site.proxy, owner.token, "POST", path, content=content)
        message = answer.json()["message"]
        assert message["body"] == text
    too_long = call(site.proxy, owner.token, "POST", path, content=b" " * (512 * 1024 + 1))
    assert refusal(too_long) == (413, "too_large")
    cookie = {"Cookie": "x" * 60_000}
    assert client.request("GET", site.proxy.url + path, owner.token, headers=cookie).is_success

    reactions, odd = path_of(message) + "/reactions", "a//b %2F?#"
    assert owner.post(reactions, reaction=odd)["own"] == [odd]
    assert owner.delete(f"{reactions}/{quote(odd, safe='')}")["own"] == []
    owner.get("/search", q="confidential")
    eventually(lambda: "/search 200" in site.proxy.access_log.read_text())
    assert "confidential" not in site.proxy.access_log.read_text()


def test_a_workspace_moves_when_its_server_dies(site):
    owner = Team(site.proxy).owner
    before, room = calls_served(site), owner.channel()
    home, other = site.servers[:: 1 if calls_served(site)[0] > before[0] else -1]
    try:
        with owner.follow(ssl=site.tls) as device:
            device.until_message(owner.send(room, "before"))
            home.kill()
            device.close_code()
        owner.send(room, "after")
        with owner.follow(device.cursor, ssl=site.tls) as device:
            assert bodies(device.until_type("message.created")) == ["after"]
        other.kill()
        refused = owner.request("GET", "")
        assert (refusal(refused), refused.headers["retry-after"]) == ((503, "unavailable"), "1")
    finally:
        for server in site.servers:
            server.kill()
            server.launch()
        for server in site.servers:
            server.wait_until_ready()
    assert eventually(lambda: owner.request("GET", "").is_success)


def test_a_file_passes_through_whatever_its_size(site):
    owner = Team(site.proxy).owner
    content = bytes(range(256)) * 12_000
    file_id = owner.upload(owner.channel(), content)
    assert owner.download(file_id).content == content
    assert owner.download(file_id, Range="bytes=-3").content == content[-3:]


def test_a_webhooks_secret_stays_out_of_the_logs(site):
    owner = Team(site.proxy).owner
    url = owner.post(f"/scopes/{owner.channel()}/webhooks", name="alerts")["url"]
    assert client.request("POST", url, json={"text": "hi"}).text == "ok"
    assert client.request("POST", url, content=b"x" * 600_000).status_code == 413
    eventually(lambda: "/hooks/ 413" in site.proxy.access_log.read_text())
    assert url.rpartition("/")[2] not in site.proxy.access_log.read_text() + site.proxy.log_text()
