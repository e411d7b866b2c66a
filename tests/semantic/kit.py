"""An embeddings endpoint on loopback, and waiting for the embedder."""

import json
import re
import threading
import zlib
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np

from testkit.waiting import eventually

SYNONYMS = {"automobile": "car", "canine": "dog"}


def vector_of(text, model="words", dimension=48):
    """Texts that share words are close. It is not of length 1, as some endpoints' are not."""
    words = [SYNONYMS.get(word, word) for word in re.findall(r"\w+", text.lower())] or [text]
    seeds = [zlib.crc32(f"{model} {word}".encode()) for word in words]
    return sum(np.random.default_rng(seed).normal(size=dimension) for seed in seeds)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.headers["Authorization"], asked))
        status, body = self.server.answer(asked)
        payload = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(payload)))
        with suppress(ConnectionError):  # The caller has given up.
            self.end_headers()
            self.wfile.write(payload)

    def log_message(self, *_):
        pass


class Endpoint(ThreadingHTTPServer):
    """Replace `answer` to make it misbehave."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests = []
        self.answer, self.embed = self.embeddings, vector_of

    def embeddings(self, asked):
        vectors = [self.embed(text, asked["model"]).tolist() for text in asked["input"]]
        data = [{"index": n, "embedding": vector} for n, vector in enumerate(vectors)]
        return 200, {"object": "list", "data": data[::-1]}

    def texts(self):
        return [text for _, _, asked in self.requests for text in asked["input"]]


@contextmanager
def running_endpoint():
    with Endpoint() as endpoint:
        threading.Thread(target=endpoint.serve_forever, args=[0.01], daemon=True).start()
        yield endpoint
        endpoint.shutdown()


def wait_until_embedded(person, seconds=60):
    def is_whole():
        response = person.request("GET", "/search", q="anything", mode="semantic")
        return response.status_code == 200 and not response.json()["partial"]

    eventually(is_whole, seconds=seconds)
