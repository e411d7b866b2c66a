"""What blobs are called."""

import re

FILES, THUMBNAILS = "files", "thumbnails"


def is_blob_name(name: str) -> bool:
    """Not so for what others leave in a folder, such as `.DS_Store`, or a path that leads out."""
    return bool(re.fullmatch(r"[\w-]+(/[\w-][\w.-]*)+", name, re.ASCII))


def blob_name(kind: str, file_id: str) -> str:
    """Spread over 256 folders, so that none grows huge."""
    return f"{kind}/{file_id[-2:]}/{file_id}"


def picture_name(picture_id: str) -> str:
    return f"pictures/{picture_id}"


def file_id_in(name: str) -> str | None:
    """None for a blob of another kind."""
    parts = name.split("/")
    return parts[-1] if parts[0] in (FILES, THUMBNAILS) else None
