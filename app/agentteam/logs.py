"""Logs as JSON lines on standard error, from this program and its libraries alike."""

import logging
import re
import sys
import traceback

import structlog
from structlog.typing import EventDict, ExcInfo, Processor, WrappedLogger

from agentteam.storage import DatabaseError

# The text of any other exception may quote a message or a token, as `KeyError` does.
QUOTES_NO_DATA = (DatabaseError, AttributeError, ImportError, NameError, TypeError)
MAX_CAUSES = 5


def _describe_exception(exc_info: ExcInfo) -> list[dict[str, object]]:
    described: list[dict[str, object]] = []
    error: BaseException | None = exc_info[1]
    while error is not None and len(described) < MAX_CAUSES:
        stack = traceback.extract_tb(error.__traceback__)
        entry: dict[str, object] = {"type": type(error).__name__}
        if isinstance(error, QUOTES_NO_DATA):
            entry["text"] = str(error)
        elif isinstance(error, OSError):
            entry["text"] = error.strerror
        entry["stack"] = [f"{at.filename}:{at.lineno} in {at.name}: {at.line}" for at in stack]
        described.append(entry)
        if isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        else:
            error = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
    return described


def _without_reprs(_logger: WrappedLogger, _method: str, line: EventDict) -> EventDict:
    """The event loop reports a failed task or callback with its arguments and its exception."""
    if line["logger"] == "asyncio":
        line["event"] = re.split(r"[\n(<]", line["event"], maxsplit=1)[0]
    line["event"] = line["event"].strip()
    return line


def configure_structlog(level: str) -> list[Processor]:
    """Sets up this program's own lines, and returns the processors that shape them."""
    finish: list[Processor] = [
        structlog.processors.add_log_level,
        structlog.processors.TimeStamper("iso", key="time"),
        structlog.processors.CallsiteParameterAdder(
            [structlog.processors.CallsiteParameter.PROCESS]
        ),
        structlog.processors.ExceptionRenderer(_describe_exception),
        structlog.processors.JSONRenderer(),
    ]
    structlog.configure(
        processors=finish,
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=structlog.WriteLoggerFactory(sys.stderr),
    )
    return finish


def configure_logs(level: str) -> None:
    finish = configure_structlog(level)
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(
        structlog.stdlib.ProcessorFormatter(
            foreign_pre_chain=[structlog.stdlib.add_logger_name, _without_reprs],
            processors=[structlog.stdlib.ProcessorFormatter.remove_processors_meta, *finish],
        )
    )
    # Below warnings, libraries log URLs, headers and frames.
    library_level = max(logging.WARNING, logging.getLevelNamesMapping()[level.upper()])
    handler.setLevel(library_level)
    logging.basicConfig(handlers=[handler], level=library_level, force=True)
    logging.getLogger("mcp").setLevel(logging.CRITICAL)  # Its warnings quote the request.
    logging.captureWarnings(True)
