"""The agent of `agentteam demo`. It streams an answer and asks for approval, with no model."""

import asyncio
import re
from collections import Counter
from collections.abc import AsyncIterator

from agentteam_client import Turn

PAUSE_SECONDS = 0.04
"""Between words: about a model's pace, and slow enough to be stopped."""


async def answer(turn: Turn) -> None:
    if turn.decision is None:
        await turn.reply(_word_by_word(_summary(turn)))
        actions = {"approve": "Approve", "decline": "Decline"}
        await turn.ask("May I post this conversation here as a file?", actions)
    elif turn.decision.action_id == "approve":
        lines = [f"{said.author_name}: {said.text}\n" for said in turn.history]
        await turn.attach("\n".join(lines).encode(), "conversation.txt", "Here it is.")
    else:
        await turn.reply("Understood: no file.")


def _summary(turn: Turn) -> str:
    messages, words = Counter[str](), Counter[str]()
    for said in turn.history:
        messages[said.author_name] += 1
        words[said.author_name] += len(said.text.split())
    rows = "\n".join(
        f"| {_plain(name)} | {messages[name]} | {count} |" for name, count in words.most_common()
    )
    return f"""\
### Who said what

I have no model, so I count. This answer **streams** as a model's would, and anyone can stop it.

| Author | Messages | Words |
|---|--:|--:|
{rows}

An agent of your own takes a few lines:

```python
async def answer(turn):
    await turn.reply(stream_from_your_model(turn.chat()))

asyncio.run(serve(answer))
```"""


def _plain(name: str) -> str:
    """Escapes what Markdown, a table or a mention would read in a name."""
    return re.sub(r"[^\w\s]|_", lambda mark: "\\" * mark[0].isascii() + mark[0], name)


async def _word_by_word(text: str) -> AsyncIterator[str]:
    for word in re.findall(r"\S+\s*", text):
        yield word
        await asyncio.sleep(PAUSE_SECONDS)
