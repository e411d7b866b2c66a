"""Refusals that reach the client, each with its status, its code and its cause."""


class Refusal(Exception):
    status = 400
    default_code = "bad_request"

    def __init__(self, message: str, code: str = "", *, retry_after: int | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.code = code or self.default_code
        self.retry_after = retry_after


class BadRequest(Refusal):
    pass


class Unauthenticated(Refusal):
    status, default_code = 401, "unauthenticated"


class Forbidden(Refusal):
    status, default_code = 403, "forbidden"


class NotFound(Refusal):
    """Says the same of what is missing and of what the caller may not see."""

    status, default_code = 404, "not_found"

    def __init__(self, what: str) -> None:
        super().__init__(f"no such {what}")


class Conflict(Refusal):
    status, default_code = 409, "conflict"


class CursorExpired(Refusal):
    status, default_code = 410, "cursor_expired"


class TooLarge(Refusal):
    status, default_code = 413, "too_large"


class UpgradeRequired(Refusal):
    status, default_code = 426, "upgrade_required"


class RateLimited(Refusal):
    status, default_code = 429, "rate_limited"


class Unavailable(Refusal):
    status, default_code = 503, "unavailable"

    def __init__(self, message: str, code: str = "") -> None:
        super().__init__(message, code, retry_after=1)
