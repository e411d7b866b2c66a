"""What can go wrong in the database, reported without the driver's text, which can quote data."""

NO_SUCH_DATABASE = 1049
NO_SUCH_TABLE = 1146


class DatabaseError(Exception):
    """The base of all storage errors. Raised as itself, it means a bug in a statement.

    That includes a duplicate key: TiDB logs a failed packet with its text, so an expected
    outcome must show in a row count.
    """

    summary = "the database refused a statement"

    def __init__(self, message: str = "", *, code: int = 0, query: str = "") -> None:
        details = ", ".join(filter(None, [query, f"error {code}" if code else ""]))
        super().__init__((message or self.summary) + (f" ({details})" if details else ""))
        self.code = code
        self.query = query


class LockBusy(DatabaseError):
    summary = "a row is locked by another transaction"


class WriteTooLarge(DatabaseError):
    """Nothing was stored, and the same work would fail again. Less of it may succeed."""

    summary = "a statement, row or transaction is larger than the database allows"


class OutcomeUnknown(DatabaseError):
    summary = "the database did not say whether the write was stored"


class DatabaseUnavailable(DatabaseError):
    """The work was not done, and may succeed later."""

    summary = "the database is unavailable"


class SchemaTooNew(DatabaseError):
    summary = "the database was migrated by a newer version"


class SchemaDrift(DatabaseError):
    summary = "the database's schema is not what its migrations say"


class Conflict(DatabaseUnavailable):
    """The statement certainly had no effect. Its transaction must start again."""

    summary = "the database aborted the transaction"


class Interrupted(DatabaseUnavailable):
    """The statement may or may not have had its effect. The rest of its packet was skipped."""

    summary = "the database could not finish a statement"


class Disconnected(Interrupted):
    """The rest of the packet may have run too."""

    summary = "the database stopped answering"


class WritesRefused(DatabaseUnavailable):
    summary = "the database has no room for writes"


class ReadOnly(WritesRefused):
    summary = "the database is read-only"


class UnknownCommit:
    """Remembers a commit whose answer was lost. The work may then be stored even if every retry
    fails, so within this context `DatabaseUnavailable` becomes `OutcomeUnknown`."""

    unknown: OutcomeUnknown | None = None

    def __enter__(self) -> "UnknownCommit":
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        if self.unknown is not None and isinstance(error, DatabaseUnavailable):
            raise self.unknown from None


def code_of(error: Exception) -> int:
    return error.args[0] if error.args and isinstance(error.args[0], int) else 0


def cannot_connect(where: object, error: Exception) -> DatabaseUnavailable:
    """Errors at login hold no user's data and no password, so their text is kept."""
    cause = error.__cause__ if isinstance(error.__cause__, OSError) else error
    reason = cause.args[-1] if cause.args else "no answer in time"
    code = error.code if isinstance(error, DatabaseError) else code_of(error)
    return DatabaseUnavailable(f"cannot connect to {where}: {reason}", code=code)
