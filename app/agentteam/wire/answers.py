"""Streamed answers and actions: their calls."""

from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from agentteam.wire.models import Model
from agentteam.wire.requests import Body, Request, Seq, check_text


class AppendText(Request):
    offset: Annotated[Seq, Meta(description="The code points that the message has already.")]
    text: Annotated[Body, Meta(description="Empty, it only shows that the author is at work.")]

    def __post_init__(self) -> None:
        check_text(self.text, "text")


class Appended(Model):
    length: Annotated[int, Meta(description="In code points.")]


class FinishMessage(Request):
    state: Literal["complete", "failed"] = "complete"
    body: Annotated[Body | None, Meta(description="Replaces the text.")] = None

    may_be_absent: ClassVar[bool] = True

    def __post_init__(self) -> None:
        check_text(self.body or "", "body")


class ChooseAction(Request):
    action_id: Annotated[str, Meta(max_length=64, examples=["approve"])]
