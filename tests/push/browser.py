"""A browser and its push service. It decrypts by RFC 8291, without the server's library."""

import base64
import json
import secrets

import jwt
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from tests.webhooks.kit import Listener

SUBSCRIPTIONS = "/api/v1/push/subscriptions"


def encoded(raw):
    return base64.urlsafe_b64encode(raw).decode().rstrip("=")


def public_key_in(point):
    return ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point)


class Keys:
    def __init__(self):
        self.key, self.auth = ec.generate_private_key(ec.SECP256R1()), secrets.token_bytes(16)
        self.point = self.key.public_key().public_bytes(
            Encoding.X962, PublicFormat.UncompressedPoint
        )
        self.json = {"p256dh": encoded(self.point), "auth": encoded(self.auth)}

    def decrypt(self, body):
        salt, sender, sealed = body[:16], body[21:86], body[86:]
        shared = self.key.exchange(ec.ECDH(), public_key_in(sender))
        seed = HKDF(SHA256(), 32, self.auth, b"WebPush: info\0" + self.point + sender).derive(
            shared
        )
        key = HKDF(SHA256(), 16, salt, b"Content-Encoding: aes128gcm\0").derive(seed)
        nonce = HKDF(SHA256(), 12, salt, b"Content-Encoding: nonce\0").derive(seed)
        return AESGCM(key).decrypt(nonce, sealed, None).rstrip(b"\0").removesuffix(b"\2")


class Browser(Listener):
    def __init__(self):
        super().__init__()
        self.keys, self.endpoint = Keys(), f"{self.url}/{secrets.token_hex(8)}"

    def subscribe(self, person, **more):
        self.server_key = person.get("/api/v1/push/key")["publicKey"]
        fields = {"endpoint": self.endpoint, "expirationTime": None, "keys": self.keys.json}
        return person.post(SUBSCRIPTIONS, **fields, **more)

    def push(self):
        """The next one, checked as a push service would check it."""
        request = self.last = self.next()
        scheme, _, rest = request.headers["authorization"].partition(" ")
        fields = dict(field.strip().split("=") for field in rest.split(","))
        assert (scheme, fields["k"]) == ("vapid", self.server_key)
        key = public_key_in(base64.urlsafe_b64decode(self.server_key + "="))
        jwt.decode(
            fields["t"], key, ["ES256"], audience=self.url, options={"require": ["exp", "sub"]}
        )
        assert request.headers["content-encoding"] == "aes128gcm" and len(request.body) <= 4096
        return json.loads(self.keys.decrypt(request.body))

    def texts(self, count):
        return sorted(self.push()["preview"]["text"] for _ in range(count))
