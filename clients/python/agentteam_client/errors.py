import msgspec


class AgentTeamError(Exception):
    """The base of every error that this package raises."""


class Unreachable(AgentTeamError):
    """No answer came. A write may have been stored all the same."""


class _Detail(msgspec.Struct):
    code: str
    message: str


class _Answer(msgspec.Struct):
    error: _Detail


class ApiError(AgentTeamError):
    """The server refused a call."""

    def __init__(self, status: int, code: str, message: str, retry_after: float = 0) -> None:
        super().__init__(status, code, message)
        self.status, self.code, self.message, self.retry_after = status, code, message, retry_after

    def __str__(self) -> str:
        return f"{self.message} ({self.status} {self.code})"

    @classmethod
    def from_answer(cls, status: int, body: bytes, retry_after: str) -> "ApiError":
        try:
            detail = msgspec.json.decode(body, type=_Answer).error
        except (msgspec.DecodeError, UnicodeDecodeError):  # A proxy's own page, most likely.
            detail = _Detail("http_error", "the answer did not come from an AgentTeam server")
        seconds = int(retry_after) if retry_after.isdecimal() else 0
        return cls(status, detail.code, detail.message, seconds)

    @property
    def is_temporary(self) -> bool:
        return self.status in (429, 502, 503, 504)


class StreamEnded(AgentTeamError):
    """A socket was closed or refused for a reason that connecting again would not cure."""

    def __init__(self, reason: str, detail: str = "") -> None:
        super().__init__(reason, detail)
        self.reason, self.detail = reason, detail

    def __str__(self) -> str:
        return f"{self.detail or 'the server ended the stream'} ({self.reason})"
