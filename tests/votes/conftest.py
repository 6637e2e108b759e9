import shutil

import pytest

from tests.votes.meeting import run_calls, write_calls


@pytest.fixture(scope="session")
def first_home(tmp_path_factory):
    """Where the first test leaves its run, for the others to copy."""
    return tmp_path_factory.mktemp("calls") / "home"


@pytest.fixture
def calls(sumcurve, tmp_path, monkeypatch, home, first_home):
    """Run 1, of the systems `calm` and `wild`."""
    monkeypatch.chdir(tmp_path)
    write_calls(tmp_path)
    if first_home.exists():
        shutil.copytree(first_home, home)
        return
    assert sumcurve("corpus", "add", "calls", "calls.jsonl", "--words", 20).code == 0
    run_calls(name="Week 1")
    shutil.copytree(home, first_home)
