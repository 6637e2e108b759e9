import pytest
from streamlit import config

from sumcurve.library import jobs
from tests.browser import browser, shared_server, visit  # noqa: F401


@pytest.fixture(autouse=True)
def started(monkeypatch):
    """The runs that a page set going. Pages that are drawn in this process start none for real."""
    found, start_job = [], jobs.start_job

    def start_all_but_runs(*job, **arguments):
        if job[1].__name__ == "_run_as_job":
            found.append(arguments["run_id"])
        else:
            start_job(*job, **arguments)

    monkeypatch.setattr(jobs, "start_job", start_all_but_runs)
    config.set_option("server.address", "127.0.0.1")
    yield found
    config.set_option("server.address", "127.0.0.1")
