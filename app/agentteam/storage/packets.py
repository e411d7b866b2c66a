"""Which statements may travel together, in one multi-statement packet."""

from agentteam_sql.runtime import STATEMENT_BYTES, Query, Result

Statement = tuple[Query, str]

PACKET_BYTES = 2 * STATEMENT_BYTES
"""The most that is gathered into a packet, and so the least that a database must accept."""


class Packet:
    """The statements of one round trip. TiDB logs the whole of a packet in which a statement
    fails, and one that meets another transaction's lock may fail in normal operation. So users'
    text never travels with such a statement.
    """

    __slots__ = ("_bytes_left", "_has_text", "_may_conflict", "results", "statements")

    def __init__(self, max_allowed_packet: int) -> None:
        self.statements: list[Statement] = []
        self.results: list[Result] = []
        """One for each statement, once the packet has been answered."""
        self._bytes_left = min(max_allowed_packet, PACKET_BYTES)
        self._has_text = self._may_conflict = False

    def add(self, query: Query, sql: str) -> bool:
        """False if the statement must wait for the next packet. An empty one takes any."""
        size = (len(sql) if sql.isascii() else len(sql.encode())) + 1
        leaks = (query.has_text and self._may_conflict) or (query.may_conflict and self._has_text)
        if self.statements and (leaks or size >= self._bytes_left):
            return False
        self.statements.append((query, sql))
        self._bytes_left -= size
        self._has_text |= query.has_text
        self._may_conflict |= query.may_conflict
        return True
