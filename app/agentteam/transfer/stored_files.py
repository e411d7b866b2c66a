"""A database's blobs, for the operator's commands: listing, checking and copying them."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain

from agentteam.blobs.backend import Backend, Entry, exists
from agentteam.blobs.binding import MARKS, SECRET_NAME, Binding
from agentteam.blobs.names import FILES, blob_name, file_id_in, is_blob_name
from agentteam.storage import rows
from agentteam.storage.whole_database import WholeDatabase
from agentteam.transfer.errors import TransferError

PAGE = 1_000


@dataclass
class Survey:
    files: int = 0
    size: int = 0
    missing: list[str] = field(default_factory=list)
    """The ids of sent files whose bytes are absent, or of another size."""
    strays: list[str] = field(default_factory=list)
    """The names of blobs of files that the database does not know."""


def binding_of(database: WholeDatabase) -> Binding | None:
    return Binding.parse(database.q.secret_get(name=SECRET_NAME))


def all_files(database: WholeDatabase) -> Iterator[rows.File]:
    if "files" not in database.tables():  # It has yet to be migrated.
        return
    after_id = ""
    while page := database.q.file_list_all(after_id=after_id, limit=PAGE):
        yield from page
        after_id = page[-1].id


@dataclass
class StoredFiles:
    backend: Backend
    binding: Binding

    def require_marked(self, advice: str = "") -> None:
        if not self.binding.is_marked(self.backend):
            raise TransferError(
                f"{self.backend} is not the store that holds this database's files; "
                f"set AGENTTEAM_FILES_URL as the servers have it{advice}"
            )

    def entries(self) -> Iterator[Entry]:
        """All but the marks."""
        found = self.backend.entries(self.binding.store_id)
        return (
            entry for entry in found if is_blob_name(entry.key) and not entry.key.startswith(MARKS)
        )

    def read(self, name: str) -> Iterator[bytes]:
        return self.backend.read(self.binding.key(name))

    def read_if_present(self, name: str) -> Iterator[bytes] | None:
        chunks = self.read(name)
        try:
            return chain([next(chunks, b"")], chunks)
        except FileNotFoundError:
            return None

    def write(self, name: str, chunks: Iterable[bytes]) -> None:
        with self.backend.staging() as staged:
            staged.writelines(chunks)
            self.backend.publish(staged, self.binding.key(name))

    def contents(self) -> Iterator[tuple[str, Iterator[bytes]]]:
        """Each name with its bytes, but for those deleted since they were listed."""
        for name, _ in list(self.entries()):
            if chunks := self.read_if_present(name):
                yield name, chunks

    def load(self, blobs: Iterable[tuple[str, Iterable[bytes]]], file_ids: set[str]) -> None:
        """Leaves out other files than those: a backup also holds some uploaded while it ran."""
        for name, chunks in blobs:
            if (file_id := file_id_in(name)) is None or file_id in file_ids:
                self.write(name, chunks)
        self.binding.leave_mark(self.backend)

    def delete(self, name: str) -> None:
        self.backend.delete(self.binding.key(name))

    def digest(self, name: str) -> bytes:
        digest = hashlib.sha256()
        for chunk in self.read(name):
            digest.update(chunk)
        return digest.digest()

    def copy_to(self, backend: Backend) -> int:
        """Reads each copy back. The mark comes last, so no server accepts half a store."""
        target, names = StoredFiles(backend, self.binding), [entry.key for entry in self.entries()]
        arrived = {entry.key for entry in target.entries()}
        for name in names:
            digest = self.digest(name)
            if name not in arrived or target.digest(name) != digest:
                target.write(name, self.read(name))
                if target.digest(name) != digest:
                    raise TransferError(f"the copy of {name} in {backend} differs; run it again")
        self.binding.leave_mark(backend)
        return len(names)

    def survey(self, database: WholeDatabase) -> Survey:
        """Servers may run meanwhile: a row is older than its blobs, so those are listed first."""
        sizes, survey = dict(self.entries()), Survey()
        known = set()
        for file in all_files(database):
            known.add(file.id)
            if file.state != "sent":
                continue
            survey.files, survey.size = survey.files + 1, survey.size + file.size
            size = sizes.get(blob_name(FILES, file.id))
            if size != file.size and (size is not None or self._is_lost(database, file)):
                survey.missing.append(file.id)
        survey.strays = [name for name in sizes if (key := file_id_in(name)) and key not in known]
        return survey

    def _is_lost(self, database: WholeDatabase, file: rows.File) -> bool:
        """Or has it been uploaded, or deleted, since the listing?"""
        if exists(self.backend, self.binding.key(blob_name(FILES, file.id))):
            return False
        now = database.q.file_list(keys=[(file.workspace_id, file.id)])
        return bool(now) and now[0].state == "sent"
