from collections.abc import Awaitable, Callable

from app.im.store import Store
from app.settings import Settings


class Search:
    def __init__(self, store: Store, settings: Settings) -> None:
        self._store = store

    def background_steps(self) -> list[Callable[[], Awaitable[None]]]:
        return []
