"""Daemon versions, compared by the rules of semantic versioning."""

from semver import Version

MAX_VERSION_CHARACTERS = 128


def parse_version(text: str) -> Version | None:
    """Accepts `1.4.0`, `v1.4.0` and `agentteam/v1.4.0`."""
    bare = text.strip().removeprefix("agentteam/").removeprefix("v")
    is_valid = len(text) <= MAX_VERSION_CHARACTERS and bare.isascii() and Version.is_valid(bare)
    return Version.parse(bare) if is_valid else None


def sanitize_version(reported: str | None) -> str:
    """What is kept of a reported version. Cutting one short must not make it valid."""
    text = (reported or "").strip()
    if len(text) > MAX_VERSION_CHARACTERS:
        text = text[: MAX_VERSION_CHARACTERS - 1] + "…"
    return "".join(letter if letter.isprintable() else "\ufffd" for letter in text)


def upgrade_reason(reported: str, minimum: Version | None) -> str | None:
    """Why a daemon is refused, in words for whoever runs it; None if it is not."""
    if minimum is None:
        return None
    version = parse_version(reported)
    if version is not None and version >= minimum:
        return None
    if not reported:
        problem = "has not reported a version"
    elif version is None:
        problem = f"reported `{reported}`, which is not a semantic version"
    else:
        problem = f"is version {version}"
    return (
        f"this machine's daemon {problem}; the server needs {minimum} or newer: "
        "upgrade the daemon and connect it again"
    )
