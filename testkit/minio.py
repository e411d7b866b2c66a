"""A real MinIO, as a child process."""

import secrets
import shutil
from pathlib import Path
from unittest import SkipTest

from testkit.client import raw_head
from testkit.ports import LOOPBACK
from testkit.process import Process

MINIO = shutil.which("minio")
BUCKET = "agentteam"


class MinioMissing(SkipTest):
    """pytest skips the test that raises it."""


class MinioServer(Process):
    """`with MinioServer(folder) as s3`, then give a server `files_url=s3.url("prefix")`."""

    probe, greeting = raw_head("GET", "/minio/health/cluster"), b"HTTP/1.1 200"

    def __init__(self, folder: Path) -> None:
        if MINIO is None:
            raise MinioMissing("minio is not installed (conda-forge: minio-server)")
        super().__init__(folder / "minio.log")
        self.secret = secrets.token_hex(8) + "/+"  # As in AWS's.
        (folder / "data" / BUCKET).mkdir(parents=True)
        self.command = [MINIO, "server", f"--address={LOOPBACK}:{self.port}", folder / "data"]
        self.env |= {
            "HOME": str(folder),
            "MINIO_ROOT_USER": "tester",
            "MINIO_ROOT_PASSWORD": self.secret,
            "MINIO_BROWSER": "off",
            "MINIO_UPDATE": "off",  # Or it would ask its makers for a newer version.
        }

    def url(self, prefix: str) -> str:
        endpoint = f"http://{LOOPBACK}:{self.port}"
        return f"s3://tester:{self.secret}@{BUCKET}/{prefix}?endpoint={endpoint}"

    def __exit__(self, *exception: object) -> None:
        self.kill()
