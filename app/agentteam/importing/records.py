"""The records in an export's JSON files, one at a time, since a day's file can be of any size."""

import io
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from types import UnionType
from typing import IO, Any, TypeVar, Union, cast, get_args, get_origin

import msgspec

from agentteam.errors import CommandError
from agentteam.importing.archive import Archive

T = TypeVar("T")

READ_CHARACTERS = 2**20
MAX_RECORD_CHARACTERS = 8 * 2**20
MAX_SALVAGE_DEPTH = 5
_MISMATCHES = (msgspec.ValidationError, RecursionError, UnicodeError)
_fields_of = cache(msgspec.structs.fields)
_SPACE = re.compile(r"[ \t\r\n]*")
_decode = json.JSONDecoder(strict=False).raw_decode


class _Unreadable(Exception):
    pass


class _Cursor:
    """A place in a text of which only a stretch is in memory."""

    def __init__(self, file: IO[str]) -> None:
        self._file, self._text, self._at, self._lines_before = file, "", 0, 0

    def _read_more(self) -> bool:
        held = len(self._text) - self._at
        if more := self._file.read(max(READ_CHARACTERS, held)):
            self._lines_before += self._text.count("\n", 0, self._at)
            self._text, self._at = self._text[self._at :] + more, 0
        return bool(more)

    def error(self, problem: str, at: int | None = None) -> _Unreadable:
        line = self._lines_before + self._text.count("\n", 0, at or self._at) + 1
        return _Unreadable(f"line {line}: {problem}")

    def peek(self) -> str:
        """The next character that is no space; empty at the end."""
        while True:
            self._at = _SPACE.match(self._text, self._at).end()  # type: ignore[union-attr]
            if self._at < len(self._text) or not self._read_more():
                return self._text[self._at : self._at + 1]

    def take(self, mark: str) -> bool:
        is_next = self.peek() == mark
        self._at += is_next
        return is_next

    def record(self) -> dict[str, Any]:
        if self.peek() != "{":
            raise self.error("expected an object" if self.peek() else "the file is cut short")
        while True:
            try:
                record, self._at = _decode(self._text, self._at)
                return cast("dict[str, Any]", record)
            except json.JSONDecodeError as error:
                if len(self._text) - self._at > MAX_RECORD_CHARACTERS:
                    raise self.error(
                        f"the record is not JSON, or over {MAX_RECORD_CHARACTERS:,} characters"
                    ) from None
                if not self._read_more():
                    raise self.error(f"not JSON, or cut short ({error.msg})", error.pos) from None
            except (RecursionError, ValueError):
                raise self.error("nested too deeply, or a number is too long") from None


def _records(cursor: _Cursor) -> Iterator[dict[str, Any]]:
    if cursor.peek() == "{":
        yield cursor.record()
    elif not cursor.take("["):
        raise cursor.error("expected a JSON list" if cursor.peek() else "the file is empty")
    elif not cursor.take("]"):
        yield cursor.record()
        while cursor.take(","):
            yield cursor.record()
        if not cursor.take("]"):
            raise cursor.error("expected `,` or `]`" if cursor.peek() else "the file is cut short")
    if cursor.peek():
        raise cursor.error("more follows the end of the JSON")


def read_records(archive: Archive, path: str) -> Iterator[dict[str, Any]]:
    """The objects of a list, or the one object."""
    with archive.open(path) as file:
        encoding = json.detect_encoding(file.read(4))
        file.seek(0)
        try:
            yield from _records(_Cursor(io.TextIOWrapper(file, encoding, newline="")))
        except _Unreadable as error:
            raise CommandError(f"the export is damaged: {path!r}, {error}") from None
        except UnicodeError:
            raise CommandError(f"the export is damaged: {path!r} is not UTF-8") from None


def as_type(record: dict[str, Any], kind: type[T]) -> tuple[T | None, bool]:
    """Also says whether every field could be read. The others are left out."""
    with suppress(*_MISMATCHES):
        return msgspec.convert(record, kind, strict=False), True
    return _salvaged(record, kind, MAX_SALVAGE_DEPTH), False


def _salvaged(value: object, kind: Any, depth: int) -> Any:
    """As much of the value as fits the type, so that a file's odd size does not cost the file."""
    with suppress(*_MISMATCHES):
        return msgspec.convert(value, kind, strict=False)
    if isinstance(kind, UnionType) or get_origin(kind) is Union:
        kind = get_args(kind)[0]
    if depth and isinstance(value, list) and get_origin(kind) is list:
        items = (_salvaged(item, get_args(kind)[0], depth - 1) for item in value)
        return [item for item in items if item is not None]
    if not (depth and isinstance(value, dict) and hasattr(kind, "__struct_fields__")):
        return None
    fields = {}
    for field in _fields_of(kind):
        if (found := _salvaged(value.get(field.encode_name), field.type, depth - 1)) is not None:
            fields[field.name] = found
        elif field.required:
            return None
    return kind(**fields)
