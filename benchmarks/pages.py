"""The time from a click to a drawn page, in a browser, with over a million stored scores.

The cells are one real topic's, repeated over 2,500 topics with random scores.
"""

import os
import random
import re
import shutil
import time
from collections.abc import Callable
from dataclasses import replace
from itertools import product
from math import ceil
from statistics import median
from typing import Any

from benchmarks.bench import Bench, add_corpus, command, markdown
from store import filling, results, runs
from store.connection import Database
from store.records import FINISHED, Place, Results, StoredValues
from sumcurve.corpora.builtin import aclsum_topics
from sumcurve.engine.execution import keep_tallies
from sumcurve.home import Home
from sumcurve.library.options import RunOptions
from sumcurve.library.planning.proposal import create_run, propose
from sumcurve.library.runs import plan_of
from tests.browser import BROWSERS, chromium, dashboard, go_to, new_tab, settle

_TOPICS = 2500
_SERVERS = 3
_WEEKS = 8
_VALUES_A_WEEK = 100_000
_NOISES = ("oversample", "word-errors", "speech")
_HAS_ELEMENT = """([selector, text]) =>
    [...document.querySelectorAll(selector)].some(each => each.textContent.includes(text))"""


def measure(bench: Bench) -> str:
    home, rows = _kept(bench, "pages-large", _fill)
    weeks, values = _kept(bench, "pages-weeks", _fill_weeks)
    os.environ["SUMCURVE_HOME"] = str(home.folder)
    with chromium(next(filter(None, map(shutil.which, BROWSERS)))) as browser:
        visits = [_visit(browser) for _ in range(_SERVERS)]
        os.environ["SUMCURVE_HOME"] = str(weeks.folder)
        title = f"Compare, among {_WEEKS} runs of {values:,} values each"
        visits = [visit | {title: _visit_weeks(browser)} for visit in visits]
    times = {name: sorted(visit[name] for visit in visits) for name in visits[0]}
    lines = [[name, f"{median(each):.2f}", f"{each[-1]:.2f}"] for name, each in times.items()]
    return markdown([f"Click, with {rows:,} score rows", "Median seconds", "Slowest"], lines)


def _kept(bench: Bench, name: str, fill: Callable[[Home], int]) -> tuple[Home, int]:
    """A filled home, and its size. Filling takes minutes, so `--home` keeps it for next time."""
    home = Home(bench.kept.absolute() / name)
    if not (size := home.folder / "size").exists():
        shutil.rmtree(home.folder, ignore_errors=True)
        size.write_text(str(fill(home)))
    return home, int(size.read_text())


def _visit(browser: Any) -> dict[str, float]:
    """On a new server, which has nothing of the large run in its memory."""
    with dashboard() as address:
        tab = _warm_tab(browser, address)
        point = tab.get_by_label(re.compile("^Random, Oversampling 5×"))
        recall = tab.get_by_text("Recall", exact=True)
        clicks = {
            "Overview": (_link(tab, "Open"), "[aria-label*='2,500 topics']"),
            "Change the field": (recall, "[aria-label*='ROUGE-1 recall']"),
            "A point's topics": (point, "a[href*='topic=topic-']"),
            "A topic": (tab.locator("a[href*='topic=topic-']"), ".sc-case"),
            "Compare": (_link(tab, "Compare"), "[aria-label*='Topic by topic']"),
            "Diagnostics": (_link(tab, "Diagnostics"), "th", "Main cause"),
            "Runs": (_link(tab, "Runs"), ".st-key-run-2"),
            "Data": (_link(tab, "Data"), ".sc-heading", "Trained models"),
            "Notes": (_link(tab, "Notes"), "[data-testid=stMain]", "decision"),
        }  # fmt: skip
        times = {name: _timed(tab, *step) for name, step in clicks.items()}
        tab.context.close()
        return times


def _visit_weeks(browser: Any) -> float:
    with dashboard() as address:
        tab = _warm_tab(browser, address)
        _timed(tab, _link(tab, "Open"), ".sc-finding")
        seconds = _timed(tab, _link(tab, "Compare"), "[aria-label*='Topic by topic']")
        tab.context.close()
        return seconds


def _warm_tab(browser: Any, address: str) -> Any:
    """On the Runs page, after a small run's pages: imports and downloads are not to be timed."""
    tab = new_tab(browser, f"{address}/?run=1")
    for page in ("Compare", "Topic", "Diagnostics", "Data", "Notes", "Runs"):
        settle(tab)
        go_to(tab, page)
        tab.wait_for_timeout(2000)
    settle(tab)
    return tab


def _link(tab: Any, name: str) -> Any:
    return tab.get_by_role("link", name=name, exact=True)


def _timed(tab: Any, target: Any, selector: str, text: str = "") -> float:
    """From a click on `target` until the page has run, and has such an element with this text."""
    element = target.first.element_handle()
    tab.wait_for_timeout(1000)
    started = time.perf_counter()
    element.dispatch_event("click")
    tab.wait_for_function(_HAS_ELEMENT, arg=[selector, text])
    tab.wait_for_function(_HAS_ELEMENT, arg=["[data-test-script-state=notRunning]", ""])
    return time.perf_counter() - started


def _repeat_first_topic(home: Home, db: Database, real_run: int, options: RunOptions) -> int:
    """Stores a run whose every topic has the real run's first one's cells, with random values.

    Returns the number of rows in its `scores` and `restored-scores` exports.
    """
    run_id = create_run(db, proposal := propose(home, db, options))
    plan, chance = proposal.plan, random.Random(run_id)
    places = [Place(0, s.spec, *c) for s, c in product(plan.systems, plan.conditions)]
    inputs = {c: results.get_input(db, real_run, 0, c) for c in plan.conditions}
    summaries = {place: results.get_summary(db, real_run, place) for place in places}
    values = {
        (place, scorer): found
        for place, scorer in product(places, (scorer.spec for scorer in plan.scorers))
        if (found := results.get_values(db, real_run, place, scorer))
    }
    varying = {plan.scorer_of(name).spec for name in plan.metrics}

    def varied(scorer: str, real: StoredValues) -> StoredValues:
        if scorer not in varying:
            return real
        factor = chance.uniform(0.5, 1)
        return StoredValues(None, [n and round(factor * n, 5) for n in real.numbers])

    for position in range(plan.topics):
        copy = Results(
            {(position, condition): item for condition, item in inputs.items()},
            {place._replace(topic=position): each for place, each in summaries.items()},
            {(p._replace(topic=position), s): varied(s, v) for (p, s), v in values.items()},
        )
        filling.save_results(db, run_id, copy)
    runs.set_status(db, run_id, FINISHED)
    keep_tallies(db, runs.get_run(db, run_id))
    numbers = sum(len(each.numbers) for (_, scorer), each in values.items() if scorer == "rouge")
    return numbers // 3 * plan.topics


def _fill_weeks(home: Home) -> int:
    """A small run, then runs in which every value differs, so that every test has to be made."""
    topic = aclsum_topics()[0]
    add_corpus(home, "two", aclsum_topics()[:2])
    command(home, "run", "two")
    with home.open() as db:
        plan = plan_of(runs.get_run(db, 1))
    each = plan.cells // plan.topics * sum(len(m.statistics) for m in plan.metrics.values())
    topics = [replace(topic, id=f"topic-{n}") for n in range(ceil(_VALUES_A_WEEK / each))]
    add_corpus(home, "many", topics)
    with home.open() as db:
        for _ in range(_WEEKS):
            _repeat_first_topic(home, db, 1, RunOptions(corpus="many"))
    return each * len(topics)


def _fill(home: Home) -> int:
    topic = aclsum_topics()[0]
    add_corpus(home, "two", aclsum_topics()[:2])
    add_corpus(home, "many", [replace(topic, id=f"topic-{n}") for n in range(_TOPICS)])
    command(home, "run", "two", *(part for noise in _NOISES for part in ("--noise", noise)))
    with home.open() as db:
        return _repeat_first_topic(home, db, 1, RunOptions(corpus="many", noises=_NOISES))
