from collections.abc import Awaitable, Callable

from app.im.identity import Identity
from app.im.store import Store
from app.settings import Settings


class Agents:
    def __init__(self, store: Store, settings: Settings, identity: Identity) -> None:
        self._store = store

    def background_steps(self) -> list[Callable[[], Awaitable[None]]]:
        return []
