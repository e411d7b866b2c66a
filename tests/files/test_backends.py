"""A folder and a bucket keep the same promises."""

import os
import random
import time
from pathlib import Path

import pytest

from agentteam.blobs.address import open_backend, parse_address
from agentteam.blobs.backend import CHUNK_BYTES, BucketAddress, exists, put


@pytest.fixture
def backend(files_url, tmp_path):
    return open_backend(files_url, tmp_path)


def test_any_span_of_any_size_comes_back(backend):
    chance = random.Random(1)
    sizes = {f"kind/{size}": size for size in (0, 1, CHUNK_BYTES, CHUNK_BYTES + 1, 6_000_000)}
    for name, size in sizes.items():
        put(backend, f"top/{name}", content := chance.randbytes(size))
        assert b"".join(backend.read(f"top/{name}")) == content
        for _ in range(5 if size else 0):
            start, stop = sorted(chance.sample(range(size + 1), 2))
            assert b"".join(backend.read(f"top/{name}", range(start, stop))) == content[start:stop]
    put(backend, "topping/other", b"x")
    assert dict(backend.entries("top")) == sizes
    assert list(backend.entries("absent")) == []


def test_what_is_deleted_or_never_published_is_missing(backend):
    put(backend, "top/a", b"x")
    with backend.staging() as staged:
        staged.write(b"never published")
    for _ in range(2):
        backend.delete("top/a")
    assert not exists(backend, "top/a")
    with pytest.raises(FileNotFoundError):
        next(backend.read("top/a"))
    assert [*backend.entries("top"), *backend.entries("incoming")] == []


def test_a_folder_is_private_and_loses_only_abandoned_uploads(tmp_path):
    backend = open_backend(None, tmp_path)
    put(backend, "top/kind/a", b"x")
    assert {path.stat().st_mode & 0o077 for path in tmp_path.rglob("*")} == {0}
    with backend.staging() as old, backend.staging() as new:
        os.utime(old.name, (time.time() - 7_200,) * 2)
        backend.sweep_staging()
        assert [Path(file.name).exists() for file in (old, new)] == [False, True]


def test_a_bucket_names_its_failures_and_not_its_secret(minio, tmp_path):
    url = minio.url("x")
    for bad, cause in (
        (url.replace(minio.secret, "not-the-secret"), "SignatureDoesNotMatch"),
        (url.replace("@agentteam", "@absent"), "bucket does not exist"),
    ):
        with pytest.raises(OSError, match=cause) as failed:
            put(open_backend(bad, tmp_path), "a", b"x")
        assert "not-the-secret" not in str(failed.value) and minio.secret not in str(failed.value)


def test_another_programs_aws_variables_change_nothing(minio, tmp_path, monkeypatch):
    for name in ("ACCESS_KEY_ID", "SECRET_ACCESS_KEY", "SESSION_TOKEN"):
        monkeypatch.setenv(f"AWS_{name}", "other")
    monkeypatch.setenv("AWS_ENDPOINT_URL_S3", f"http://127.0.0.1:{minio.port}/other")
    backend = open_backend(minio.url("variables"), tmp_path)
    put(backend, "a", b"x")
    assert backend.size("a") == 1


def test_addresses():
    assert parse_address(" /srv/my files ") == parse_address("file:///srv/my%20files")
    assert parse_address("S3://k:a/b+c%40@bucket/x/y/?region=eu-west-1") == BucketAddress(
        "bucket", "x/y", "k", "a/b+c@", region="eu-west-1"
    )
    # Without keys, an S3 client would look for some at a cloud's metadata address.
    for bad in ("s3://bucket", "s3://k@bucket", "s3://k:@bucket", "files", "gs://k:hidden@bucket"):
        with pytest.raises(ValueError, match="KEY:SECRET"):
            parse_address(bad)
    for ending in ("/../x", "?endpoint=host", "?other=1"):
        with pytest.raises(ValueError) as refused:
            parse_address("s3://k:hidden@bucket" + ending)
        assert "hidden" not in str(refused.value)
