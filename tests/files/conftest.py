import secrets

import pytest

from testkit.minio import MinioServer


@pytest.fixture(scope="session")
def minio(tmp_path_factory):
    with MinioServer(tmp_path_factory.mktemp("minio")) as process:
        yield process


@pytest.fixture(params=["folder", "s3"])
def files_url(request, tmp_path):
    """An empty store of each kind."""
    if request.param == "folder":
        return str(tmp_path / "store")
    return request.getfixturevalue("minio").url(f"tests/{secrets.token_hex(4)}")
