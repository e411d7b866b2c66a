class RunFailed(Exception):
    """The run could not go on, whatever the checker would say."""
