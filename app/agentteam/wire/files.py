"""What an upload says of itself."""

from typing import Annotated

from msgspec import Meta

from agentteam.errors import BadRequest
from agentteam.names import visible_text, without_strays
from agentteam.wire.requests import Request, one_line

MAX_NAME_CHARACTERS = 255


class UploadQuery(Request):
    name: Annotated[
        str,
        Meta(min_length=1, description="Any folders before it are dropped.", examples=["plan.pdf"]),
    ]

    def __post_init__(self) -> None:
        last = self.name.replace("\\", "/").rpartition("/")[2]
        self.name = one_line(without_strays(last), "name", MAX_NAME_CHARACTERS)
        if not visible_text(self.name).strip(". "):
            raise BadRequest("`name` must end in a file's name, such as `plan.pdf`")
