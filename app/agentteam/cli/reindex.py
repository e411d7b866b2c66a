import typer


def reindex() -> None:
    """Rebuild the search index. Servers may keep running, and search keeps working."""
    import asyncio

    from rich.progress import MofNCompleteColumn, Progress

    from agentteam.bootstrap import database
    from agentteam.errors import CommandError
    from agentteam.im.commit.store import Store
    from agentteam.search.rebuild import rebuild
    from agentteam.search.service import Search
    from agentteam.settings import load_settings
    from agentteam.storage import Database, DatabaseAddress

    settings = load_settings()

    async def run(address: DatabaseAddress) -> int:
        db = Database(address, pool_size=2)
        await db.open()
        try:
            if not await db.schema_is_current():
                raise CommandError("the schema is not this version's: run `agentteam migrate`")
            store = Store(db)
            with Progress(*Progress.get_default_columns(), MofNCompleteColumn()) as bar:
                task = bar.add_task("Indexing", total=None)
                return await rebuild(
                    store,
                    Search(store, settings).indexer,
                    lambda done, total: bar.update(task, completed=done, total=total),
                )
        finally:
            await db.close()

    with database(settings) as address:
        typer.echo(f"Indexed {asyncio.run(run(address)):,} messages.")
    if settings.embedding_model:
        typer.echo("Running servers will start on their embeddings within a minute.")
