"""What can go wrong in the database, told without the driver's text, which can quote data."""

NO_SUCH_DATABASE = 1049
NO_SUCH_TABLE = 1146
CONNECTION_LOST = 2013

# Deadlock, lock wait, and TiDB's write conflicts and schema changes.
_CONFLICTS = frozenset({1205, 1213, 8002, 8022, 8028, 9007})
# Shutdown, KILL, network faults, idle timeout, and trouble in TiDB's storage layer.
_INTERRUPTIONS = frozenset(
    {1053, 1317, 1927, 4031, 8005, 8027, *range(1152, 1162), *range(9001, 9006)}
)
_CLIENT_ERRORS = range(2000, 3000)
# A full disk or table, a server turned read-only by a failover, a statement out of time.
_REFUSALS = frozenset({1021, 1114, 1290, 1836, 3024})


class DatabaseError(Exception):
    """The base of all storage errors. Raised as itself, it means a bug in a statement."""

    summary = "the database refused a statement"

    def __init__(self, message: str = "", *, code: int = 0, query: str = "") -> None:
        details = ", ".join(filter(None, [query, f"error {code}" if code else ""]))
        super().__init__((message or self.summary) + (f" ({details})" if details else ""))
        self.code = code
        self.query = query


class DuplicateKey(DatabaseError):
    """Only the statement failed; a transaction may catch this and go on."""

    summary = "a row with this key exists"


class NullRefused(DatabaseError):
    """How a statement fails on purpose, so that those sent together with it are skipped."""

    summary = "a column cannot be NULL"


class LockBusy(DatabaseError):
    summary = "a row is locked by another transaction"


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

    summary = "the transaction conflicted with another"


class Interrupted(DatabaseUnavailable):
    """The statement may or may not have had its effect."""

    summary = "the database stopped answering"


class Doubt:
    """Remembers a commit whose answer was lost. "Not done" is then a promise we cannot make, so
    within this context `DatabaseUnavailable` becomes `OutcomeUnknown`."""

    unknown: OutcomeUnknown | None = None

    def __enter__(self) -> "Doubt":
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        if self.unknown is not None and isinstance(error, DatabaseUnavailable):
            raise self.unknown from None


def code_of(error: Exception) -> int:
    return error.args[0] if error.args and isinstance(error.args[0], int) else 0


def translate(error: Exception, query: str) -> DatabaseError:
    """Our error for a driver's error."""
    code = CONNECTION_LOST if isinstance(error, OSError) else code_of(error) or CONNECTION_LOST
    kind = DatabaseError
    if code == 1062:
        kind = DuplicateKey
    elif code == 1048:
        kind = NullRefused
    elif code == 3572:
        kind = LockBusy
    elif code in _CONFLICTS or (code == 1105 and "lock retry limit reached" in str(error)):
        kind = Conflict
    elif code in _INTERRUPTIONS or code in _CLIENT_ERRORS:
        kind = Interrupted
    elif code in _REFUSALS:
        kind = DatabaseUnavailable
    return kind(code=code, query=query)


def cannot_connect(where: object, error: Exception) -> DatabaseUnavailable:
    """Errors at login hold no user's data and no password, so their text is kept."""
    cause = error.__cause__ if isinstance(error.__cause__, OSError) else error
    reason = cause.args[-1] if cause.args else "no answer in time"
    code = error.code if isinstance(error, DatabaseError) else code_of(error)
    return DatabaseUnavailable(f"cannot connect to {where}: {reason}", code=code)
