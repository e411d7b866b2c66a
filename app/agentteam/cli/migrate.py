import typer


def migrate() -> None:
    """Bring the database's schema up to date."""
    from agentteam import storage
    from agentteam.bootstrap import database
    from agentteam.settings import load_settings

    with database(load_settings()) as address:
        typer.echo(describe_migrations(storage.migrate(address)))


def describe_migrations(applied: list[int]) -> str:
    if not applied:
        return "The schema is up to date."
    return f"Migrated the schema: applied {', '.join(map(str, applied))}."
