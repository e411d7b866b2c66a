"""The scenario's steps for search."""

from functools import partial

from agentteam.search.rebuild import rebuild
from guardrails.live.visitor import Visitor, expect

EVERY_HOME = "it reads the index's head for each channel that the member can see, up to 10,000"
EVERY_NAME = "it reads the names of up to 20,000 members, and of the channels that it searches"


async def search(v: Visitor) -> None:
    """The indexer is held, so what earlier steps sent is read from behind the index."""
    hot = v.world.hot
    page = await v.call("search a channel", "reader", "GET W/search", q="seeded", scopeId=hot)
    expect(page["results"] and page["nextCursor"], "a full page of results")
    rest = {"scopeId": hot, "cursor": page["nextCursor"]}
    await v.call("search a channel, second page", "reader", "GET W/search", q="seeded", **rest)
    page = await v.call("search for a rare word", "reader", "GET W/search", q="rare", scopeId=hot)
    expect(len(page["results"]) == 1, "the one message with the rare word")
    await v.call("agent search", "agent 0", "GET W/agent-runtime/search", q="seeded", scopeId=hot)
    await v.call("search a workspace", "reader", "GET W/search", q="rare", grows=EVERY_HOME)
    named = "from:owner -in:@owner rare"
    await v.call("search by names", "reader", "GET W/search", q=named, grows=EVERY_NAME)
    meaning = {"q": "seeded", "mode": "semantic", "scopeId": hot}
    page = await v.call("semantic search", "reader", "GET W/search", **meaning)
    expect(page["results"], "results by meaning")
    meaning["scopeId"] = v.world.quiet(30)
    page = await v.call("semantic search, partial", "reader", "GET W/search", **meaning)
    expect(page["partial"], "a notice of the messages that wait to be embedded")
    both = {"q": "rare", "mode": "hybrid"}
    page = await v.call("hybrid search", "reader", "GET W/search", grows=EVERY_HOME, **both)
    expect("rare" in page["results"][0]["message"]["body"], "the match before what is only near")


async def indexing(v: Visitor) -> None:
    """Concerns the whole database, so it is played once."""
    im = v.stage.im
    await v.held_work("index new messages", "Indexer.step")
    await v.held_work("index, with nothing new", "Indexer.step")
    await v.held_work("scrub old text", "Scrubber.step")
    await v.held_work("embed messages", "Semantic.step")
    await v.work("sweep the search index", "POST /api/v1/sweep", im.search.sweep)
    reindex = partial(rebuild, im.store, im.search.indexer, lambda _done, _total: None)
    await v.work("rebuild the search index", "agentteam reindex", reindex)
