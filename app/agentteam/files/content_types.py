"""The type of a file that is not an image. It is only a label: no download is served as it."""

import mimetypes
import re
from functools import cache
from pathlib import PurePosixPath

UNKNOWN = "application/octet-stream"
# curl sends the second unasked.
_SAY_NOTHING = (UNKNOWN, "application/x-www-form-urlencoded")
_TYPE = re.compile(r"[a-z0-9][a-z0-9.+_-]{0,30}/[a-z0-9][a-z0-9.+_-]{0,94}")


@cache
def _by_extension() -> dict[str, str]:
    """Python's own table and not the machine's, so that all servers agree."""
    return mimetypes.MimeTypes().types_map[True]


def content_type_of(name: str, declared: str) -> str:
    declared = declared.partition(";")[0].strip().lower()
    if _TYPE.fullmatch(declared) and declared not in _SAY_NOTHING:
        return declared
    return _by_extension().get(PurePosixPath(name).suffix.lower(), UNKNOWN)
