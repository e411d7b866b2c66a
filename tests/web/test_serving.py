import pytest

from agentteam.api.web import BUILT
from testkit import client
from tests.support.team import call, refusal


@pytest.mark.parametrize(
    ("path", "media_type"),
    [
        ("/", "text/html"),
        ("/app.js", "text/javascript"),
        ("/app.css", "text/css"),
        ("/icon.svg", "image/svg+xml"),
    ],
)
def test_files_come_under_a_strict_policy_and_are_revalidated(server, path, media_type):
    response = call(server, None, "GET", path)
    assert response.headers["content-type"].startswith(media_type)
    policy = response.headers["content-security-policy"]
    assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy
    assert "unsafe" not in policy
    assert response.headers["x-content-type-options"] == "nosniff"
    known = {"if-none-match": response.headers["etag"]}
    assert client.request("GET", server.url + path, headers=known).status_code == 304


@pytest.mark.parametrize("path", ["/nothing", "/api/v1/nothing", "/web/app.js", "/chunks/no.js"])
def test_other_paths_get_the_json_404(server, path):
    assert refusal(call(server, None, "GET", path)) == (404, "not_found")


@pytest.mark.parametrize(
    ("accepted", "encoding"),
    [("br, GZIP;q=0.5", "gzip"), ("gzip;q=0.0", None), ("identity", None)],
)
def test_chunks_are_cached_for_good_and_gzipped_if_that_is_accepted(server, accepted, encoding):
    chunk = min(BUILT.glob("chunks/*.js"))
    url = f"{server.url}/chunks/{chunk.name}"
    response = client.request("GET", url, headers={"accept-encoding": accepted})
    assert response.content == chunk.read_bytes()
    assert response.headers.get("content-encoding") == encoding
    assert response.headers["vary"] == "Accept-Encoding"
    assert "immutable" in response.headers["cache-control"]


def test_the_first_load_is_under_150_kb(alice, visit):
    channel = alice.channel()
    alice.send(channel, "# Some *Markdown*")
    tab = visit(alice, channel)
    tab.expect_messages("Some Markdown")
    sizes = tab.page.evaluate(
        """Object.fromEntries(performance.getEntries()
            .filter((entry) => entry.encodedBodySize && !entry.name.includes("/api/"))
            .map((entry) => [new URL(entry.name).pathname, entry.encodedBodySize]))"""
    )
    assert {"/", "/app.js", "/app.css"} <= sizes.keys()
    assert sum(sizes.values()) < 150_000, sizes
