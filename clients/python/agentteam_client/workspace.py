"""The calls and loops of one workspace."""

import uuid
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Iterable, Mapping, Sequence
from datetime import date
from functools import partial
from typing import Literal, TypedDict, Unpack

from agentteam_client import loops
from agentteam_client.cursors import CursorStore
from agentteam_client.daemon import Daemon
from agentteam_client.errors import ApiError
from agentteam_client.events import Connected, Disconnected
from agentteam_client.exports import ExportCalls
from agentteam_client.invitations import Invitations
from agentteam_client.models import (
    AgentHistory,
    Appended,
    Attempt,
    Conversation,
    Delivery,
    Delta,
    Event,
    KeptThreads,
    Member,
    Mention,
    Message,
    MessagePage,
    MessagePayload,
    Notification,
    Reactions,
    Reactors,
    ReadCheck,
    ReceivedReactions,
    Scope,
    SearchPage,
    SearchResult,
    Sent,
    Snapshot,
    SyncedScope,
    ThreadPage,
    Visibility,
    WorkspaceInfo,
)
from agentteam_client.transport import given


class SearchOptions(TypedDict, total=False):
    """`since` and `until` are dates or datetimes, and inclusive."""

    mode: Literal["text", "semantic", "hybrid"]
    scope_id: str | None
    author_member_id: str | None
    since: date | None
    until: date | None
    time_zone: str | None
    """Of those dates and the query's own, such as `Europe/Paris`. UTC by default."""


_SEARCH_PARAMETERS = {
    "mode": "mode",
    "scope_id": "scopeId",
    "author_member_id": "authorMemberId",
    "since": "from",
    "until": "to",
    "time_zone": "timeZone",
}


class SendOptions(TypedDict, total=False):
    streaming: bool
    """More text will be appended."""
    actions: Mapping[str, str]
    """A label for each action's id."""
    actor_ids: Sequence[str] | None
    """Who may choose one."""
    file_ids: Sequence[str]
    """From `upload`."""
    on_not_in_scope: Callable[[list[str]], object]
    """Called with those whom the body mentions and who are not in the scope, if there are any."""


class Workspace(ExportCalls, Invitations):
    def events(
        self,
        client_id: str | None = None,
        store: CursorStore | None = None,
        *,
        limit_scopes: int = 50,
        limit_messages: int = 30,
        deltas: bool = False,
        subscribe: Sequence[str] = (),
    ) -> AsyncGenerator[Snapshot | Event | Delta | Connected | Disconnected, None]:
        """Follow the workspace until `StreamEnded`. The limits size each snapshot.

        An item counts as handled when the loop asks for the next. A later run with the same
        `client_id` goes on from there. With `deltas`, the text of streaming messages comes too.
        `subscribe` names threads and public channels to get live without joining, with no replay.
        """
        if store is not None and client_id is None:
            raise ValueError("a store keeps the place of one `client_id`: give that too")
        load = partial(self.snapshot, limit_scopes, limit_messages)
        client_id = client_id or f"python-{uuid.uuid4()}"
        return loops.follow_events(
            self._transport, self.id, client_id, store, load, deltas=deltas, subscribe=subscribe
        )

    def sync(
        self, client_id: str, store: CursorStore, *, limit: int = 100
    ) -> AsyncGenerator[Snapshot | SyncedScope, None]:
        """What has changed since the saved cursor. Ends once there is no more.

        The first run, and one whose cursor has expired, yields a snapshot instead. A run that
        finds the member's role changed ends with one.
        """
        return loops.catch_up(self._transport, self.id, client_id, store, self.snapshot, limit)

    def deliveries(self, version: str) -> AsyncGenerator[Delivery | Connected | Disconnected, None]:
        """Be a machine's daemon, with its token. Asking for the next item acks a delivery, so
        finish with each first. `serve` handles many at a time."""
        return Daemon(self._transport, self.id, version).one_at_a_time()

    async def info(self) -> WorkspaceInfo:
        return await self._transport.call(WorkspaceInfo, "GET", self._path())

    async def snapshot(self, limit_scopes: int = 50, limit_messages: int = 30) -> Snapshot:
        query = {"limitScopes": limit_scopes, "limitMessages": limit_messages}
        return await self._transport.call(Snapshot, "GET", self._path("snapshot"), query=query)

    async def send(
        self,
        scope_id: str,
        body: str,
        client_message_id: str | None = None,
        **options: Unpack[SendOptions],
    ) -> Message:
        """Stored once, however often it is retried. Give the id to retry across runs too."""
        path = self._path("scopes", scope_id, "messages")
        return await self._send(path, body, client_message_id, options)

    async def reply(
        self,
        scope_id: str,
        message_id: str,
        body: str,
        client_message_id: str | None = None,
        **options: Unpack[SendOptions],
    ) -> Message:
        """Send to the thread under a message."""
        path = self._message_path(scope_id, message_id, "thread")
        return await self._send(path, body, client_message_id, options)

    async def answer(
        self, delivery: Delivery, body: str, *, file_ids: Sequence[str] = ()
    ) -> Message | None:
        """With an agent's token: send the one answer to a delivery, in the scope it came from.

        Returns None if an earlier run has answered it already, in other words.
        """
        fields = {
            "scopeId": delivery.scope_id,
            "body": body,
            "clientMessageId": delivery.delivery_id,
            **given(fileIds=file_ids or None),
        }
        path = self._path("agent-runtime", "send")
        try:
            return (await self._transport.call(MessagePayload, "POST", path, fields)).message
        except ApiError as error:
            if error.code != "idempotency_conflict":
                raise
            return None

    async def begin_attempt(self, delivery: Delivery, attempt: int, history: int = 50) -> Attempt:
        """With an agent's token: count an attempt, and get the conversation so far."""
        path = self._path("agent-runtime", "deliveries", delivery.delivery_id, "attempts")
        fields = {"attempt": attempt, "history": history}
        return await self._transport.call(Attempt, "POST", path, fields)

    async def set_aside(self, delivery: Delivery) -> None:
        """With an agent's token: give up on a delivery, and have the asker told."""
        path = self._path("agent-runtime", "deliveries", delivery.delivery_id, "set-aside")
        await self._transport.call(object, "POST", path)

    async def typing(self, scope_id: str) -> None:
        """Show as typing for six seconds."""
        await self._transport.call(object, "POST", self._path("scopes", scope_id, "typing"))

    async def _send(
        self, path: str, body: str, client_message_id: str | None, options: SendOptions
    ) -> Message:
        actions = options.get("actions", {})
        fields = given(
            body=body,
            clientMessageId=client_message_id or str(uuid.uuid4()),
            streaming=options.get("streaming"),
            actions=[{"actionId": key, "label": label} for key, label in actions.items()] or None,
            actorIds=options.get("actor_ids"),
            fileIds=options.get("file_ids") or None,
        )
        sent = await self._transport.call(Sent, "POST", path, fields)
        if sent.not_in_scope and (report := options.get("on_not_in_scope")):
            report(sent.not_in_scope)
        return sent.message

    async def append(self, scope_id: str, message_id: str, offset: int, text: str) -> int:
        """Add to a streaming message that has `offset` characters. Returns its new length."""
        path = self._message_path(scope_id, message_id, "append")
        fields = {"offset": offset, "text": text}
        return (await self._transport.call(Appended, "POST", path, fields)).length

    async def finish(
        self,
        scope_id: str,
        message_id: str,
        body: str | None = None,
        *,
        state: Literal["complete", "failed"] = "complete",
    ) -> Message:
        """End a streaming message. `body` replaces its text."""
        path, fields = (
            self._message_path(scope_id, message_id, "finish"),
            given(body=body, state=state),
        )
        return (await self._transport.call(MessagePayload, "POST", path, fields)).message

    async def stop(self, scope_id: str, message_id: str) -> Message:
        """Stop anyone's streaming message."""
        path = self._message_path(scope_id, message_id, "stop")
        return (await self._transport.call(MessagePayload, "POST", path)).message

    async def choose(self, scope_id: str, message_id: str, action_id: str) -> Message:
        """Choose one of a message's actions. The first choice stands."""
        path, fields = self._message_path(scope_id, message_id, "actions"), {"actionId": action_id}
        return (await self._transport.call(MessagePayload, "POST", path, fields)).message

    def _message_path(self, scope_id: str, message_id: str, *more: str) -> str:
        return self._path("scopes", scope_id, "messages", message_id, *more)

    async def message(self, scope_id: str, message_id: str) -> Message:
        path = self._message_path(scope_id, message_id)
        return (await self._transport.call(MessagePayload, "GET", path)).message

    async def edit(self, scope_id: str, message_id: str, body: str) -> Message:
        path = self._message_path(scope_id, message_id)
        return (await self._transport.call(MessagePayload, "PATCH", path, {"body": body})).message

    async def delete(self, scope_id: str, message_id: str) -> Message:
        path = self._message_path(scope_id, message_id)
        return (await self._transport.call(MessagePayload, "DELETE", path)).message

    async def react(self, scope_id: str, message_id: str, reaction: str) -> Reactions:
        path = self._message_path(scope_id, message_id, "reactions")
        return await self._transport.call(Reactions, "POST", path, {"reaction": reaction})

    async def unreact(self, scope_id: str, message_id: str, reaction: str) -> Reactions:
        path = self._message_path(scope_id, message_id, "reactions", reaction)
        return await self._transport.call(Reactions, "DELETE", path)

    async def reactors(self, scope_id: str, message_id: str) -> Reactors:
        """Who gave each reaction, for up to 200 of a message's."""
        path = self._message_path(scope_id, message_id, "reactors")
        return await self._transport.call(Reactors, "GET", path)

    async def received_reactions(self, scope_id: str) -> ReceivedReactions:
        """The 20 newest reactions by others to the caller's messages."""
        path = self._path("scopes", scope_id, "received-reactions")
        return await self._transport.call(ReceivedReactions, "GET", path)

    async def history(
        self,
        scope_id: str,
        *,
        before_seq: int | None = None,
        after_seq: int | None = None,
        limit: int = 50,
    ) -> MessagePage:
        """Ascending by `seq`. With neither bound, the newest page."""
        query = given(beforeSeq=before_seq, afterSeq=after_seq, limit=limit)
        path = self._path("scopes", scope_id, "messages")
        return await self._transport.call(MessagePage, "GET", path, query=query)

    async def thread(
        self,
        scope_id: str,
        message_id: str,
        *,
        before_seq: int | None = None,
        after_seq: int | None = None,
        limit: int = 50,
    ) -> ThreadPage:
        query = given(beforeSeq=before_seq, afterSeq=after_seq, limit=limit)
        path = self._message_path(scope_id, message_id, "thread")
        return await self._transport.call(ThreadPage, "GET", path, query=query)

    async def kept_threads(self, scope_id: str) -> AsyncIterator[Message]:
        """The roots, newest first, that have been purged and whose threads still have replies."""
        path, before_seq = self._path("scopes", scope_id, "kept-threads"), None
        while True:
            query = given(beforeSeq=before_seq)
            page = await self._transport.call(KeptThreads, "GET", path, query=query)
            for root in page.messages:
                yield root
            if (before_seq := page.next_before_seq) is None:
                return

    async def agent_history(
        self,
        scope_id: str,
        *,
        before_seq: int | None = None,
        after_seq: int | None = None,
        after_activity_seq: int | None = None,
        limit: int = 50,
    ) -> AgentHistory:
        """History, with the scope's edits, reactions and other activity beside it."""
        query = given(
            scopeId=scope_id,
            before_seq=before_seq,
            after_seq=after_seq,
            after_activity_seq=after_activity_seq,
            limit=limit,
        )
        path = self._path("agent-runtime", "history")
        return await self._transport.call(AgentHistory, "GET", path, query=query)

    async def read_check(self, scope_id: str, after_seq: int) -> ReadCheck:
        query = {"scopeId": scope_id, "after_seq": after_seq}
        path = self._path("agent-runtime", "read-check")
        return await self._transport.call(ReadCheck, "GET", path, query=query)

    async def search(
        self, text: str, **options: Unpack[SearchOptions]
    ) -> AsyncIterator[SearchResult]:
        """The results of every page. `search_page` also tells whether a ranking is partial."""
        cursor = None
        while True:
            page = await self.search_page(text, cursor=cursor, limit=50, **options)
            for result in page.results:
                yield result
            if (cursor := page.next_cursor) is None:
                return

    async def search_page(
        self,
        text: str,
        *,
        cursor: str | None = None,
        limit: int = 20,
        **options: Unpack[SearchOptions],
    ) -> SearchPage:
        query: dict[str, object] = {"q": text, "cursor": cursor, "limit": limit}
        for name, value in options.items():
            if name not in _SEARCH_PARAMETERS:
                raise TypeError(f"a search has no option {name!r}")
            query[_SEARCH_PARAMETERS[name]] = (
                value.isoformat() if isinstance(value, date) else value
            )
        return await self._transport.call(SearchPage, "GET", self._path("search"), query=query)

    def mentions(self) -> AsyncIterator[Mention]:
        """The messages that mention you, newest first."""
        return self._transport.pages(Mention, self._path("mentions"), "results")

    async def mark_read(self, scope_id: str, seq: int) -> None:
        targets = [{"scopeId": scope_id, "seq": seq}]
        await self._transport.call(object, "POST", self._path("read"), {"targets": targets})

    async def mark_all_read(self) -> None:
        await self._transport.call(object, "POST", self._path("read-all"))

    def scopes(
        self, which: Literal["joined", "public", "all", "archived"] = "joined"
    ) -> AsyncIterator[Scope]:
        return self._transport.pages(Scope, self._path("scopes"), "scopes", filter=which)

    async def scope(self, scope_id: str) -> Scope:
        return await self._transport.call(Scope, "GET", self._path("scopes", scope_id))

    def scope_members(self, scope_id: str) -> AsyncIterator[Member]:
        return self._transport.pages(Member, self._path("scopes", scope_id, "members"), "members")

    async def create_channel(
        self,
        name: str,
        member_ids: Iterable[str] = (),
        *,
        visibility: Visibility = "private",
        topic: str | None = None,
        client_request_id: str | None = None,
    ) -> Scope:
        """Created once, however often it is retried. Give the id to retry across runs too."""
        fields = {
            "type": "channel",
            "name": name,
            "topic": topic,
            "visibility": visibility,
            "memberIds": list(member_ids),
            "clientRequestId": client_request_id or str(uuid.uuid4()),
        }
        return await self._transport.call(Scope, "POST", self._path("scopes"), fields)

    async def open_dm(self, *member_ids: str) -> Scope:
        fields = {"type": "dm", "memberIds": member_ids}
        return await self._transport.call(Scope, "POST", self._path("scopes"), fields)

    async def change_scope(
        self,
        scope_id: str,
        *,
        name: str | None = None,
        topic: str | None = None,
        visibility: Visibility | None = None,
        archived: bool | None = None,
        add: Iterable[str] = (),
        remove: Iterable[str] = (),
        notification: Notification | None = None,
    ) -> Scope:
        """An empty `topic` clears it. To join or leave, add or remove your own member id."""
        fields = given(
            name=name,
            topic=topic,
            visibility=visibility,
            archived=archived,
            addMemberIds=list(add),
            removeMemberIds=list(remove),
            notification=notification,
        )
        return await self._transport.call(Scope, "PATCH", self._path("scopes", scope_id), fields)

    def conversations(self, *, archived: bool = False) -> AsyncIterator[Conversation]:
        path = self._path("conversations")
        return self._transport.pages(Conversation, path, "conversations", archived=archived)

    async def change_conversation(
        self, conversation_id: str, *, pinned: bool | None = None, archived: bool | None = None
    ) -> Conversation:
        path = self._path("conversations", conversation_id)
        fields = given(pinned=pinned, archived=archived)
        return await self._transport.call(Conversation, "PATCH", path, fields)
