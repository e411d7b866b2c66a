"""Full-text and semantic search, on an index in ordinary tables (see docs/search.md).

Each channel or DM, with its threads, is a *home* and has an index of its own. A *doc* is the
hashed words (*terms*) of one message. Docs are packed into *blocks*; a *shelf* records which of 32
blocks hold each term, and each *prefix key*; the home's *head* has the time range of every shelf.
"""
