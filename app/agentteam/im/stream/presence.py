"""Who is typing in a scope, and who has it on screen. Nothing here is stored or replayed.

Typing goes to every connected member of a small scope, and in a large one to those who have
subscribed to it. `active` and `away` go to subscribers, in small scopes only.
"""

import asyncio
from collections import defaultdict
from collections.abc import Iterable
from time import monotonic
from typing import Literal

from agentteam.batching import chunks
from agentteam.clock import now_ms
from agentteam.cluster.messages import PresenceChanged
from agentteam.errors import BadRequest
from agentteam.im import authz
from agentteam.im.authz.scope_access import Key
from agentteam.im.commit.mutation import member_state
from agentteam.im.commit.store import Store
from agentteam.im.events.encoding import make_event, unnumbered_frame
from agentteam.im.identity import Identity
from agentteam.im.stream.connection import Connection
from agentteam.im.stream.hub import Hub
from agentteam.im.stream.onlookers import Onlookers
from agentteam.limits.pacing import Pacer
from agentteam.wire.frames import PresencePayload, Subscribe, Typing, Unsubscribe

MAX_SUBSCRIPTIONS = 100
TYPING_REPEAT_SECONDS = 2.0
ACTIVE_REPEAT_SECONDS = 60.0
GATHER_SECONDS = 0.05
SCOPES_AT_A_TIME = 32
TTL_MS = {"typing": 6_000, "active": 150_000, "away": 0}


class Presence:
    def __init__(self, store: Store, identity: Identity, hub: Hub, onlookers: Onlookers) -> None:
        self._store, self._identity, self._hub, self._onlookers = store, identity, hub, onlookers
        self._subscribers: dict[str, dict[Connection, bool]] = {}
        """By scope: each connection, and whether the others are told that it is there."""
        self._subscriptions: dict[Connection, set[str]] = defaultdict(set)
        self._on_screen: dict[Connection, set[str]] = defaultdict(set)
        """Those of its subscriptions that are in the mode `active`."""
        self._typed: dict[Connection, tuple[str, float]] = {}
        self._pending: dict[str, dict[tuple[str, bool], PresenceChanged]] = defaultdict(dict)
        self._greeted: set[str] = set()
        self._work = asyncio.Event()
        self._revision = 0
        store.hints.listen(PresenceChanged, self._on_hint)

    async def receive(
        self, connection: Connection, frame: Subscribe | Unsubscribe | Typing
    ) -> None:
        scope_id = frame.scope_id
        if isinstance(frame, Unsubscribe):
            self._unsubscribe(connection, scope_id)
            self._onlookers.unsubscribe(connection, scope_id)
            return
        if isinstance(frame, Typing):
            typed_in, typed_at = self._typed.get(connection, ("", 0.0))
            if typed_in == scope_id and monotonic() - typed_at < TYPING_REPEAT_SECONDS:
                return
        # The role may have changed since the handshake.
        member = await self._identity.member(connection.principal, connection.member.workspace_id)
        if isinstance(frame, Typing):
            await self.show_typing(member, scope_id)
            self._typed[connection] = (scope_id, monotonic())
            return
        access = await self._store.visible(member, scope_id)
        subscriptions = self._subscriptions[connection]
        if len(subscriptions | {scope_id}) > MAX_SUBSCRIPTIONS:
            raise BadRequest(
                f"a connection subscribes to at most {MAX_SUBSCRIPTIONS} scopes",
                "too_many_subscriptions",
            )
        # A read-only socket is not the person being there: it neither shows nor holds back a push.
        is_on_screen = frame.mode == "active" and not connection.principal.read_only
        is_shown = is_on_screen and access.active and not access.scope.is_large
        if not is_shown:
            self._unsubscribe(connection, scope_id)
        if is_on_screen:
            self._on_screen[connection].add(scope_id)
        subscriptions.add(scope_id)
        self._onlookers.subscribe(connection, member, access)
        self._subscribers.setdefault(scope_id, {})[connection] = is_shown
        if is_shown:
            self._publish(member, scope_id, "active", greeting=True)

    async def show_typing(self, member: authz.Member, scope_id: str) -> None:
        authz.require_writable(member, await self._store.visible(member, scope_id))
        self._publish(member, scope_id, "typing")

    def viewers(self) -> list[Connection]:
        """The connections that subscribe to some scope."""
        return [connection for connection, scope_ids in self._subscriptions.items() if scope_ids]

    def is_active(self, member_id: str) -> bool:
        """Whether a socket of the member's, on this server, has a scope on screen."""
        return any(map(self._on_screen.get, self._hub.by_member.get(member_id, ())))

    def forget(self, connection: Connection) -> None:
        for scope_id in list(self._subscriptions.get(connection, ())):
            self._unsubscribe(connection, scope_id)
            self._onlookers.unsubscribe(connection, scope_id)
        self._subscriptions.pop(connection, None)
        self._on_screen.pop(connection, None)
        self._typed.pop(connection, None)

    def _unsubscribe(self, connection: Connection, scope_id: str) -> None:
        self._subscriptions[connection].discard(scope_id)
        self._on_screen[connection].discard(scope_id)
        subscribers = self._subscribers.get(scope_id, {})
        was_shown = subscribers.pop(connection, False)
        devices = self._hub.by_member.get(connection.member.id, ())
        if was_shown and not any(map(subscribers.get, devices)):
            self._publish(connection.member, scope_id, "away")
        if not subscribers:
            self._subscribers.pop(scope_id, None)

    def _publish(
        self,
        member: authz.Member,
        scope_id: str,
        state: Literal["typing", "active", "away"],
        *,
        greeting: bool = False,
    ) -> None:
        self._revision = max(self._revision + 1, now_ms())
        self._store.hints.publish(
            PresenceChanged(
                member.workspace_id, scope_id, member.id, state, self._revision, greeting
            )
        )

    def _on_hint(self, hint: PresenceChanged) -> None:
        is_typing = hint.state == "typing"
        if hint.scope_id in self._subscribers or (is_typing and self._hub.by_member):
            self._pending[hint.scope_id][hint.member_id, is_typing] = hint
            self._work.set()
        if hint.greeting and hint.scope_id in self._subscribers:
            self._greeted.add(hint.scope_id)  # One answer serves all who arrive together.

    async def _announce(self, scope_ids: Iterable[str]) -> None:
        pacer = Pacer()
        for scope_id in list(scope_ids):
            subscribers = self._subscribers.get(scope_id, {})
            shown = {c.member.id: c.member for c, is_shown in subscribers.items() if is_shown}
            for member in shown.values():
                self._publish(member, scope_id, "active")
            await pacer.yield_if_due()

    async def repeat_step(self) -> None:
        await asyncio.sleep(ACTIVE_REPEAT_SECONDS)
        await self._announce(self._subscribers)

    async def deliver_step(self) -> None:
        await self._work.wait()
        greeted, self._greeted = self._greeted, set()
        await self._announce(greeted)
        if not self._greeted:
            self._work.clear()
        pending, self._pending = self._pending, defaultdict(dict)
        for scope_ids in chunks(pending, SCOPES_AT_A_TIME):
            await self._deliver({key: list(pending[key].values()) for key in scope_ids})
        await asyncio.sleep(GATHER_SECONDS)

    async def _deliver(self, pending: dict[str, list[PresenceChanged]]) -> None:
        connected = await self._connected_members(
            [key for key, hints in pending.items() if any(h.state == "typing" for h in hints)]
        )
        pacer = Pacer()
        keys: set[Key] = set()
        audiences: dict[str, tuple[set[Connection], set[Connection]]] = {}
        for scope_id, hints in pending.items():
            watching = set(self._subscribers.get(scope_id, ()))
            everyone = watching.union(connected[scope_id])
            people = {c.member.id for c in everyone} | {hint.member_id for hint in hints}
            if everyone and len(people) > 1:
                audiences[scope_id] = watching, everyone
                keys.update([(member_id, scope_id) for member_id in people])
            await pacer.yield_if_due()
        accesses = await self._store.accesses(keys)
        inside = {key for key, access in accesses.items() if authz.may_share_presence(access)}
        for scope_id, (watching, everyone) in audiences.items():
            frames = [
                (hint, _frame(hint))
                for hint in pending[scope_id]
                if hint.state == "away" or (hint.member_id, scope_id) in inside
            ]
            typing = [frame for frame in frames if frame[0].state == "typing"]
            for connection in everyone:
                member_id = connection.member.id
                if (member_id, scope_id) in inside:
                    due = frames if connection in watching else typing
                    connection.notify(*[text for hint, text in due if hint.member_id != member_id])
                await pacer.yield_if_due()

    async def _connected_members(self, scope_ids: list[str]) -> dict[str, list[Connection]]:
        store = self._store
        small = [
            s for s in (await store.scopes.read(store.q, scope_ids)).values() if not s.is_large
        ]
        roster = await store.q.membership_list_rosters(
            scopes=[(scope.id, member_state(scope)) for scope in small],
            limit=sum(scope.member_count for scope in small),
        )
        connected: dict[str, list[Connection]] = defaultdict(list)
        for place in roster:
            connected[place.scope_id] += self._hub.by_member.get(place.member_id, ())
        return connected


def _frame(hint: PresenceChanged) -> str:
    aspect = "typing" if hint.state == "typing" else "viewing"
    payload = PresencePayload(
        presence_key=f"{aspect}:{hint.scope_id}:{hint.member_id}",
        scope_id=hint.scope_id,
        member_id=hint.member_id,
        state=hint.state,
        revision=hint.revision,
        ttl_ms=TTL_MS[hint.state],
    )
    place = (hint.workspace_id, hint.scope_id, f"{hint.member_id}.{hint.revision}")
    return unnumbered_frame(make_event("presence.changed", *place, hint.revision, payload))
