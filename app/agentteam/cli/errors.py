class CommandError(Exception):
    """Something the operator can fix: shown as one line, with exit status 1."""
