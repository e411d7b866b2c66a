"""How the server checks the certificates of the database, the bus and the identity provider."""

import ssl


def client_context(ca_file: str | None = None) -> ssl.SSLContext:
    """Checks the chain, the dates and the host name. Without `ca_file` it trusts the system's
    certificates, which `SSL_CERT_FILE` and `SSL_CERT_DIR` replace."""
    context = ssl.create_default_context(cafile=ca_file)
    # Python 3.13 turns this on. It refuses a CA made with openssl's defaults, as private ones are.
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    return context
