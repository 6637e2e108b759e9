"""What the tests of runs, commands and pages share."""

import csv
import io
import os
import socket
import subprocess
import sys
import time
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from store.records import Condition
from sumcurve.engine.execution import execute
from sumcurve.engine.pools import run_task
from sumcurve.errors import Halt
from sumcurve.home import Home
from sumcurve.library.options import RunOptions
from sumcurve.library.planning.proposal import create_run, propose
from sumcurve.library.results.case import Case
from sumcurve.library.results.study import Study

ROOT = Path(__file__).parents[1]
TOWNS = ROOT / "tests" / "data" / "towns.jsonl"
NEWS = ROOT / "tests" / "data" / "news.jsonl"
"""Other stories than those of `TOWNS`, to train on."""
MARKUP = "``Costs rose from $5 to $9,'' said <b>A_B</b>. ![x](y)"
ODD_NAME = "kp_centrality & 10% [v2]"
SUMCURVE = [sys.executable, "-m", "sumcurve"]
# A system that summarizes the first topic, and waits at any other while the file `hold` exists.
HELD = """
import os, time
def pick(documents, budget):
    while "flooded" not in str(documents) and os.path.exists("hold"):
        time.sleep(0.02)
    return range(5)
"""


class Result(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def rows(self):
        return list(csv.DictReader(io.StringIO(self.out)))

    @property
    def last_line(self):
        return self.out.splitlines()[-1]


class InProcess:
    """A pool without the second or two that a worker process takes to start."""

    workers = 1

    def start(self):
        pass

    def submit(self, task):
        future = Future()
        future.set_result(run_task(task))
        return future

    def close(self):
        pass


def run_now(corpus="towns", systems=("lead", "lexrank"), noises=("oversample=2",), **settings):
    """A finished run, and the number of summaries that it had to compute."""
    home = Home.current()
    options = RunOptions(corpus=corpus, systems=systems, noises=noises, **settings)
    with home.open() as db:
        run_id = create_run(db, propose(home, db, options))
    outcome = execute(home, run_id, InProcess())
    if outcome.faults:
        raise Halt(" ".join(outcome.faults))
    return outcome.run, outcome.computed


def cell(db, run, topic, system, noise="none", level=0.0, seed=0):
    """One cell's summary or error, and its values. `topic` is a position."""
    study = Study.load(db, run)
    return Case(db, study, study.topics[topic], Condition(noise, level, seed)).noisy(system)


def spawn(*arguments, **options):
    command = [*SUMCURVE, *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen(command, **pipes | options)


def finish(process, seconds=120):
    out, err = process.communicate(timeout=seconds)
    return Result(process.returncode, out, err)


def wait_until(condition, seconds=90):
    """The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + seconds
    while not (answer := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return answer


def is_gone(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def without_privilege():
    """A command prefix under which file permissions hold, even for root."""
    return ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []
