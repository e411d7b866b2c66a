"""Showing why a search found a message."""

from itertools import pairwise

from agentteam_client.models import Excerpt, SearchResult


def excerpt_parts(result: SearchResult) -> list[tuple[str, bool]]:
    """The text of its excerpt in pieces, each with whether it matched."""
    excerpt = result.excerpt or Excerpt(text=result.message.body or "", ranges=[])
    cuts = [0, *(at for span in excerpt.ranges for at in (span.start, span.end)), len(excerpt.text)]
    return [(excerpt.text[a:b], n % 2 == 1) for n, (a, b) in enumerate(pairwise(cuts)) if a < b]
