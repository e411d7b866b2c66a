"""What a handler is given: one message to act on, and the means to answer it."""

import asyncio
import os
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from time import monotonic
from typing import Any

from agentteam_client.errors import AgentTeamError
from agentteam_client.models import Attempt, Delivery
from agentteam_client.workspace import Workspace
from agentteam_client.writer import Pieces, Stopped, Writer, storable, unless_sent

TYPING_AFTER_SECONDS = 0.5
TYPING_REPEAT_SECONDS = 3.0

Handler = Callable[["Turn"], Awaitable[object]]


class Turn:
    """One attempt at one delivery.

    A handler may run again after a crash or an error. Its nth `reply`, `ask` or `attach` is
    stored once.
    """

    def __init__(
        self,
        workspace: Workspace,
        delivery: Delivery,
        begun: Attempt,
        attempt: int,
        unfinished: set[str],
    ) -> None:
        self.workspace = workspace
        """Every other call, as the agent."""
        self.delivery, self.attempt = delivery, attempt
        self.agent_name, self.message = begun.agent_name, begun.message
        self.history = begun.history
        """The conversation so far, ending with `message`."""
        self.text = begun.history[-1].text
        is_own = begun.message.author_member_id == delivery.agent_member_id
        self.decision = begun.message.decision if is_own else None
        """Set when someone has answered an `ask`. `message` is then the agent's own question."""
        self._unfinished = unfinished
        self._replies = self._asks = self._attached = self._writing = 0
        self._typing_due = monotonic()
        self._task: asyncio.Task[Any] | None = None
        self._is_stopped = False

    def chat(self, system: str = "") -> list[Any]:
        """`history` as the `role` and `content` pairs that chat models take."""
        pairs = [("system", system)] if system else []
        pairs += [
            ("assistant", said.text)
            if said.author_member_id == self.delivery.agent_member_id
            else ("user", f"{said.author_name}: {said.text}")
            for said in self.history
        ]
        if self.decision:
            labels = {action.action_id: action.label for action in self.message.actions or ()}
            pairs.append(("user", labels[self.decision.action_id]))
        return [{"role": role, "content": content} for role, content in pairs]

    async def reply(self, answer: str | Pieces) -> None:
        """Answer where the message was written: with a text, or with pieces as they come.

        Too long an answer goes on in further messages. A Stop cancels the handler.
        """
        key = self.delivery.delivery_id + (f".{self._replies}" if self._replies else "")
        self._replies += 1
        writer = Writer(self.workspace, self.delivery.scope_id, key, self._unfinished)
        with self._not_typing(), suppress(Stopped):
            await (writer.write_text(answer) if isinstance(answer, str) else writer.write(answer))
            return
        self._is_stopped = True
        if self._task:
            self._task.cancel()
            await asyncio.sleep(0)  # Takes the cancellation, if this is that task.
        raise asyncio.CancelledError

    async def ask(
        self, question: str, actions: Mapping[str, str], actor_ids: Sequence[str] | None = None
    ) -> None:
        """Post a question with a button for each id and label, and return at once.

        The choice comes to the handler as a new turn, with `decision` set.
        """
        self._asks += 1
        sending = self.workspace.send(
            self.delivery.scope_id,
            storable(question),
            f"{self.delivery.delivery_id}.ask{self._asks}",
            actions=actions,
            actor_ids=actor_ids,
        )
        with self._not_typing():
            await unless_sent(sending)

    async def attach(
        self, content: bytes | os.PathLike[str], name: str | None = None, text: str = ""
    ) -> None:
        """Post bytes, or the file at a `Path`, in a message of its own."""
        self._attached += 1
        key, scope_id = f"{self.delivery.delivery_id}.file{self._attached}", self.delivery.scope_id
        file = await self.workspace.upload(scope_id, content, name)
        sending = self.workspace.send(scope_id, storable(text), key, file_ids=[file.file_id])
        with self._not_typing():
            await unless_sent(sending)

    async def run(self, handler: Handler) -> None:
        """Returns once the handler has, or has been stopped."""

        async def handle() -> None:
            await handler(self)

        self._task = asyncio.create_task(handle())
        typing = asyncio.create_task(self._show_typing())
        try:
            await self._task
        except asyncio.CancelledError:
            if (own := asyncio.current_task()) and own.cancelling():
                raise
            if not self._is_stopped:
                raise RuntimeError("the handler was cancelled, and not by a Stop") from None
        except Exception:
            if not self._is_stopped:
                raise
        finally:
            typing.cancel()

    @contextmanager
    def _not_typing(self) -> Iterator[None]:
        self._writing += 1
        try:
            yield
        finally:
            self._writing -= 1
            self._typing_due = monotonic() + TYPING_AFTER_SECONDS

    async def _show_typing(self) -> None:
        with suppress(AgentTeamError):
            while True:
                await asyncio.sleep(TYPING_AFTER_SECONDS)
                if not self._writing and monotonic() >= self._typing_due:
                    self._typing_due = monotonic() + TYPING_REPEAT_SECONDS
                    await self.workspace.typing(self.delivery.scope_id)
