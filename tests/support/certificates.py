"""A private CA as `openssl req -x509` makes one, without the extensions that strict checks want."""

import ssl
from datetime import UTC, datetime, timedelta

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

PEM = serialization.Encoding.PEM


class PrivateCa:
    """`file` holds its certificate; `server_file` one for `localhost`, with the key."""

    def __init__(self, folder):
        ca_key, key = (ec.generate_private_key(ec.SECP256R1()) for _ in range(2))
        issuer, name = map(x509.Name.from_rfc4514_string, ("CN=Our CA", "CN=localhost"))
        now, day = datetime.now(UTC), timedelta(days=1)

        def certificate(subject, subject_key, serial, extension):
            builder = x509.CertificateBuilder(
                issuer, subject, subject_key.public_key(), serial, now - day, now + day
            )
            signed = builder.add_extension(extension, critical=False).sign(ca_key, hashes.SHA256())
            return signed.public_bytes(PEM)

        self.file, self.server_file = folder / "ca.pem", folder / "localhost.pem"
        self.file.write_bytes(certificate(issuer, ca_key, 1, x509.BasicConstraints(True, None)))
        self.server_file.write_bytes(
            certificate(name, key, 2, x509.SubjectAlternativeName([x509.DNSName("localhost")]))
            + key.private_bytes(
                PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
            )
        )

    def server_context(self):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(self.server_file)
        return context


def use_strict_defaults(monkeypatch):
    """Give any Python the default of 3.13."""
    create = ssl.create_default_context

    def create_strict(*args, **kwargs):
        context = create(*args, **kwargs)
        context.verify_flags |= ssl.VERIFY_X509_STRICT
        return context

    monkeypatch.setattr(ssl, "create_default_context", create_strict)
    monkeypatch.setattr(ssl, "_create_default_https_context", create_strict)
