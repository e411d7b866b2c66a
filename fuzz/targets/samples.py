"""Values that several targets use."""

import re

from agentteam.storage import rows

ME, ADA = "mem_" + "a" * 20, "mem_" + "b" * 20
SCOPE, WORKSPACE = "scp_" + "c" * 20, "wsp_" + "d" * 20
GENERATION = "gen_" + "e" * 20
MEMBER = rows.WorkspaceMember(ME, WORKSPACE, None, "human", None, "Me", "member", "active", 1, 1)

MARKDOWN_WORDS = (
    *"`*_~>|[]()<\\#-!:\n",
    *("``", "```", "````", "~~~", "**", "~~", "\n```\n", "\n~~~\n", "\n> ", "\n- ", "\n1. "),
    *("    ", "](", "|-|", "http://", "https://a.example/b_c", "<@", f"<@{ADA}>", "<@channel>"),
)
MARKDOWN = (
    f"Hello <@{ADA}> and <@channel>, not `<@{ME}>` or ``a ` <@{ME}>``",
    f"```py\n<@{ME}>\n```\n<@{ADA}> \\`<@channel>\\`",
    f"> ~~~\n> <@{ME}>\n> ~~~\n\n1. ```sh\n   x\n   ```\n2. look: ```\ny``` <@{ADA}>",
    "# Title\n**bold _and_ ~~gone~~** [label](https://a.example/x) https://a.example/a_b_c <b> &",
    "| a | b |\n|---|---|\n| 1 | 2 |\n\n- one\n  - two\n\n---",
)


def require_storable(text: str) -> None:
    assert not re.search("[\0\ud800-\udfff]", text), "the database cannot hold it"
