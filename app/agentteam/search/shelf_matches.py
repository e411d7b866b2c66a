"""Looks through many shelves at once, so that a common word costs little more than a rare one.

A part of a shelf is a run of entries, one a block: a header, then records of a term or of a prefix
key and its place. A header is a whole number of records long, so the parts of any shelves can be
joined and compared as one array. A header that looks like a record only proposes a block in vain.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from agentteam.search.loading import Numbered
from agentteam.search.matching import Probe
from agentteam.search.packing import KEY_RECORD_BYTES, SHELF_BLOCKS, TERM_BYTES, TimeRange

_HEADER = np.dtype([("block", ">u4"), ("period", ">i8", 2), ("length", ">u4")])
_ANYWHERE = np.uint64(2**64 - 1)


class ShelfMatches:
    """Where on some shelves a match may be: for each block, a bit for each `seq` modulo 64."""

    def __init__(self, shelves: Sequence[Numbered]) -> None:
        self._shelves = shelves
        self._first_cells = {shelf: n * SHELF_BLOCKS for n, shelf in enumerate(shelves)}
        cells = len(shelves) * SHELF_BLOCKS
        self._passed = np.full(cells, _ANYWHERE)
        self._found = np.zeros(cells, np.uint64)
        self._periods = np.zeros((cells, 2), np.int64)

    def add(self, probe: Probe, parts: Sequence[tuple[str, int, bytes]]) -> None:
        """Finds one alternative of a lookup, in the given part of some of the shelves."""
        joined = b"".join([entries for _, _, entries in parts])
        ends = np.cumsum([len(entries) for _, _, entries in parts])
        starts, headers = _entries_in(joined, ends)
        first_cells = np.array([self._first_cells[part[:2]] for part in parts])
        cells = first_cells[ends.searchsorted(starts, "right")] + headers["block"] % SHELF_BLOCKS
        self._periods[cells] = headers["period"]
        width = KEY_RECORD_BYTES if probe.is_key else TERM_BYTES
        hashes = np.ndarray(len(joined) // width, "<u4", joined, strides=width)
        wanted = hashes & (1 << 8 * len(probe.term)) - 1 == int.from_bytes(probe.term, "little")
        at = np.flatnonzero(wanted) * width
        # A key's record ends with the last byte of a `seq`. A term names only its block.
        seqs = np.frombuffer(joined, np.uint8)[at + width - 1]
        bits = np.uint64(1) << seqs % 64 if probe.is_key else _ANYWHERE
        np.bitwise_or.at(self._found, cells[starts.searchsorted(at, "right") - 1], bits)

    def narrow(self) -> list[Numbered]:
        """Ends a lookup, and returns the shelves that have passed all so far."""
        self._passed &= self._found
        self._found.fill(0)
        rows = np.flatnonzero(self._passed.reshape(-1, SHELF_BLOCKS).any(axis=1))
        return [self._shelves[row] for row in rows.tolist()]

    def blocks(self) -> Iterator[tuple[str, int, TimeRange]]:
        """The home, number and period of each that has passed."""
        cells = np.flatnonzero(self._passed)
        for cell, period in zip(cells.tolist(), self._periods[cells].tolist(), strict=True):
            home_id, shelf = self._shelves[cell // SHELF_BLOCKS]
            yield home_id, shelf * SHELF_BLOCKS + cell % SHELF_BLOCKS, period


def _entries_in(
    joined: bytes, ends: NDArray[np.int64]
) -> tuple[NDArray[np.int64], NDArray[np.void]]:
    """Where each starts, and its header. All the parts are walked in step."""
    headers = np.ndarray(len(joined) - _HEADER.itemsize + 1, _HEADER, joined, strides=1)
    lengths, found = headers["length"], []
    at = np.concatenate([[0], ends[:-1]])
    while len(at):
        found.append(at)
        at = at + lengths[at] + _HEADER.itemsize
        if not (goes_on := at < ends).all():
            at, ends = at[goes_on], ends[goes_on]
    starts = np.sort(np.concatenate(found))
    return starts, headers[starts]
