"""A push as its service takes it: encrypted for the browser (RFC 8291), and signed (RFC 8292)."""

import base64
import hmac
from functools import cached_property
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from agentteam.clock import now_ms
from agentteam.storage import rows

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.asymmetric.ec import EllipticCurvePrivateKey

SIGNATURE_SECONDS = 12 * 3_600
"""Services refuse more than a day, and clocks differ."""


class Sealer:
    """The VAPID key derives from a secret in the database, so every server has the same one, and a
    backup keeps it."""

    def __init__(self, server_key: str, contact: str) -> None:
        self._server_key, self._contact = server_key, contact

    @cached_property
    def _private_key(self) -> "EllipticCurvePrivateKey":
        from cryptography.hazmat.primitives.asymmetric import ec

        seed = hmac.digest(self._server_key.encode(), b"vapid", "sha256")
        return ec.derive_private_key(int.from_bytes(seed) >> 1, ec.SECP256R1())  # Below the order.

    @cached_property
    def public_key(self) -> str:
        from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

        point = self._private_key.public_key().public_bytes(
            Encoding.X962, PublicFormat.UncompressedPoint
        )
        return base64.urlsafe_b64encode(point).decode().rstrip("=")

    def seal(self, to: rows.PushSubscription, content: bytes) -> tuple[dict[str, str], bytes]:
        """The headers and the body."""
        import http_ece
        from cryptography.hazmat.primitives.asymmetric import ec
        from py_vapid import Vapid02

        service = urlsplit(to.endpoint)
        claims = {
            "aud": f"{service.scheme}://{service.netloc}",
            "exp": now_ms() // 1000 + SIGNATURE_SECONDS,
            "sub": self._contact,
        }
        headers = Vapid02(self._private_key, {"no-strict": True}).sign(claims)
        body = http_ece.encrypt(
            content,
            private_key=ec.generate_private_key(ec.SECP256R1()),
            dh=to.public_key,
            auth_secret=to.auth_secret,
        )
        about = {"Content-Encoding": "aes128gcm", "Content-Type": "application/octet-stream"}
        return headers | about, body
