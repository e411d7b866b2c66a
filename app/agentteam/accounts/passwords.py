"""Logins and passwords: making an account with one, signing in, changing and clearing it."""

from typing import NamedTuple

from agentteam.accounts.hashing import Hasher, device_key, is_device_key
from agentteam.accounts.sessions import NewSession, Sessions, end_others, lock_active_user
from agentteam.accounts.users import find_managed_user
from agentteam.clock import now_ms
from agentteam.errors import BadRequest, Conflict, Forbidden, Unauthenticated
from agentteam.ids import derived_id, new_id
from agentteam.im import audit
from agentteam.im.authz.callers import OPERATOR, Principal, require_may_issue
from agentteam.im.commit.store import Store
from agentteam.limits.guesses import Guesses
from agentteam.names import login_key
from agentteam.peer import Peer
from agentteam.settings import Settings
from agentteam.storage import AsyncQuerier, rows
from agentteam.wire import sign_in as wire


class NewAccount(NamedTuple):
    """Hashed before the transaction that stores it, which then holds its locks briefly."""

    name: str
    password: rows.Password
    session: NewSession

    @property
    def principal(self) -> Principal:
        return Principal(self.password.user_id, self.session.answer.token_id, kind="session")


def _login_id(login: str) -> str:
    return derived_id("lgn", login_key(login))


def _login_taken() -> Conflict:
    return Conflict(
        "this login is taken: choose another or, if it is yours, sign in", "login_taken"
    )


class Passwords:
    def __init__(
        self, store: Store, settings: Settings, sessions: Sessions, guesses: Guesses
    ) -> None:
        self._store, self._sessions, self._guesses = store, sessions, guesses
        self._are_on, self._hasher = settings.passwords, Hasher()

    def _require_on(self) -> None:
        if not self._are_on:
            raise Forbidden("the operator has turned passwords off", "passwords_off")

    async def _new_row(self, user_id: str, login: str, password: str) -> rows.Password:
        if login_key(password) in ("", login_key(login)):
            raise BadRequest("`password` is blank, or the same as the login", "weak_password")
        return rows.Password(user_id, _login_id(login), login, await self._hasher.hash(password))

    async def new_account(self, name: str, login: str, password: str, peer: Peer) -> NewAccount:
        self._require_on()
        row = await self._new_row(new_id("usr"), login, password)
        session = self._sessions.new(row.user_id, peer)
        assert row.password_hash is not None
        session.answer.device_key = device_key(row.password_hash)
        return NewAccount(name, row, session)

    async def save_account(self, q: AsyncQuerier, account: NewAccount, method: str) -> None:
        user_id = account.password.user_id
        if not await q.password_insert(account.password):
            raise _login_taken()
        await q.user_insert(id=user_id, name=account.name, created_at=now_ms())
        await audit.record(q, account.principal, "user.created", user_id, user_id=user_id)
        await self._sessions.save(q, account.session, method)

    async def sign_in(self, login: str, password: str, key: str, peer: Peer) -> wire.SignedIn:
        """An unknown login is refused, counted and delayed exactly as a wrong password is."""
        self._require_on()
        login_id = _login_id(login)
        row = await self._store.q.password_get_by_login(login_id=login_id)
        stored = row.password_hash if row else None
        if stored and is_device_key(stored, key):
            take_back = self._guesses.count_from_device(login_id, key)
        else:
            take_back = self._guesses.count_from_address(login_id, peer.address)
        wrong = Unauthenticated("the login or the password is wrong", "wrong_password")
        if not await self._hasher.matches(stored, password) or row is None or stored is None:
            raise wrong
        take_back()
        session = self._sessions.new(row.user_id, peer)
        session.answer.device_key = device_key(stored)

        async def start(q: AsyncQuerier) -> None:
            await lock_active_user(q, row.user_id)
            if await q.password_get(user_id=row.user_id) != row:  # Changed while it was checked.
                raise wrong
            await self._sessions.save(q, session, "password")

        await self._store.db.transact(start, idempotent=True)
        return session.answer

    async def describe(self, principal: Principal, user_id: str) -> wire.PasswordState:
        await find_managed_user(self._store.q, principal, user_id)
        row = await self._store.q.password_get(user_id=user_id)
        return wire.PasswordState(row.login if row else None, bool(row and row.password_hash))

    async def change(
        self, principal: Principal, user_id: str, request: wire.SetPassword
    ) -> wire.PasswordState:
        """Replacing a password ends the user's other sessions. Their other tokens stay."""
        await find_managed_user(self._store.q, principal, user_id)
        require_may_issue(principal)
        self._require_on()
        old = await self._store.q.password_get(user_id=user_id)
        login = request.login or (old.login if old else None)
        if login is None:
            raise BadRequest("this user has no login yet: send `login` too")
        if old and old.password_hash and principal.owner_id != OPERATOR:
            await self._require_current(old, request.current_password)
        new = await self._new_row(user_id, login, request.password)

        async def replace(q: AsyncQuerier) -> list[str]:
            await q.user_lock(id=user_id)
            if await q.password_get(user_id=user_id) != old:
                raise Conflict("the password was changed a moment ago; try again")
            await q.password_delete(user_id=user_id)
            if not await q.password_insert(new):
                raise _login_taken()
            await audit.record(q, principal, "password.changed", user_id, user_id=user_id)
            return await end_others(q, principal, user_id) if old and old.password_hash else []

        self._sessions.announce(await self._store.db.transact(replace))
        return wire.PasswordState(login, has_password=True)

    async def _require_current(self, row: rows.Password, password: str | None) -> None:
        """403 and not 401, which would tell a client that its session has ended."""
        if password is None:
            raise Forbidden("changing a password needs `currentPassword`", "wrong_password")
        take_back = self._guesses.count_from_device(row.login_id, "signed in")
        if not await self._hasher.matches(row.password_hash, password):
            raise Forbidden("the current password is wrong", "wrong_password")
        take_back()

    async def clear(self, operator: Principal, user_id: str) -> wire.PasswordState:
        """So that someone who has forgotten theirs can sign in by link and set another."""
        await find_managed_user(self._store.q, operator, user_id)

        async def forget(q: AsyncQuerier) -> list[str]:
            await q.user_lock(id=user_id)
            if not await q.password_clear(user_id=user_id):
                return []
            await audit.record(q, operator, "password.cleared", user_id, user_id=user_id)
            return await end_others(q, operator, user_id)

        self._sessions.announce(await self._store.db.transact(forget, idempotent=True))
        return await self.describe(operator, user_id)
