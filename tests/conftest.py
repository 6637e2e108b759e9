import os
import shutil
import signal
import socket
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from sumcurve import cli
from sumcurve.home import Home
from sumcurve.library import runs
from tests.browser import browser, shared_server, visit  # noqa: F401
from tests.endpoint import KEY, StandIn
from tests.support import TOWNS, InProcess, Result

SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"

# Two test processes share the cores, and PyTorch's threads would spin while they wait.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")

settings.register_profile("quick", max_examples=60, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def shared():
    """The folder of third-party corpora, which is not part of the project."""
    if not SHARED_DATA.is_dir():
        pytest.skip("needs the corpora in ../shared/data")
    return SHARED_DATA


@pytest.fixture(scope="session")
def program():
    """Finds a program on PATH under any of its names, or skips the test."""

    def find(*names):
        found = next(filter(None, map(shutil.which, names)), None)
        return found or pytest.skip(f"needs {names[0]} on PATH")

    return find


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the user's own store."""
    folder = tmp_path / "home"
    monkeypatch.setenv("SUMCURVE_HOME", str(folder))
    return folder


@pytest.fixture(autouse=True)
def no_real_endpoint(monkeypatch):
    """No test sees the user's keys, and the default address is a port of ours that is closed."""
    for name in list(os.environ):
        if name.startswith("OPENAI_") or name.endswith(("_BASE_URL", "_API_KEY")):
            monkeypatch.delenv(name)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{closed.getsockname()[1]}/v1")
        yield


@pytest.fixture
def endpoint(no_real_endpoint, monkeypatch):
    """The stand-in server, as the default endpoint."""
    with StandIn() as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        yield server


@pytest.fixture
def db(home):
    with Home(home).open() as database:
        yield database


@pytest.fixture
def sumcurve(monkeypatch, capsys):
    """The command, run in this process together with its tasks."""
    monkeypatch.setattr(runs, "LocalPool", lambda jobs: InProcess())
    on_termination = signal.getsignal(signal.SIGTERM)

    def command(*arguments):
        monkeypatch.setattr(sys, "argv", ["sumcurve", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            cli.main()
        return Result(stop.value.code, *capsys.readouterr())

    yield command
    signal.signal(signal.SIGTERM, on_termination)


@pytest.fixture
def towns(sumcurve):
    """Three small topics, stored as the corpus `towns` with a budget of 30 words."""
    assert sumcurve("corpus", "add", "towns", TOWNS, "--words", 30).code == 0


@pytest.fixture
def plugin(tmp_path, monkeypatch):
    """Writes `mine.py` into the current folder."""
    monkeypatch.chdir(tmp_path)
    return (tmp_path / "mine.py").write_text


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"Nothing may skip in CI: {report.longrepr}"
    return report
