"""How a server is reached: by the environment's proxy and certificates, for calls and sockets."""

import os
import ssl
import urllib.request
from urllib.parse import quote, unquote, urlsplit

import certifi
import httpx

from agentteam_client.errors import AgentTeamError

LOOPBACK = ("localhost", "127.0.0.1", "::1")
PROXY_PORTS = {"http": 80, "https": 443, "socks5": 1080, "socks5h": 1080}


class Route:
    def __init__(self, url: httpx.URL) -> None:
        self.proxy_variable, self.proxy = _choose_proxy(url)
        self.proxy_uses_tls = (self.proxy or "").startswith("https:")
        self.tls = _tls_context() if url.scheme == "https" or self.proxy_uses_tls else None


def _choose_proxy(url: httpx.URL) -> tuple[str | None, str | None]:
    """Only the variable that applies is read, so a bad one for another scheme does no harm."""
    port = url.port or PROXY_PORTS[url.scheme]
    if url.host in LOOPBACK or urllib.request.proxy_bypass(f"{url.host}:{port}"):
        return None, None
    proxies = urllib.request.getproxies()
    for scheme in (url.scheme, "all"):
        if given := proxies.get(scheme, "").strip():
            variable = f"{scheme.upper()}_PROXY"
            try:
                return variable, _normalize_proxy(given)
            except (ValueError, httpx.InvalidURL):  # Their text may quote the password.
                raise AgentTeamError(
                    f"{variable} must look like http://[user:password@]host:port, or the same with "
                    "https or socks5; percent-encode the password"
                ) from None
    return None, None


def _normalize_proxy(given: str) -> str:
    """The one spelling that httpx and websockets both take."""
    parts = urlsplit(given if "://" in given else f"http://{given}")
    scheme = "socks5h" if parts.scheme == "socks" else parts.scheme  # As GNOME writes it.
    has_more = parts.path.strip("/") or parts.query or parts.fragment
    if scheme not in PROXY_PORTS or not parts.hostname or parts.port == 0 or has_more:
        raise ValueError
    host = f"[{parts.hostname}]" if ":" in parts.hostname else parts.hostname
    login = ""
    if parts.username is not None:
        names = (parts.username, parts.password or "")
        login = ":".join(quote(unquote(name, errors="strict"), safe="") for name in names) + "@"
    proxy = f"{scheme}://{login}{host.encode('idna').decode()}:{parts.port or PROXY_PORTS[scheme]}"
    httpx.URL(proxy)
    return proxy


def _tls_context() -> ssl.SSLContext:
    file, folder = os.environ.get("SSL_CERT_FILE"), os.environ.get("SSL_CERT_DIR")
    try:
        context = ssl.create_default_context(cafile=file or None, capath=folder or None)
    except OSError as error:
        variable = "SSLKEYLOGFILE" if error.filename or not file else "SSL_CERT_FILE"
        raise AgentTeamError(f"cannot use the file that {variable} names: {error}") from None
    if not (file or folder):  # Some builds of Python know no system certificates.
        context.load_verify_locations(certifi.where())
    # Python 3.13 turns this on. It refuses a CA made with openssl's defaults, as private ones are.
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    return context
