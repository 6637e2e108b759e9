import pytest

from tests.votes.meeting import run_calls, write_calls


@pytest.fixture
def calls(sumcurve, tmp_path, monkeypatch):
    """Run 1, of the systems `calm` and `wild`."""
    monkeypatch.chdir(tmp_path)
    write_calls(tmp_path)
    assert sumcurve("corpus", "add", "calls", "calls.jsonl", "--words", 20).code == 0
    return run_calls(name="Week 1")
