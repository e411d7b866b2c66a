"""What a search sees of a message: its body, the names of its files, and what it has."""

import re

from agentteam.im.extras import extras_of
from agentteam.storage import rows

HAS_FILE, HAS_LINK = "has:file", "has:link"
_has_link = re.compile(r"https?://[^\s<>]", re.IGNORECASE).search


def file_names(message: rows.ScopeMessage) -> list[str]:
    return [file.name for file in extras_of(message).files] if message.extras else []


def texts_of(message: rows.ScopeMessage) -> list[str]:
    return [message.body or "", *file_names(message)]


def features_of(message: rows.ScopeMessage) -> list[str]:
    body = message.body or ""
    features = [HAS_LINK] if "://" in body and _has_link(body) else []
    return [*features, HAS_FILE] if file_names(message) else features
