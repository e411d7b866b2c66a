class LocalMySQLError(Exception):
    """The private MySQL could not be installed, started or stopped."""
