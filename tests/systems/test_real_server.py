"""`llm` against `transformers serve`, a real server of the protocol, on loopback."""

import os
import shutil
import signal
import socket
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from sumcurve.errors import Halt
from sumcurve.systems.writing import TRUNCATED
from tests.support import free_port, wait_until
from tests.systems.helpers import AT_LIMIT, CHAT, DAYS, assignment, system

pytest.importorskip("transformers", reason='needs pip install ".[dev]"')
CONTEXT = 256


@pytest.fixture(scope="module")
def port(tmp_path_factory):
    port, log = free_port(), tmp_path_factory.mktemp("server") / "log"
    command = [shutil.which("transformers", path=Path(sys.executable).parent), "serve", CHAT]
    command += ["--host", "127.0.0.1", "--port", port, "--max-model-len", CONTEXT]
    command += ["--device", "cpu", "--dtype", "float32"]

    def is_listening():
        assert server.poll() is None, log.read_text()
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with log.open("w") as output:
        options = {"stdout": output, "stderr": output, "env": os.environ | {"OMP_NUM_THREADS": "1"}}
        server = subprocess.Popen(list(map(str, command)), start_new_session=True, **options)
    try:
        wait_until(is_listening, seconds=600)
        yield port
    finally:
        # The model runs in a child of the server.
        os.killpg(server.pid, signal.SIGKILL)
        server.wait()


@pytest.fixture(autouse=True)
def address(port, no_real_endpoint, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{port}/v1")


def test_the_served_model_writes_what_it_writes_locally():
    given = assignment(DAYS[:3], words=8)
    served, local = (system(f"{kind}:model={CHAT}:max_tokens=8") for kind in ("llm", "hf"))
    summary = served.summarize(given)
    assert replace(local.summarize(given), seconds=summary.seconds, cost=None) == summary
    assert summary.sentences and summary.warnings == [AT_LIMIT]


def test_the_context_is_learnt_from_the_server_s_refusal():
    summary = system(f"llm:model={CHAT}:max_tokens=4").summarize(assignment(DAYS[:60]))
    assert TRUNCATED in summary.warnings and 0.1 < summary.seen < 0.3
    assert CONTEXT / 2 < summary.tokens <= CONTEXT


def test_an_unknown_model_halts():
    with pytest.raises(Halt, match="'other'"):
        system("llm:model=other").summarize(assignment(DAYS[:1]))
