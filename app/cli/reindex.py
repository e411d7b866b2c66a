def reindex() -> None:
    """Rebuild the search index."""
