import pytest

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


@pytest.mark.parametrize("path", ["/nothing", "/api/v1/nothing", "/web/app.js"])
def test_other_paths_get_the_json_404(server, path):
    assert refusal(call(server, None, "GET", path)) == (404, "not_found")
