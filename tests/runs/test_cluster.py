import shutil
import subprocess
import sys

import pytest

from store.runs import list_runs
from tests.support import NEWS, TOWNS, finish, free_port, spawn, wait_until

distributed = pytest.importorskip("distributed", reason="needs the cluster extra")
RUN = [
    "run", "towns", "--system", "cpsum:background=news,other-topics", "--system", "lexrank",
    "--system", "optimal", "--noise", "off-topic=2", "--noise", "speech=1", "--seeds", 20,
]  # fmt: skip


@pytest.fixture
def cluster(tmp_path):
    """A scheduler and two workers, all on loopback."""
    address = f"tcp://127.0.0.1:{free_port()}"
    dask = [sys.executable, "-m", "dask"]
    quiet = ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    worker = [*dask, "worker", address, "--host", "127.0.0.1", "--nthreads", "1", "--no-nanny"]
    commands = [[*dask, "scheduler", "--host", address, *quiet]]
    commands += [[*worker, *quiet, "--local-directory", tmp_path / f"worker{n}"] for n in (1, 2)]
    processes = [subprocess.Popen(command, stderr=subprocess.DEVNULL) for command in commands]
    try:
        with distributed.Client(address, timeout=90) as client:
            client.wait_for_workers(2, timeout=90)
        yield address, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_that_loses_a_worker_gives_the_local_scores(
    cluster, towns, db, sumcurve, tmp_path, monkeypatch
):
    address, workers = cluster
    sumcurve("train", "cpsum", "news", NEWS)
    process = spawn(*RUN, "--scheduler", address)
    run = wait_until(lambda: next((run for run in list_runs(db) if run.done), None))
    workers[0].kill()
    assert run.done < run.total
    result = finish(process)
    assert result.code == 0 and f"Finished, {run.total} of {run.total} summaries." in result.err
    assert list(tmp_path.glob("worker2/**/sumcurve-*/keys.npy")), "models reach workers by copy"
    remote = sumcurve("export", 1)

    monkeypatch.setenv("SUMCURVE_HOME", str(tmp_path / "local"))
    sumcurve("corpus", "add", "towns", TOWNS, "--words", 30)
    shutil.copytree(tmp_path / "home" / "models", tmp_path / "local" / "models")
    sumcurve(*RUN)
    assert sumcurve("export", 1) == remote


def test_an_absent_scheduler_is_named_and_no_run_is_made(towns, db, sumcurve, monkeypatch):
    monkeypatch.setattr("sumcurve.engine.cluster._CONNECT_SECONDS", 0.2)
    result = sumcurve("run", "towns", "--scheduler", f"tcp://127.0.0.1:{free_port()}")
    assert "No Dask scheduler answers" in result.err and not list_runs(db)
