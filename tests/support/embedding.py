"""The app under plain uvicorn, and the example of docs/embedding.md."""

import re
import sys
from pathlib import Path

import httpx

from testkit.server import ServerProcess

PAGE = Path(__file__).parents[2] / "docs" / "embedding.md"
EXAMPLE = re.search(r"```python\n(.*?)```", PAGE.read_text(), re.DOTALL)[1]
# The launcher appends `serve --port=... --workers=1`, and uvicorn takes all but the first.
UVICORN = (sys.executable, "-c", "import sys, uvicorn; sys.argv.remove('serve'); uvicorn.main()")


class Uvicorn(ServerProcess):
    """Plain uvicorn, with the chat app under `prefix`."""

    def __init__(self, folder, database_url, *arguments, prefix="", **settings):
        command = (*UVICORN, f"--app-dir={folder}", *arguments)
        super().__init__(folder, database_url, command=command, **settings)
        self.root_url = self.url
        self.url, self.ws_url = self.url + prefix, self.ws_url + prefix

    def is_ready(self):
        try:
            return httpx.get(self.url + "/readyz", trust_env=False).status_code == 200
        except httpx.TransportError:
            return False


def example_site(folder, database_url, more="", **settings):
    """The page's example, with `more` code after it."""
    (folder / "example.py").write_text(EXAMPLE + more)
    return Uvicorn(folder, database_url, "example:site", prefix="/chat", **settings)
