"""A message's files. A file is `unsent`, then `sent` in one message, then `deleted`.

It changes state only under the lock of its channel or DM, which a reply in a thread also holds.
So of two sends and an expiry that want one file, exactly one gets it.
"""

from collections.abc import Iterable, Sequence

from agentteam.cluster.messages import FileDeleted
from agentteam.errors import BadRequest, Conflict, NotFound
from agentteam.im import authz
from agentteam.im.authz.scope_access import ScopeAccess
from agentteam.im.commit.mutation import Mutation
from agentteam.im.commit.row_set import RowSet, Source
from agentteam.im.commit.store import Store, mutate
from agentteam.im.extras import extras_of
from agentteam.storage import AsyncQuerier, rows
from agentteam.wire import models

FileKey = tuple[str, str]
"""A workspace id and a file id."""


async def _read(q: AsyncQuerier, keys: list[FileKey]) -> dict[FileKey, rows.File]:
    return {(row.workspace_id, row.id): row for row in await q.file_list(keys=keys)}


FILES = Source(_read)


class ChangedFiles:
    def __init__(self) -> None:
        self.by_id: dict[str, rows.File] = {}

    async def flush(self, q: AsyncQuerier) -> None:
        await q.file_save([file for _, file in sorted(self.by_id.items())])


def file_view(file: rows.File) -> models.File:
    image = models.ImageSize(file.width, file.height) if file.width else None
    return models.File(file.id, file.name, file.size, file.content_type, image)


def need_files(named: RowSet, workspace_id: str, file_ids: Iterable[str]) -> None:
    for file_id in file_ids:
        named.need(FILES, (workspace_id, file_id))


async def _load(
    mutation: Mutation, workspace_id: str, file_ids: Sequence[str]
) -> list[rows.File | None]:
    need_files(mutation, workspace_id, file_ids)
    return [await mutation.get(FILES, (workspace_id, file_id)) for file_id in file_ids]


async def sendable(
    mutation: Mutation, author: authz.Member, scope_id: str, file_ids: Sequence[str]
) -> list[rows.File]:
    """The files for a new message in this channel or DM, or in one of its threads; or raises."""
    files = []
    for file in await _load(mutation, author.workspace_id, file_ids):
        if file is None or not authz.may_send_file(author, file):
            raise NotFound("file of yours; one that stays unsent expires")
        if file.state == "sent":
            raise Conflict(f"{file.id} is in another message; upload it again", "file_sent")
        if file.scope_id != scope_id:
            raise BadRequest(f"{file.id} was uploaded to another scope")
        files.append(file)
    return files


def attach(mutation: Mutation, files: Iterable[rows.File], message: rows.ScopeMessage) -> None:
    for file in files:
        file.state, file.message_scope_id, file.message_id = "sent", message.scope_id, message.id
        file.pending_id = ""
        mutation.pending(ChangedFiles).by_id[file.id] = file


async def locate(store: Store, member_id: str, file: rows.File) -> tuple[ScopeAccess | None, bool]:
    """The member's access to where the file is, and whether it is in a message that has been
    neither deleted nor purged."""
    scope_id = file.message_scope_id or file.scope_id
    access = (await store.accesses_of(member_id, [scope_id])).get(scope_id)
    keys = [(scope_id, file.message_id)] if file.message_id else []
    floor = access.scope.floor_seq if access else 0
    return access, any(m.seq > floor for m in await store.q.message_list_undeleted(keys=keys))


async def drop_files_of(mutation: Mutation, message: rows.ScopeMessage) -> None:
    await drop_files(mutation, message.workspace_id, [f.file_id for f in extras_of(message).files])


async def drop_files(mutation: Mutation, workspace_id: str, file_ids: Sequence[str]) -> None:
    _drop(mutation, filter(None, await _load(mutation, workspace_id, file_ids)))


def _drop(mutation: Mutation, files: Iterable[rows.File]) -> None:
    """Their names go with this commit, and their bytes soon after it."""
    for file in files:
        file.state, file.name, file.pending_id = "deleted", "", file.id
        mutation.pending(ChangedFiles).by_id[file.id] = file
        mutation.hints.append(FileDeleted(file.workspace_id, file.id))


async def drop_unsent(store: Store, files: Sequence[rows.File]) -> bool:
    """They are of one scope. False if one has been sent meanwhile, and so stays."""
    first, file_ids = files[0], [file.id for file in files]

    async def action(mutation: Mutation) -> bool:
        await mutation.lock([first.scope_id])
        found = [file for file in await _load(mutation, first.workspace_id, file_ids) if file]
        _drop(mutation, [file for file in found if file.state == "unsent"])
        return all(file.state != "sent" for file in found)

    return await mutate(store, action, first.scope_id)
