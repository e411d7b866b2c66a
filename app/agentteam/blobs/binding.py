"""How a database knows its own store of blobs, and so a server that has been given another.

One row of `server_secrets` holds the store's id and its latest mark. Blobs are kept under the id,
so databases can share a folder. A mark is a small blob, and a store is the right one if it has the
latest. Each process leaves a new mark before its first write, so that a copy of the store is told
from the original as soon as either is written to. Old marks stay, for restored databases.
"""

import secrets
from typing import NamedTuple

from agentteam.blobs.backend import Backend, exists, put
from agentteam.ids import ID_BYTES

SECRET_NAME = "file_store"
MARKS = "marks/"


class Binding(NamedTuple):
    store_id: str
    mark: str

    @classmethod
    def parse(cls, stored: str | None) -> "Binding | None":
        """None until the first blob is written."""
        return cls(*stored.split(":")) if stored else None

    def __str__(self) -> str:
        return f"{self.store_id}:{self.mark}"

    def key(self, name: str) -> str:
        return f"{self.store_id}/{name}"

    def is_marked(self, backend: Backend) -> bool:
        return exists(backend, self.key(MARKS + self.mark))

    def leave_mark(self, backend: Backend) -> None:
        put(backend, self.key(MARKS + self.mark), b"AgentTeam IM knows its files by this.\n")

    def remove_mark(self, backend: Backend) -> None:
        backend.delete(self.key(MARKS + self.mark))


def next_binding(current: Binding | None) -> Binding:
    store_id = current.store_id if current else secrets.token_hex(ID_BYTES)
    return Binding(store_id, secrets.token_hex(ID_BYTES))
