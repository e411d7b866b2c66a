"""`agentteam diagnose`. It asks a running server, whose memory is part of the answer."""

from collections.abc import Iterator
from types import UnionType
from typing import TYPE_CHECKING, Annotated, Any, Literal, Union, get_args, get_origin

import msgspec
import typer
from msgspec.structs import fields as struct_fields

from agentteam.cli.options import DEFAULT_URL, AsJson, Url
from agentteam.cli.remote import operator, runs_async
from agentteam.cli.terminal import one_line, print_json

if TYPE_CHECKING:
    from agentteam.wire.diagnosis import Diagnosis

FAULT_STATUS = 3


@runs_async
async def diagnose(
    workspace: Annotated[
        str, typer.Option("--workspace", "-w", envvar="AGENTTEAM_WORKSPACE", help="Its id.")
    ],
    member: Annotated[str, typer.Option(help="The id of the member who missed the message.")],
    scope: Annotated[str, typer.Option(help="The id of the channel, DM or thread.")],
    seq: Annotated[
        int | None, typer.Option(min=1, help="The message's number; by default the newest.")
    ] = None,
    message: Annotated[
        str | None, typer.Option(help="The message's id, in place of --seq.")
    ] = None,
    client: Annotated[str | None, typer.Option(help="One client id; by default all.")] = None,
    url: Url = DEFAULT_URL,
    as_json: AsJson = False,
) -> None:
    """Explain why a member's client did not get a message, and check their red dot."""
    from agentteam_client.loops import workspace_path
    from agentteam_client.transport import given

    from agentteam.wire.diagnosis import Diagnosis

    query = given(
        memberId=member.strip(),
        scopeId=scope.strip(),
        seq=seq,
        messageId=message and message.strip(),
        clientId=client,
    )
    async with operator(url) as server:
        path = workspace_path(workspace.strip()) + "/diagnosis"
        found: Diagnosis = await server.transport.call(
            _with_any_values(Diagnosis), "GET", path, query=query
        )
    if as_json:
        print_json(found)
    else:
        typer.echo(f"{found.verdict}: {one_line(found.explanation)}\n")
        for label, text in _facts(found):
            typer.echo(f"{label:12}{one_line(text)}")
    if found.verdict == "marker_missing" or not found.unread.agree:
        raise typer.Exit(FAULT_STATUS)


def _with_any_values(kind: Any) -> Any:
    """The same type with `str` for each `Literal`: the server may be newer than this command."""
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is Literal:
        return str
    if origin is Annotated:
        return _with_any_values(arguments[0])
    if origin is not None:
        generic: Any = Union if origin is UnionType else origin
        return generic[tuple(map(_with_any_values, arguments))]
    if issubclass(kind, msgspec.Struct):
        fields = [(f.name, _with_any_values(f.type), f.default) for f in struct_fields(kind)]
        return msgspec.defstruct(kind.__name__, fields, rename="camel")
    return kind


def _facts(found: "Diagnosis") -> Iterator[tuple[str, str]]:
    scope, stream, unread = found.scope, found.stream, found.unread
    archived = ", archived" if scope.archived else ""
    yield "Scope", f"last seq {scope.last_seq}, last activity {scope.last_activity_seq}{archived}"
    if message := found.message:
        deleted = ", deleted" if message.deleted else ""
        author = message.author_member_id
        yield "Message", f"{message.message_id}, seq {message.seq}, by {author}{deleted}"
    own = found.membership
    if own and own.joined:
        positions = f"streams from seq {own.first_streamed_seq}, read to {own.last_read_seq}"
        yield "Membership", f"joined, {positions}, {own.notification}"
    else:
        yield "Membership", "left" if own else "never joined"
    yield "Marker", "present" if found.has_marker else "none"
    reached = f"at event {stream.head}, swept to {stream.floor}, at seq {stream.scope_seq} here"
    event = f"; the message is event {stream.event_seq}" if stream.event_seq else ""
    yield "Stream", reached + event
    for client in found.clients:
        parts = (
            f"{client.client_id} ({client.kind})",
            "no position" if client.position is None else f"confirmed event {client.position}",
            client.event_id,
            client.connected and "connected",
            client.verdict,
        )
        yield "Client", ", ".join(part for part in parts if part)
    if wake := found.wake:
        daemon = "connected" if wake.daemon_connected else "not connected"
        yield "Daemon", f"{wake.machine_id}, {daemon}"
        yield "Wake", wake.explanation
    dots = {True: "unread", False: "all read"}
    memory = dots[unread.runtime] + ("" if unread.runtime_was_warm else " (loaded just now)")
    database = dots[unread.database] + (f" ({unread.unread_scope_id})" if unread.database else "")
    agreement = "they agree" if unread.agree else "THEY DISAGREE"
    yield "Red dot", f"memory: {memory}; database: {database}; {agreement}"
