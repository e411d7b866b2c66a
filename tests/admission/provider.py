"""A stand-in identity provider on loopback: it publishes keys and signs tokens."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import jwt
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, rsa

ISSUER, AUDIENCE = "https://id.example.test/", "agentteam"
NEW_KEY = {
    "RS256": lambda: rsa.generate_private_key(65537, 2048),
    "ES256": lambda: ec.generate_private_key(ec.SECP256R1()),
    "ES384": lambda: ec.generate_private_key(ec.SECP384R1()),
    "EdDSA": ed25519.Ed25519PrivateKey.generate,
}


class IdentityProvider:
    def __init__(self, tls=None):
        self.keys, self.more_jwks, self.fetches, self.broken_answer = {}, [], 0, None
        provider = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                provider.fetches += 1
                self.send_response(200)
                self.end_headers()
                self.wfile.write(provider.broken_answer or json.dumps(provider.jwks()).encode())

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}/jwks"
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
            self.url = self.url.replace("http://127.0.0.1", "https://localhost")

    def add_key(self, key_id, algorithm="ES256"):
        self.keys[key_id] = (algorithm, NEW_KEY[algorithm]())

    def jwks(self):
        keys = [
            jwt.get_algorithm_by_name(name).to_jwk(key.public_key(), as_dict=True) | {"kid": key_id}
            for key_id, (name, key) in self.keys.items()
        ]
        return {"keys": keys + self.more_jwks}

    def token(self, key_id="main", *, signed_with=None, **changes):
        """A claim set to None is left out."""
        claims = {"iss": ISSUER, "aud": AUDIENCE, "sub": "someone", "exp": time.time() + 3_600}
        claims = {name: value for name, value in (claims | changes).items() if value is not None}
        algorithm, key = signed_with or self.keys[key_id]
        return jwt.api_jws.encode(json.dumps(claims).encode(), key, algorithm, {"kid": key_id})

    def __enter__(self):
        self.add_key("main")
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *exception):
        self._server.shutdown()
        self._server.server_close()
