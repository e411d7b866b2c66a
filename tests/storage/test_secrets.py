"""The database makes the secrets that servers share."""

import re
from contextlib import closing

from agentteam.storage import BlockingExecutor, DatabaseAddress, Querier, migrate


def test_each_secret_is_random_and_stays_until_it_is_replaced(database_url):
    address = DatabaseAddress.parse(database_url)
    migrate(address)
    with closing(address.connect()) as connection:
        q = Querier(BlockingExecutor(connection))
        seen = []
        for name in ("one", "two"):
            q.secret_insert_if_absent(name=name)
            seen.append(q.secret_get(name=name))
            q.secret_insert_if_absent(name=name)
            assert q.secret_get(name=name) == seen[-1]
            for _ in range(3):
                q.secret_replace(name=name)
                seen.append(q.secret_get(name=name))
    assert len(set(seen)) == 8
    assert all(re.fullmatch("[0-9a-f]{64}", secret) for secret in seen)
