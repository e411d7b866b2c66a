"""The address rules: where the server may send a request whose URL a user chose. No I/O.

Such a request could reach what only the server can: its own host, the private network, or a cloud's
metadata service. So an address must be public, or in a network that the operator has allowed.
"""

import re
from collections.abc import Iterable
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import TYPE_CHECKING

from agentteam.errors import BadRequest
from agentteam.wire.webhooks import MAX_URL

if TYPE_CHECKING:
    from httpx import URL

Address = IPv4Address | IPv6Address
SETTING = "AGENTTEAM_OUTBOUND_NETWORKS"

_HOST = re.compile(r"[\w.:-]+", re.ASCII)
_GLOBAL_UNICAST = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
# Some releases of Python call these global.
_SPECIAL = [
    ip_network(network)
    for network in (
        "168.63.129.16/32",  # Azure's platform services
        "192.0.0.0/24",  # protocol assignments
        "192.88.99.0/24",  # 6to4 relays
        "2001::/23",  # protocol assignments, Teredo among them
        "2002::/16",  # 6to4
        "3fff::/20",  # documentation
    )
]


class AddressRefused(BadRequest):
    default_code = "address_refused"


def _destination(address: Address) -> Address:
    """The IPv4 address that an IPv6 one stands for, if it does."""
    if isinstance(address, IPv6Address) and (address.ipv4_mapped or address in _NAT64):
        return IPv4Address(address.packed[-4:])
    return address


def is_public(address: Address) -> bool:
    address = _destination(address)
    return (
        address.is_global
        and not address.is_multicast
        and (address.version == 4 or address in _GLOBAL_UNICAST)
        and not any(address in network for network in _SPECIAL)
    )


class AddressRules:
    def __init__(self, allowed: Iterable[str]) -> None:
        self._allowed = [ip_network(network) for network in allowed]

    def permits(self, address: Address, scheme: str) -> bool:
        """Plain HTTP is only for the operator's own networks."""
        is_allowed = any(_destination(address) in network for network in self._allowed)
        return is_allowed or (scheme == "https" and is_public(address))

    def choose(self, addresses: Iterable[Address], scheme: str) -> list[Address]:
        """Those of a host's addresses that may be called; there is at least one."""
        if permitted := [address for address in addresses if self.permits(address, scheme)]:
            return permitted
        need = "a public address" if scheme == "https" else "https:// and a public address"
        raise AddressRefused(f"the URL needs {need}, unless the operator lists it in {SETTING}")

    def parse(self, text: str) -> "URL":
        """Refuses what can be refused without looking the host up."""
        from httpx import URL, InvalidURL

        try:
            url = URL(text.strip())
            host = url.raw_host.decode()
            host.encode("idna")  # As the resolver will.
        except (InvalidURL, UnicodeError):
            url, host = URL(), ""
        has_place = _HOST.fullmatch(host) and (url.port is None or 0 < url.port < 65_536)
        if url.scheme not in ("https", "http") or not has_place:
            raise AddressRefused("the URL must look like https://host/path")
        if len(str(url)) > MAX_URL:
            raise AddressRefused(f"the URL is longer than {MAX_URL:,} characters once encoded")
        if url.userinfo:
            raise AddressRefused("the URL must not hold a user name or a password")
        if known := _known_addresses(host):
            self.choose(known, url.scheme)
        elif url.scheme == "http" and not self._allowed:
            self.choose([], url.scheme)
        return url.copy_with(fragment=None)


def _known_addresses(host: str) -> list[Address]:
    with suppress(ValueError):
        return [ip_address(host)]
    is_local = host.rstrip(".").rpartition(".")[2] == "localhost"
    return [ip_address("127.0.0.1"), ip_address("::1")] if is_local else []
