"""Reads the rows from which a member's access to scopes follows."""

from collections.abc import Collection, Mapping

from agentteam.batching import fetch_chunked
from agentteam.im.authz.scope_access import Key, ScopeAccess, joined_pos, pos_of
from agentteam.im.commit.scope_cache import ScopeCache
from agentteam.storage import AsyncQuerier, rows


async def load_memberships(q: AsyncQuerier, keys: Collection[Key]) -> dict[Key, rows.Membership]:
    found = await fetch_chunked(
        lambda chunk: q.membership_list(pairs=chunk, limit=len(chunk)), keys
    )
    return {(row.member_id, row.scope_id): row for row in found}


async def load_accesses(
    q: AsyncQuerier,
    cache: ScopeCache,
    keys: Collection[Key],
    scopes: Mapping[str, rows.Scope] | None = None,
) -> dict[Key, ScopeAccess]:
    """The access of each key whose scope exists. `scopes` are rows that were just read.

    Scopes are read before memberships, so whoever is still a member was one for the whole log
    up to the tails.
    """
    if scopes is None:
        scopes = await cache.read(q, {scope_id for _, scope_id in keys})
    keys = [key for key in keys if key[1] in scopes]
    memberships = await load_memberships(q, keys)
    accesses = {key: ScopeAccess(scopes[key[1]], memberships.get(key)) for key in keys}
    parent_keys = {
        key: (key[0], parent_id) for key in keys if (parent_id := scopes[key[1]].parent_scope_id)
    }
    if parent_keys:
        parents = await load_accesses(q, cache, set(parent_keys.values()))
        for key, parent_key in parent_keys.items():
            if parent_key in parents:
                accesses[key].parent = parents[parent_key]
            else:  # Its workspace was erased between the reads.
                del accesses[key]
    # A join that came between the two reads lies past the tails: read that pair again.
    if torn := [k for k, row in memberships.items() if joined_pos(row) > pos_of(scopes[k[1]])]:
        accesses |= await load_accesses(q, cache, torn)
    return accesses
