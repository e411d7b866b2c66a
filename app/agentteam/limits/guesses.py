"""Slows down guessing at passwords, and never locks an account.

Wrong guesses count against the place that they come from: an address, or a device that has signed
in before. So a stranger uses up only their own tries. Guessing at one login from many addresses
makes each try dearer, but the first try from any place is always heard.
"""

import ipaddress
import math
from collections.abc import Callable, Hashable
from time import monotonic

from agentteam.errors import RateLimited
from agentteam.limits import rates

Charge = tuple[rates.Limiter, Hashable, int]


def network_of(address: str) -> str:
    """One IPv6 subscriber has a whole /64."""
    try:
        parsed = ipaddress.IPv6Address(address)
    except ValueError:
        return address
    return str(parsed.ipv4_mapped or ipaddress.IPv6Network((int(parsed), 64), strict=False))


class Guesses:
    """A guess is counted before it is checked, or many sent at once would all get through. The
    function that counting returns takes it back, for a guess that was right."""

    def __init__(self, *, is_on: bool, clock: Callable[[], float] | None = None) -> None:
        self._is_on, self._clock = is_on, clock or monotonic
        self._calls = rates.Limiter(rates.SIGN_IN_CALLS)
        self._by_place = rates.Limiter(rates.GUESSES_AT_A_LOGIN)
        self._by_address = rates.Limiter(rates.GUESSES_FROM_AN_ADDRESS)
        self._by_login = rates.Limiter(rates.GUESSES_FROM_EVERYWHERE)

    def count_call(self, address: str) -> None:
        """Any call that needs no token."""
        self._charge("calls from this address", [(self._calls, network_of(address), 1)])

    def count_from_device(self, login_id: str, device: str) -> Callable[[], None]:
        return self._charge("wrong passwords", [(self._by_place, (login_id, device), 1)])

    def count_from_address(self, login_id: str, address: str) -> Callable[[], None]:
        network = network_of(address)
        is_besieged = self._by_login.wait(login_id, self._clock()) > 0
        cost = rates.GUESSES_AT_A_LOGIN.burst if is_besieged else 1
        charges: list[Charge] = [
            (self._by_place, (login_id, network), cost),
            (self._by_address, network, 1),
        ]
        if not is_besieged:
            charges.append((self._by_login, login_id, 1))
        return self._charge("wrong passwords", charges)

    def _charge(self, what: str, charges: list[Charge]) -> Callable[[], None]:
        if not self._is_on:
            return lambda: None
        now = self._clock()
        if seconds := math.ceil(max(limiter.wait(key, now) for limiter, key, _ in charges)):
            raise RateLimited(f"too many {what}; wait {seconds} s", retry_after=seconds)
        for limiter, key, amount in charges:
            limiter.take(key, now, amount)

        def take_back() -> None:
            for limiter, key, amount in charges:
                limiter.give_back(key, amount)

        return take_back
