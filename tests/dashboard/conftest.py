import pytest
from streamlit import config

from sumcurve.library import runs


@pytest.fixture(autouse=True)
def started(monkeypatch):
    """The runs that a page set going. Pages that are drawn in this process start none for real."""
    found = []
    monkeypatch.setattr(runs, "start_detached", lambda *command: found.append(int(command[3])))
    config.set_option("server.address", "127.0.0.1")
    yield found
    config.set_option("server.address", "127.0.0.1")
