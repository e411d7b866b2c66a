"""Blobs as objects in an S3 bucket."""

import tempfile
from collections.abc import Generator, Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import timedelta
from pathlib import Path
from typing import IO, TYPE_CHECKING

from obstore.exceptions import BaseError
from obstore.store import S3Store

from agentteam.blobs.backend import CHUNK_BYTES, BucketAddress, Entry

if TYPE_CHECKING:
    from obstore.store import S3Credential

PART_BYTES = 5 * 1024 * 1024
"""The least that S3 takes. An upload holds a few parts in memory."""


class Bucket:
    """It signs with the URL's keys alone, so the client never looks for others in the environment
    or at a cloud's metadata address."""

    def __init__(self, address: BucketAddress, staging_folder: Path) -> None:
        def credentials() -> "S3Credential":
            return {
                "access_key_id": address.access_key,
                "secret_access_key": address.secret_key,
                "expires_at": None,
            }

        endpoint = (address.endpoint or f"https://s3.{address.region}.amazonaws.com").rstrip("/")
        self._name = f"{endpoint}/{address.bucket}/{address.prefix}".rstrip("/")
        self._staging_folder = staging_folder
        self._store = S3Store(
            address.bucket,
            prefix=address.prefix or None,
            credential_provider=credentials,
            region=address.region,
            # Both, or an `AWS_*` variable meant for another program would choose.
            endpoint=endpoint,
            aws_endpoint_url_s3=endpoint,
            disable_bulk_delete=True,  # Not every provider has it.
            client_options={
                "allow_http": endpoint.startswith("http:"),
                "connect_timeout": timedelta(seconds=5),
                "read_timeout": timedelta(seconds=60),
                "timeout": timedelta(days=1),  # A download lasts as long as its reader takes.
            },
            retry_config={"max_retries": 3, "retry_timeout": timedelta(seconds=15)},
        )

    def __str__(self) -> str:
        return self._name

    def staging(self) -> AbstractContextManager[IO[bytes]]:
        # Not the system's temporary folder, which may be in memory.
        self._staging_folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return tempfile.TemporaryFile(dir=self._staging_folder)

    def publish(self, staged: IO[bytes], key: str) -> None:
        staged.seek(0)
        with _as_os_errors():
            try:
                self._store.put(key, staged, chunk_size=PART_BYTES, max_concurrency=1)
            except FileNotFoundError:
                raise OSError("the bucket does not exist") from None

    def size(self, key: str) -> int:
        with _as_os_errors():
            return self._store.head(key)["size"]

    def read(self, key: str, span: range | None = None) -> Generator[bytes, None, None]:
        with _as_os_errors():
            found = self._store.get(key, options={"range": (span.start, span.stop)} if span else {})
            yield from map(bytes, found.stream(min_chunk_size=CHUNK_BYTES))

    def delete(self, key: str) -> None:
        with _as_os_errors():
            self._store.delete(key)

    def entries(self, prefix: str) -> Iterator[Entry]:
        with _as_os_errors():
            for page in self._store.list(prefix):
                yield from (Entry(meta["path"][len(prefix) + 1 :], meta["size"]) for meta in page)

    def sweep_staging(self) -> None:
        """Its staged files have no names, and so end with their process."""


@contextmanager
def _as_os_errors() -> Iterator[None]:
    try:
        yield
    except BaseError as error:
        raise OSError(" ".join(str(error).partition("\n\nDebug source")[0].split())) from None
