"""No header or field announces a protocol version, in the server or in any client."""

import re
from collections.abc import Iterator

from guardrails.project import Project
from guardrails.rules import Finding

SUFFIXES = (".py", ".sql", ".ts", ".js", ".mjs", ".html")
# Browsers and proxies define these; they say nothing about our protocol.
STANDARD = {
    *("x-content-type-options", "x-frame-options", "x-request-id"),
    *("x-forwarded-for", "x-forwarded-host", "x-forwarded-proto"),
}
_MARK = re.compile(r"""(?<=["'`])x-[a-z][a-z-]+(?=["'`:])|message_?protocol""", re.IGNORECASE)


def check(project: Project) -> Iterator[Finding]:
    for folder in ("app", "clients", "queries", "sql"):
        for path in project.files(folder, *SUFFIXES):
            for line, text in enumerate(path.read_text("utf-8").split("\n"), 1):
                for name in _MARK.findall(text):
                    if name.lower() not in STANDARD:
                        problem = "a client could claim any protocol with it"
                        yield Finding(
                            project.relative(path), line, name, "protocol-header", problem
                        )
