"""`agentteam send` and `agentteam tail`."""

import re
from contextlib import aclosing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from agentteam.cli.naming import Names
from agentteam.cli.options import DEFAULT_URL, AsJson, AsUser, Url, WorkspaceId
from agentteam.cli.remote import in_workspace, runs_async
from agentteam.cli.streams import read_text
from agentteam.cli.terminal import block, one_line, print_json
from agentteam.errors import CommandError

if TYPE_CHECKING:
    from agentteam_client import Message, Scope, Snapshot, Workspace

SCOPE_HELP = "A channel's name, or the id of a channel, DM or thread."
CONVERSATIONS = 50


async def find_scope(team: "Workspace", given: str, *, joined_only: bool = True) -> str:
    from agentteam.names import name_key

    if re.fullmatch(r"scp_[0-9a-f]{20}", given.strip()):
        return given.strip()
    key = name_key(given)
    lists = [team.scopes()] if joined_only else [team.scopes("all"), team.scopes("archived")]
    named = [s for scopes in lists async for s in scopes if s.name and name_key(s.name) == key]
    if not named:
        you = "you have joined" if joined_only else "you can see"
        raise CommandError(
            f"{you} no channel named {given}; `agentteam workspace scopes` lists them"
        )
    if len(named) > 1:  # To guess could show a message to the wrong people.
        named.sort(key=lambda scope: scope.created_at)
        choices = "; ".join(map(_describe, named))
        raise CommandError(f"several channels are named {given}; give the id of one: {choices}")
    return named[0].scope_id


def _describe(scope: "Scope") -> str:
    """The name goes through `repr`, which makes invisible characters visible."""
    return (
        f"{scope.scope_id} ({scope.name!r}, {scope.visibility}, members: {scope.member_count}, "
        f"created {scope.created_at:%Y-%m-%d})"
    )


@runs_async
async def send(
    scope: Annotated[str, typer.Argument(help=SCOPE_HELP)],
    text: Annotated[
        list[str] | None, typer.Argument(help="The message. Without it, or as -, standard input.")
    ] = None,
    paths: Annotated[
        list[Path] | None,
        typer.Option("--file", "-f", help="Attach a file; repeatable. The text is then optional."),
    ] = None,
    message_key: Annotated[
        str | None,
        typer.Option("--id", help="A key of your own: run again with it, nothing is sent twice."),
    ] = None,
    retry: Annotated[
        float, typer.Option(min=0, max=86_400, help="Seconds to keep trying an absent server.")
    ] = 10,
    workspace: WorkspaceId = None,
    user: AsUser = None,
    url: Url = DEFAULT_URL,
    as_json: AsJson = False,
) -> None:
    """Send a message."""
    from agentteam_client import ApiError

    body = read_text() if text == ["-"] or not (text or paths) else " ".join(text or ())
    async with in_workspace(url, user, workspace, retry) as team:
        scope_id = await find_scope(team, scope)
        file_ids = [(await team.upload(scope_id, path)).file_id for path in paths or ()]
        try:
            message = await team.send(scope_id, body, message_key, file_ids=file_ids)
        except ApiError as error:
            if not file_ids or error.code != "idempotency_conflict":
                raise
            for file_id in file_ids:  # The first run's uploads had other ids.
                await team.discard_file(file_id)
            typer.echo("Nothing was sent: a message with this --id exists.", err=True)
            return
    if as_json:
        print_json(message)
    else:
        typer.echo(f"Sent {message.message_id}, number {message.seq} in {message.scope_id}.")


@runs_async
async def tail(
    scope: Annotated[
        str | None, typer.Argument(help=SCOPE_HELP + " Without it, all that you have joined.")
    ] = None,
    lines: Annotated[
        int, typer.Option("--lines", "-n", min=0, max=200, help="Earlier messages to start with.")
    ] = 10,
    workspace: WorkspaceId = None,
    user: AsUser = None,
    url: Url = DEFAULT_URL,
    as_json: AsJson = False,
) -> None:
    """Print messages, edits and deletes as they happen, through any reconnection."""
    import agentteam_client as sdk

    async with in_workspace(url, user, workspace) as team:
        only = await find_scope(team, scope) if scope else None
        printer = _Printer(team, as_json)
        has_started, is_connected = False, None
        events = team.events(limit_scopes=CONVERSATIONS, limit_messages=0 if only else lines)
        async with aclosing(events) as items:
            async for item in items:
                if isinstance(item, sdk.Snapshot):
                    if has_started:
                        typer.echo("Too much was missed to replay; the newest follows.", err=True)
                    for message in await _recent_messages(team, item, only, lines):
                        await printer.show_new(message)
                    has_started = True
                elif isinstance(item, sdk.Connected):
                    typer.echo("Connected. Ctrl-C stops.", err=True)
                    is_connected = True
                elif isinstance(item, sdk.Disconnected) and is_connected is not False:
                    typer.echo(f"Disconnected, trying again: {one_line(item.cause)}", err=True)
                    is_connected = False
                elif isinstance(item, sdk.ScopeUpserted):
                    printer.forget(item.payload.scope.scope_id)
                elif isinstance(item, sdk.ScopeRemoved) and item.scope_id == only:
                    raise CommandError("the scope was archived, or you are no longer in it")
                elif isinstance(item, sdk.MessageCreated | sdk.MessageUpdated | sdk.MessageDeleted):
                    message = item.payload.message
                    if only not in (None, message.scope_id):
                        continue
                    if isinstance(item, sdk.MessageCreated):
                        await printer.show_new(message)
                    else:
                        await printer.show_change(message)


async def _recent_messages(
    team: "Workspace", snapshot: "Snapshot", only: str | None, count: int
) -> list["Message"]:
    """The newest `count`, oldest first, of one scope or else of the first conversations.
    A snapshot or a page may be cut short."""
    from agentteam_client import ApiError

    if count == 0:
        return []
    scope_ids = [only] if only else await _first_conversations(team, snapshot)
    empty = {scope.scope_id for scope in snapshot.scopes if scope.last_seq == 0}
    recent = _newest([m for key in scope_ids for m in snapshot.messages.get(key, ())], count)
    for scope_id in scope_ids:
        page = snapshot.messages.get(scope_id, [])
        has_more = page[0].seq > 1 if page else scope_id not in empty
        # Earlier ones matter only while a scope's oldest so far is not the last to make the cut.
        while has_more and (not page or len(recent) < count or page[0] in recent[1:]):
            try:
                before = page[0].seq if page else None
                found = await team.history(scope_id, before_seq=before, limit=count)
            except ApiError as error:
                if only or error.status != 404:
                    raise
                break  # Lost since the snapshot.
            page, has_more = found.messages, found.has_more
            recent = _newest(recent + page, count)
    return recent


def _newest(messages: list["Message"], count: int) -> list["Message"]:
    return sorted(messages, key=lambda message: (message.created_at, message.seq))[-count:]


async def _first_conversations(team: "Workspace", snapshot: "Snapshot") -> list[str]:
    scope_ids = dict.fromkeys(conversation.scope_id for conversation in snapshot.conversations)
    if snapshot.next_cursor is not None and len(scope_ids) < CONVERSATIONS:
        async for conversation in team.conversations():
            scope_ids[conversation.scope_id] = None
            if len(scope_ids) == CONVERSATIONS:
                break
    return list(scope_ids)


_AS_SENT = (False, None, "complete", None)


def _changes_of(message: "Message") -> object:
    return message.deleted, message.edited_at, message.state or "complete", message.decision


def _notes_on(message: "Message") -> list[str]:
    if message.deleted:
        return ["deleted"]
    notes = [] if message.state in (None, "complete") else [str(message.state)]
    notes += [f"chosen: {message.decision.action_id}"] if message.decision else []
    return notes + (["edited"] if message.edited_at else [])


class _Printer:
    def __init__(self, team: "Workspace", as_json: bool) -> None:
        self._names, self._as_json = Names(team), as_json
        self._shown_through: dict[str, int] = {}
        self._edits: dict[str, object] = {}

    def forget(self, subject_id: str) -> None:
        self._names.forget(subject_id)

    async def show_new(self, message: "Message") -> None:
        if message.seq > self._shown_through.get(message.scope_id, 0):
            self._shown_through[message.scope_id] = message.seq
            await self._show(message)

    async def show_change(self, message: "Message") -> None:
        """A new reply updates its root too, but leaves its text as it is: that is not shown."""
        if self._edits.get(message.message_id, _AS_SENT) != _changes_of(message):
            await self._show(message)

    async def _show(self, message: "Message") -> None:
        if (changes := _changes_of(message)) == _AS_SENT:
            self._edits.pop(message.message_id, None)
        else:
            self._edits[message.message_id] = changes
        if self._as_json:
            print_json(message)
            return
        body = await self._names.in_text(message.body or "")
        place = await self._names.of(message.scope_id)
        author = await self._names.of(message.author_member_id)
        note = "".join(f" ({word})" for word in _notes_on(message))
        heading = f"{message.created_at.astimezone():%H:%M} {place} {author}{note}"
        typer.echo(f"{one_line(heading)}: {block(body)}")
        for file in message.files:
            typer.echo(f"    [{file.file_id}] {one_line(file.name)}, {file.size:,} bytes")
