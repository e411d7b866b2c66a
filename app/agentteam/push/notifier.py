"""Decides who may be owed a push. It only listens to commits, so a send never waits for it.

The server that commits a message is the one that pushes it. What it has noted is in memory alone:
a crash loses a few seconds of pushes, and the messages are still unread.
"""

import asyncio
from collections import defaultdict, deque
from collections.abc import AsyncIterator, Collection, Sequence
from itertools import chain

from agentteam.batching import MAX_KEYS, chunks, keyset_pages
from agentteam.cluster.messages import MembersActive, WhoIsActive
from agentteam.im.commit.hints import AnyHint, ScopeChanged
from agentteam.im.commit.mutation import member_state
from agentteam.im.commit.store import Store
from agentteam.im.stream.presence import Presence
from agentteam.mentions import CHANNEL
from agentteam.push.notices import DM, Candidate, Notice, dm_notices, mention_notices
from agentteam.push.sender import Sender
from agentteam.push.subscriptions import MAX_SUBSCRIPTIONS
from agentteam.storage import rows

GATHER_SECONDS = 1.0
"""A burst of messages makes one push."""
ANSWER_SECONDS = 0.5
"""How long the other servers have to say who is active."""
NEWEST = 5
"""More than one is kept, since the newest message may be deleted."""
MAX_NOTED = 100_000

Noted = dict[tuple[str, str], deque[Notice]]
"""By scope id and target."""
Owed = dict[tuple[str, str], list[Notice]]
"""By member id and scope id."""


class Notifier:
    def __init__(self, store: Store, presence: Presence, sender: Sender) -> None:
        self._store, self._presence, self._sender = store, presence, sender
        self._noted: Noted = {}
        self._work = asyncio.Event()
        self._active: set[str] | None = None
        """Who has been named as active, while a question is open."""
        store.hints.forwarders.append(self._on_published)
        store.hints.listen(WhoIsActive, self._on_question)
        store.hints.listen(MembersActive, self._on_answer)

    def _on_published(self, hints: Sequence[AnyHint]) -> None:
        for hint in hints:
            if type(hint) is ScopeChanged and (hint.new_mentions or hint.scope.type != "channel"):
                self._note(hint)

    def _note(self, change: ScopeChanged) -> None:
        scope, noted = change.scope, self._noted
        root = self._store.scopes.peek(scope.parent_scope_id) if scope.parent_scope_id else scope
        may_be_dm = root is None or root.type == "dm"
        for notice in chain(mention_notices(change), dm_notices(change) if may_be_dm else ()):
            key = (scope.id, notice.target)
            if key not in noted and len(noted) < MAX_NOTED:
                noted[key] = deque(maxlen=NEWEST)
                self._work.set()
            if key in noted:
                noted[key].append(notice)

    def _on_question(self, question: WhoIsActive) -> None:
        if active := [key for key in question.member_ids if self._presence.is_active(key)]:
            asyncio.get_running_loop().call_soon(self._store.hints.publish, MembersActive(active))

    def _on_answer(self, answer: MembersActive) -> None:
        if self._active is not None:
            self._active.update(answer.member_ids)

    async def step(self) -> None:
        await self._work.wait()
        await asyncio.sleep(GATHER_SECONDS)
        is_used = await self._store.q.push_get_any()
        self._work.clear()
        noted, self._noted = self._noted, {}
        if not is_used:
            return
        found = [
            entry
            for workspace_id, owed in (await self._address(noted)).items()
            async for entry in self._subscribed(workspace_id, owed)
        ]
        active = await self._who_is_active({(c.member.workspace_id, c.member.id) for _, c in found})
        for subscription_id, candidate in found:
            if candidate.member.id not in active:
                self._sender.add(subscription_id, candidate)

    async def _address(self, noted: Noted) -> dict[str, Owed]:
        """By workspace."""
        store = self._store
        scopes = await store.scopes.read(store.q, {scope_id for scope_id, _ in noted})
        parent_ids = {s.parent_scope_id for s in scopes.values() if s.parent_scope_id}
        parents = await store.scopes.read(store.q, parent_ids)
        owed: dict[str, Owed] = defaultdict(lambda: defaultdict(list))
        for (scope_id, target), notices in noted.items():
            if (scope := scopes.get(scope_id)) is None:
                continue
            member_ids = [target]
            if target == DM:
                root = parents.get(scope.parent_scope_id or "", scope)
                member_ids = (root.dm_member_ids or "").split()
            elif target == CHANNEL:
                member_ids = await self._roster(scope)
            for member_id in member_ids:
                if by_others := [notice for notice in notices if notice.author_id != member_id]:
                    owed[scope.workspace_id][member_id, scope_id] += by_others
        return owed

    async def _roster(self, scope: rows.Scope) -> list[str]:
        async def after(last: str | None) -> list[str]:
            return await self._store.q.membership_list_members(
                scope_id=scope.id,
                state=member_state(scope),
                after_member_id=last or "",
                limit=MAX_KEYS,
            )

        return [member_id async for page in keyset_pages(after, MAX_KEYS) for member_id in page]

    async def _subscribed(
        self, workspace_id: str, owed: Owed
    ) -> AsyncIterator[tuple[str, Candidate]]:
        """Each subscription's id, with what it may be owed."""
        q = self._store.q
        for keys in chunks(owed):
            members = await q.member_list(ids={key[0] for key in keys}, workspace_id=workspace_id)
            people = {member.user_id: member for member in members if member.user_id}
            subscription_ids = defaultdict(list)
            limit = len(people) * MAX_SUBSCRIPTIONS
            for row in await q.push_list_of_users(user_ids=people.keys(), limit=limit):
                subscription_ids[people[row.user_id].id].append(row.id)
            by_id = {member.id: member for member in members}
            for member_id, scope_id in keys:
                for subscription_id in subscription_ids[member_id]:
                    notices = owed[member_id, scope_id]
                    yield subscription_id, Candidate(by_id[member_id], scope_id, notices)

    async def _who_is_active(self, members: Collection[tuple[str, str]]) -> set[str]:
        """Asks each workspace's servers, this one too. A lost answer costs a needless push."""
        by_workspace = defaultdict(list)
        for workspace_id, member_id in members:
            by_workspace[workspace_id].append(member_id)
        active = self._active = set()
        for workspace_id, member_ids in by_workspace.items():
            self._store.hints.publish(
                *[WhoIsActive(workspace_id, ids) for ids in chunks(member_ids)]
            )
        await asyncio.sleep(ANSWER_SECONDS if members else 0)
        self._active = None
        return active
