"""Files that are uploaded, sent, downloaded from any server, and sometimes deleted."""

import random
from time import monotonic

from chaos.features import Feature
from chaos.history import Download, Surprise, Upload, fingerprint
from chaos.read_back import Stored
from chaos.team import Outgoing, Person, Team
from chaos.waiting import for_each


class Files(Feature):
    every = 700

    def __init__(self, team: Team, messages: int) -> None:
        super().__init__(team, messages)
        self._sent: list[tuple[Outgoing, str]] = []

    async def step(self, rng: random.Random) -> bool:
        team, outgoing = self.team, self.team.compose(rng)
        content = f"{outgoing.key} ".encode() + rng.randbytes(rng.choice((100, 5_000, 100_000)))
        call = ("POST", f"/scopes/{outgoing.room}/files?name={outgoing.key}.bin")
        asked, answer = await team.ask(outgoing.author, outgoing, call, content)
        file_id = answer.json().get("fileId", "")
        self.history.add(Upload(*asked, fingerprint(content), file_id))
        if not file_id or (sent := await team.send(outgoing, fileIds=[file_id])) is None:
            return False
        self._sent.append((outgoing, file_id))
        reader = rng.choice(team.rooms[outgoing.room])
        await self._download(reader, outgoing, file_id)
        if rng.random() < 0.3:
            await team.revise(sent, None)
            await self._download(reader, outgoing, file_id)
        return True

    async def _download(self, person: Person, about: Outgoing, file_id: str) -> None:
        path = f"{self.team.base}/files/{file_id}"
        answer = await self.team.client.request(person.token, "GET", path)
        if answer.status not in (200, 404):
            self.history.add(Surprise(f"GET {path}: {answer.status} {answer.content!r}"))
        content = fingerprint(answer.content if answer.status == 200 else None)
        times = (answer.asked_at, monotonic())
        self.history.add(Download(person.member_id, about.room, about.key, *times, content))

    async def read_back(self, stored: Stored) -> None:
        await for_each(self._sent, lambda sent: self._download(self.team.owner, *sent))
