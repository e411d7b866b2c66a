"""Errors that are meant to be read: by the operator, or by a client."""


class CommandError(Exception):
    """Something the operator can fix. A command shows it as one line, and exits with status 1."""


class ApiError(Exception):
    """Sent as `{"error": {"code", "message"}}` with this status, from wherever it is raised."""

    status = 400
    default_code = "bad_request"

    def __init__(self, message: str, code: str = "", *, retry_after: int | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.code = code or self.default_code
        self.retry_after = retry_after


class BadRequest(ApiError):
    pass


class Unauthenticated(ApiError):
    status, default_code = 401, "unauthenticated"


class Forbidden(ApiError):
    status, default_code = 403, "forbidden"


class NotFound(ApiError):
    """Says the same of what is missing and of what the caller may not see."""

    status, default_code = 404, "not_found"

    def __init__(self, what: str) -> None:
        super().__init__(f"no such {what}")


class Conflict(ApiError):
    status, default_code = 409, "conflict"


class CursorExpired(ApiError):
    status, default_code = 410, "cursor_expired"


class TooLarge(ApiError):
    status, default_code = 413, "too_large"


class UpgradeRequired(ApiError):
    status, default_code = 426, "upgrade_required"


class RateLimited(ApiError):
    status, default_code = 429, "rate_limited"


class Unavailable(ApiError):
    status, default_code = 503, "unavailable"

    def __init__(self, message: str, code: str = "") -> None:
        super().__init__(message, code, retry_after=1)
