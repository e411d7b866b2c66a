"""Every target, by the name that `make fuzz` takes."""

from typing import Any

from fuzz.target import Target
from fuzz.targets import cursors, exporting, frames, importing, mentions, search, slack

TARGETS: dict[str, Target[Any]] = {
    "mentions": mentions.MENTIONS,
    "search-query": search.QUERY,
    "search-text": search.TEXT,
    "mrkdwn": slack.MRKDWN,
    "webhook": slack.WEBHOOK,
    "export-markdown": exporting.MARKDOWN_TO_MRKDWN,
    "import-records": importing.RECORDS,
    "import-zip": importing.ZIP,
    "cursors": cursors.CURSORS,
    "stream-frames": frames.STREAM,
    "daemon-frames": frames.DAEMON,
}
