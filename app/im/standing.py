"""Where a member stands in a scope: the facts from which access, events and unread follow."""

from collections.abc import Collection, Mapping

from app.batching import fetch_chunked
from app.im.scopes.cache import ScopeCache
from app.storage import AsyncQuerier, rows

Key = tuple[str, str]
"""A member id and a scope id."""

SILENT_MODES = ("mute", "no-wake")


def pos_of(scope: rows.Scope) -> int:
    return scope.latest_seq + scope.latest_activity_seq


def joined_pos(membership: rows.Membership) -> int:
    return membership.effective_from_seq + membership.effective_from_activity_seq - 2


def announced_revision(membership: rows.Membership) -> int:
    """The last change to a membership that its member's stream must tell of."""
    return max(membership.read_revision, membership.list_revision, membership.settings_revision)


class Standing:
    __slots__ = ("membership", "parent", "scope")

    def __init__(
        self,
        scope: rows.Scope,
        membership: rows.Membership | None,
        parent: "Standing | None" = None,
    ) -> None:
        self.scope, self.membership, self.parent = scope, membership, parent

    @property
    def joined(self) -> bool:
        membership, parent = self.membership, self.parent
        if membership is None or membership.state == "left":
            return False
        if self.scope.parent_scope_id is None:
            return True
        return parent is not None and parent.joined and parent.epoch == membership.parent_epoch

    @property
    def archived(self) -> bool:
        return (self.parent or self).scope.archived

    @property
    def active(self) -> bool:
        """Whether the scope streams to the member and takes their sends."""
        return self.joined and not self.archived

    @property
    def start(self) -> tuple[int, int]:
        """The two tails when the latest stay began, by a join or by leaving the archive."""
        scope, membership = self.scope, self.membership
        restored = (scope.restored_seq, scope.restored_activity_seq)
        if membership is None or joined_pos(membership) < sum(restored):
            return restored
        return membership.effective_from_seq - 1, membership.effective_from_activity_seq - 1

    @property
    def epoch(self) -> int:
        """Names that stay. Once a stay is over it never resumes; the next has a higher epoch."""
        return sum(self.start)

    @property
    def revision(self) -> int:
        return self.scope.revision + (self.membership.settings_revision if self.membership else 0)

    @property
    def silenced(self) -> bool:
        own = self.membership is not None and self.membership.notification in SILENT_MODES
        return own or (self.parent is not None and self.parent.silenced)

    @property
    def has_unread(self) -> bool:
        """Joining moves the read positions to the tails, so they also exclude what came before."""
        scope, membership = self.scope, self.membership
        if membership is None:
            return False
        own_is_newest = scope.live_author_id == membership.member_id
        newest_by_others = scope.live_other_seq if own_is_newest else scope.live_seq
        behind = (
            newest_by_others > membership.last_read_seq
            or membership.latest_reaction_seq > membership.last_read_activity_seq
        )
        return behind and self.active and not self.silenced


async def load_memberships(q: AsyncQuerier, keys: Collection[Key]) -> dict[Key, rows.Membership]:
    found = await fetch_chunked(
        lambda chunk: q.membership_list(pairs=chunk, limit=len(chunk)), keys
    )
    return {(row.member_id, row.scope_id): row for row in found}


async def load_standings(
    q: AsyncQuerier,
    cache: ScopeCache,
    keys: Collection[Key],
    scopes: Mapping[str, rows.Scope] | None = None,
) -> dict[Key, Standing]:
    """The standing of each key whose scope exists. `scopes` are rows that were just read.

    Scopes are read before memberships, so whoever is still a member was one for the whole log
    up to the tails.
    """
    if scopes is None:
        scopes = await cache.read(q, {scope_id for _, scope_id in keys})
    keys = [key for key in keys if key[1] in scopes]
    memberships = await load_memberships(q, keys)
    standings = {key: Standing(scopes[key[1]], memberships.get(key)) for key in keys}
    parent_keys = {
        key: (key[0], parent_id) for key in keys if (parent_id := scopes[key[1]].parent_scope_id)
    }
    if parent_keys:
        parents = await load_standings(q, cache, set(parent_keys.values()))
        for key, parent_key in parent_keys.items():
            standings[key].parent = parents[parent_key]
    # A join that came between the two reads lies past the tails: read that pair again.
    if torn := [k for k, row in memberships.items() if joined_pos(row) > pos_of(scopes[k[1]])]:
        standings |= await load_standings(q, cache, torn)
    return standings
