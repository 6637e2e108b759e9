"""A stand-in for the Hugging Face hub, on loopback.

with stand_in_hub(files_of(DOWNLOADS["cnn-dailymail-test"])):
    ...  # downloads, also in child processes, go to the stand-in
"""

import hashlib
import io
import os
import socket
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from unittest.mock import patch

import pyarrow
import pyarrow.parquet

from sumcurve.corpora.download import REPOSITORY, REVISION

_PLACES = ("harbour", "bridge", "school", "market", "library", "station", "clinic")


@dataclass
class Hub:
    files: dict[str, bytes]
    damaged: set[str] = field(default_factory=set)
    """Files that arrive with the right length and one wrong byte."""
    status: int = 200
    """Any other value is the answer to every request."""
    busy: dict[str, int] = field(default_factory=dict)
    """How many more requests of each method get a 429."""
    fetched: list[str] = field(default_factory=list)
    headers: list[dict[str, str]] = field(default_factory=list)


def files_of(download, rows=4):
    """The files of `download`, each with `rows` made-up articles in the real columns."""
    files = {}
    for shard, name in enumerate(download.files):
        stream = io.BytesIO()
        articles = [_article(shard * rows + number) for number in range(rows)]
        pyarrow.parquet.write_table(pyarrow.Table.from_pylist(articles), stream)
        files[name] = stream.getvalue()
    return files


@contextmanager
def stand_in_hub(files):
    """Serves `files` at the pinned revisions, and points HF_ENDPOINT at them."""
    hub = Hub(files)
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.hub = hub
        thread = threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True)
        thread.start()
        try:
            with _endpoint(server.server_port):
                yield hub
        finally:
            server.shutdown()
            thread.join()


@contextmanager
def unreachable_hub():
    """Points HF_ENDPOINT at a port that is ours, and on which nothing listens."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        with _endpoint(reserved.getsockname()[1]):
            yield


def _endpoint(port):
    settings = {"HF_ENDPOINT": f"http://127.0.0.1:{port}", "HF_HUB_DISABLE_TELEMETRY": "1"}
    return patch.dict(os.environ, settings, NO_PROXY="127.0.0.1", no_proxy="127.0.0.1")


def _article(number):
    place = _PLACES[number % len(_PLACES)]
    return {
        "article": f"A storm closed the {place} on Monday. Crews worked for {number + 2} hours. "
        f"The mayor thanked them. The {place} will open again on Friday.",
        "highlights": f"A storm closed the {place} .\nIt will open on Friday .",
        "id": f"story{number}",
    }


class _Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self._answer(with_body=False)

    def do_GET(self):
        self._answer(with_body=True)

    def _answer(self, with_body):
        hub = self.server.hub
        hub.headers.append({name.lower(): value for name, value in self.headers.items()})
        served = {f"/datasets/{REPOSITORY}/resolve/{REVISION}/{name}": name for name in hub.files}
        if hub.busy.get(self.command):
            hub.busy[self.command] -= 1
            self.send_response(429)
            self.send_header("Retry-After", "7")
            self.send_header("Content-Length", "0")
            self.end_headers()
            return
        if hub.status != 200 or self.path not in served:
            self.send_error(404 if hub.status == 200 else hub.status)
            return
        name = served[self.path]
        content = hub.files[name]
        self.send_response(200)
        self.send_header("X-Repo-Commit", REVISION)
        # For a large file, the hub's tag is the SHA-256 of its content.
        self.send_header("X-Linked-Etag", f'"{hashlib.sha256(content).hexdigest()}"')
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        if with_body:
            hub.fetched.append(name)
            self.wfile.write(bytes([content[0] ^ (name in hub.damaged)]) + content[1:])

    def log_message(self, *_):
        """Keeps the tests' output quiet."""
