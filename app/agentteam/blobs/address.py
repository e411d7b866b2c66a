"""Where blobs are kept, as `AGENTTEAM_FILES_URL` says it."""

import re
from pathlib import Path
from urllib.parse import parse_qsl, unquote

from agentteam.blobs.backend import Backend, BucketAddress
from agentteam.blobs.folder import Folder

_S3 = re.compile(
    r"(?i:s3)://(?P<key>[^:]+):(?P<secret>.+)@(?P<bucket>[a-z0-9][a-z0-9._-]+)"
    r"(?P<prefix>(/(?!\.\.?(?:[/?]|$))[\w.-]+)*)/?(\?(?P<options>.*))?"
)
_OPTIONS = {"endpoint": r"https?://[\w.:\[\]-]+(/[\w./-]*)?", "region": r"[\w-]+"}


def parse_address(url: str) -> Path | BucketAddress:
    """Its `ValueError` never repeats the URL, which may hold a secret."""
    url = url.strip()
    if not url.lower().startswith("s3:"):
        path = unquote(url[len("file://") :]) if url.lower().startswith("file://") else url
        if not re.match("/|~/", path):
            raise ValueError("must be a folder's absolute path, or s3://KEY:SECRET@bucket")
        return Path(path).expanduser()
    if (parts := _S3.fullmatch(url)) is None:
        raise ValueError("must have the form s3://KEY:SECRET@bucket/prefix, with both keys")
    options = dict(parse_qsl(parts["options"] or "", keep_blank_values=True))
    if not all(n in _OPTIONS and re.fullmatch(_OPTIONS[n], v) for n, v in options.items()):
        raise ValueError("takes only the options endpoint=https://host:port and region=NAME")
    keys = unquote(parts["key"]), unquote(parts["secret"])
    if not re.fullmatch("[!-~]+", keys[0]):
        raise ValueError("has an access key that is not printable ASCII")
    return BucketAddress(parts["bucket"], parts["prefix"].strip("/"), *keys, **options)


def open_backend(url: str | None, data_dir: Path) -> Backend:
    """Touches neither the disk nor the network."""
    address = parse_address(url) if url else data_dir / "files"
    if isinstance(address, Path):
        return Folder(address)
    from agentteam.blobs.bucket import Bucket  # Slow to import.

    return Bucket(address, data_dir)
