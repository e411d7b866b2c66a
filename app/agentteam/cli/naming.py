"""Names for the ids in what a command prints."""

from typing import TYPE_CHECKING

from agentteam.mentions import CHANNEL, mentions, replace_mentions

if TYPE_CHECKING:
    from agentteam_client import Workspace

MAX_NAMED_MENTIONS = 50


class Names:
    def __init__(self, team: "Workspace") -> None:
        self._team = team
        self._names: dict[str, str] = {}

    def forget(self, subject_id: str) -> None:
        self._names.pop(subject_id, None)

    async def in_text(self, text: str) -> str:
        for member_id in sorted(mentions(text) - {CHANNEL})[:MAX_NAMED_MENTIONS]:
            await self.of(member_id)
        return replace_mentions(text, lambda key: "@" + self._names.get(key, key))

    async def of(self, subject_id: str) -> str:
        from agentteam_client import ApiError, Unreachable

        if subject_id not in self._names:
            try:
                self._names[subject_id] = await self._look_up(subject_id)
            except (ApiError, Unreachable):  # The message matters more than the name.
                return subject_id
        return self._names[subject_id]

    async def _look_up(self, subject_id: str) -> str:
        if subject_id.startswith("mem_"):
            return (await self._team.member(subject_id)).name
        scope = await self._team.scope(subject_id)
        if scope.parent_scope_id:
            return await self.of(scope.parent_scope_id) + "/thread"
        return f"#{scope.name}" if scope.name else "(dm)"
