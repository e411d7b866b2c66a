"""An import from start to end.

The workspace has no user until the last transaction gives it its owner. So nobody reads or writes
it meanwhile, no server remembers anything of it that could go stale, and nothing is pushed.
"""

import re
import tempfile
from collections.abc import Awaitable, Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import msgspec

from agentteam.accounts.claims import tie
from agentteam.errors import CommandError
from agentteam.files.service import Files
from agentteam.ids import derived_id, new_id
from agentteam.im import audit
from agentteam.im.authz.callers import OPERATOR, Caller, Principal
from agentteam.im.commit.mutation import Mutation
from agentteam.im.commit.store import Store, mutate
from agentteam.im.workspaces import insert_row
from agentteam.importing.archive import Archive
from agentteam.importing.contents import Contents, repaired
from agentteam.importing.people import first_name_of
from agentteam.importing.plan import plan_batches, plan_id
from agentteam.importing.report import Report
from agentteam.importing.staging import Options, Progress, Staged
from agentteam.importing.writer import Prepared, Writer
from agentteam.storage import AsyncQuerier, rows

# Slack names its zip "Acme Slack export Jan 1 2020 - Dec 31 2024".
_SLACKS_SUFFIX = re.compile(r"\s+Slack export\b.*|\.zip$", re.IGNORECASE)


async def import_slack(
    store: Store, files: Files, path: Path, options: Options, progress: Progress
) -> tuple[Report, bool]:
    """Also says whether anything was left to do."""
    owner = await _find_owner(store.q, options.owner_id)
    with ExitStack() as cleanup:
        contents = Contents(Archive(path, cleanup))
        progress("Checking", 0, 1)
        source_id = derived_id("imp", owner.id, contents.digest())
        progress("Checking", 1, 1)
        begun = await store.q.import_get_by_source(source_id=source_id)
        if begun and not await store.q.workspace_list(ids=[begun.workspace_id]):
            raise _erased(begun.workspace_id)
        if begun and begun.report:
            return msgspec.json.decode(begun.report, type=Report), False
        workspace_id = begun.workspace_id if begun else new_id("wsp")
        spool_file = cleanup.enter_context(tempfile.TemporaryFile())
        staged = Staged(contents, workspace_id, owner, options, spool_file, progress)
        batches = plan_batches(staged)
        planned = rows.Import(workspace_id, source_id, plan_id(staged, batches), 0, None)
        if begun is None:
            name = _workspace_name(staged, options, path)
            await store.db.transact(partial(_begin, planned, name), idempotent=True)
        elif begun.plan_id != planned.plan_id:
            raise CommandError(
                "this import was begun with another --owner-is, other files or another version. "
                f"Run it as before, or erase {workspace_id} and start again"
            )
        writer, report = Writer(store, files, staged), Report.of(workspace_id, staged.counts)
        for number in range(begun.batches_done if begun else 0, len(batches)):
            progress(f"Writing {workspace_id}", number, len(batches))
            prepared = [await writer.prepare(step) for step in batches[number]]
            await _commit_once(store, workspace_id, number, partial(_write, writer, prepared))
        finish = partial(_finish, staged, owner.id, report)
        await _commit_once(store, workspace_id, len(batches), finish, report)
        progress(f"Writing {workspace_id}", len(batches), len(batches))
        return report, True


async def _find_owner(q: AsyncQuerier, user_id: str) -> rows.User:
    user = await q.user_get(id=user_id) if re.fullmatch(r"usr_[0-9a-f]{20}", user_id) else None
    if user is None:
        raise CommandError(f"--owner: no user has the id {user_id!r}; see `agentteam user list`")
    if not user.active:
        raise CommandError(f"--owner: {user_id} has been deactivated")
    return user


def _workspace_name(staged: Staged, options: Options, path: Path) -> str:
    folder = repaired(staged.contents.root.rstrip("/").rpartition("/")[2])
    given = [_SLACKS_SUFFIX.sub("", name) for name in (folder, path.resolve().name)]
    return first_name_of(options.name, staged.manifest.name, *given, "Slack", counts=staged.counts)


def _erased(workspace_id: str) -> CommandError:
    return CommandError(f"{workspace_id} is being erased; run this again once that has finished")


async def _begin(planned: rows.Import, name: str, q: AsyncQuerier) -> None:
    workspace_id = planned.workspace_id
    if await q.import_insert(
        workspace_id=workspace_id, source_id=planned.source_id, plan_id=planned.plan_id
    ):
        await insert_row(q, workspace_id, name)
        await audit.record(
            q, Principal(OPERATOR, None), "import.started", workspace_id, workspace_id=workspace_id
        )
    elif not await q.workspace_list(ids=[workspace_id]):
        raise CommandError("another run of this import has just begun")


async def _commit_once(
    store: Store,
    workspace_id: str,
    number: int,
    write: Callable[[Mutation], Awaitable[None]],
    report: Report | None = None,
) -> None:
    async def action(mutation: Mutation) -> None:
        done = await mutation.q.import_lock(workspace_id=workspace_id)
        # An erasure deletes the workspace's row, and then waits for such writes to end.
        if done is None or not await mutation.q.workspace_list(ids=[workspace_id]):
            raise _erased(workspace_id)
        if done < number:
            raise CommandError("the database has lost some of this import; run it again")
        if done == number:
            await write(mutation)
            await mutation.q.later.import_advance(
                batches_done=number + 1,
                report=msgspec.json.encode(report).decode() if report else None,
                workspace_id=workspace_id,
            )

    await mutate(store, action)


async def _write(writer: Writer, batch: list[Prepared], mutation: Mutation) -> None:
    for prepared in batch:
        await writer.write(mutation, prepared)


async def _finish(staged: Staged, user_id: str, report: Report, mutation: Mutation) -> None:
    q, workspace_id = mutation.q, staged.workspace_id
    await q.user_lock(id=user_id)
    await tie(q, staged.owner, await _find_owner(q, user_id))
    defaults = " ".join(staged.default_channels())
    await q.default_channels_save(workspace_id=workspace_id, scope_ids=defaults)
    [workspace] = await q.workspace_list(ids=[workspace_id])
    actor = Caller.of(staged.owner, Principal(user_id, None, kind="borrowed"))
    await audit.record(q, actor, "workspace.created", workspace_id, name=workspace.name)
    await audit.record(
        q,
        actor,
        "import.finished",
        workspace_id,
        people=report.taken["people"],
        messages=report.messages,
        files=report.taken["files"],
        skipped=report.skipped,
    )
