import typer


def reindex() -> None:
    """Rebuild the search index. Servers may keep running, and search keeps working."""
    import asyncio

    from rich.progress import MofNCompleteColumn, Progress

    from agentteam.bootstrap import database
    from agentteam.cli.local import open_store
    from agentteam.search.rebuild import rebuild
    from agentteam.search.service import Search
    from agentteam.settings import load_settings
    from agentteam.storage import DatabaseAddress

    settings = load_settings()

    async def run(address: DatabaseAddress) -> int:
        async with open_store(address) as store:
            with Progress(*Progress.get_default_columns(), MofNCompleteColumn()) as bar:
                task = bar.add_task("Indexing", total=None)
                return await rebuild(
                    store,
                    Search(store, settings).indexer,
                    lambda done, total: bar.update(task, completed=done, total=total),
                )

    with database(settings) as address:
        typer.echo(f"Indexed {asyncio.run(run(address)):,} messages.")
    if settings.embedding_model:
        typer.echo("Running servers will start to check their embeddings within a minute.")
