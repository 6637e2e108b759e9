"""From `sumcurve` in an empty home to the first curves in a browser that is already open."""

import os
import shutil
import time

import psutil

from benchmarks.bench import Bench, markdown
from store.runs import get_run
from tests.browser import BROWSERS, chromium, dashboard, new_tab
from tests.support import wait_until


def measure(bench: Bench) -> str:
    os.environ["SUMCURVE_HOME"] = str((home := bench.empty_home()).folder)
    with chromium(next(filter(None, map(shutil.which, BROWSERS)))) as browser:
        tab = new_tab(browser, "about:blank", 1920, 1080)
        started, used = time.perf_counter(), _cpu_seconds()
        with dashboard() as address, home.open() as db:
            listening = time.perf_counter() - started
            tab.goto(address)
            tab.wait_for_selector("svg.marks .mark-line path", state="attached")
            curves, used = time.perf_counter() - started, _cpu_seconds() - used
            wait_until(lambda: not get_run(db, 1).is_active, seconds=900)
            seconds = listening, curves, used, time.perf_counter() - started
    header = ["Seconds until it listens", "To the first curves", "CPU by then", "To the run's end"]
    return markdown(header, [[f"{each:.1f}" for each in seconds]])


def _cpu_seconds() -> float:
    """Of the server, the run and the browser."""
    return sum(sum(child.cpu_times()[:4]) for child in psutil.Process().children(recursive=True))
