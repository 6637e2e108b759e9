"""The run and the score that a page is about."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, TypeVar

import pandas as pd
import streamlit as st

from store.records import Run
from sumcurve.analysis import figures
from sumcurve.analysis.table import ResultsTable, main_noise, results_table
from sumcurve.dashboard.frame import NO_LABEL, Page, explained, is_read_only, notify, refresh, show
from sumcurve.dashboard.navigation import page_file
from sumcurve.dashboard.url_state import View
from sumcurve.home import Home
from sumcurve.library.results.study import Study
from sumcurve.library.runs import get_run, observed, observed_runs, progress_label
from sumcurve.metrics.metric import Metric
from sumcurve.noise.registry import ORIGINAL
from sumcurve.reports.markup import caption
from sumcurve.reports.run_facts import about

T = TypeVar("T")
_REFRESH_SECONDS = 2


@dataclass(frozen=True)
class Chosen:
    page: Page
    study: Study
    metric: Metric
    field: str

    @property
    def title(self) -> str:
        return self.metric.title(self.field)

    @property
    def view(self) -> dict[str, Any]:
        field = {"measure": self.field} if len(self.metric.statistics) > 1 else {}
        return {"run": self.study.run.id, "metric": self.metric.name, **field}

    @cached_property
    def scores(self) -> pd.DataFrame:
        return self.scores_of(self.metric, self.field)

    def scores_of(self, metric: Metric, field: str) -> pd.DataFrame:
        read = partial(self.study.scores, self.page.db, metric.name, field)
        return self.cached(("scores", metric.name, field), read, of_scores=False)

    @cached_property
    def places(self) -> int:
        """The decimals to write this metric's values with."""
        return figures.places_for(self.metric, self.scores)

    @property
    def main_noise(self) -> str:
        return self.cached("main noise", lambda: main_noise(self.study, self.scores, self.metric))

    def table(self, noise: str) -> ResultsTable:
        return self.cached(
            ("table", noise),
            lambda: results_table(self.study, self.scores, noise, self.metric, self.field),
        )

    def cached(self, what: object, make: Callable[[], T], of_scores: bool = True) -> T:
        run, home = self.study.run, self.page.home.folder
        names = run.name, run.settings["corpus"], run.imported
        state = home, run.id, run.created, run.revision, run.status, names, self.study.where
        return _cached(repr((state, of_scores and self.title, what)), make)


@st.cache_resource(max_entries=60, show_spinner=False)
def _cached(key: str, _make: Callable[[], Any]) -> Any:
    return _make()


def choose_run(page: Page) -> tuple[Chosen, Any] | None:
    """Draws the toolbar, and returns it too, for the page to add to. None if there is no run."""
    runs = {run.id: run for run in observed_runs(page.home, page.db)}
    if not runs:
        notify("There is no run yet." + " Nothing can be started here." * is_read_only())
        if not is_read_only():
            st.page_link(page_file("runs"), label="Start one on the Runs page")
        return None
    view, bar = page.view, st.container(horizontal=True, vertical_alignment="center")
    with bar:
        run_id = view.one(
            st.selectbox,
            "Run",
            "run",
            list(runs),
            format_func=lambda n: run_label(runs[n]),
            **NO_LABEL,
        )
        study = Study.load(page.db, runs[run_id])
        metric, field = _choose_metric(view, study)
    with st.container():
        show(about(study, metric, field))
        if study.run.is_active:
            view.is_provisional = True
            _follow(study.run)
        elif study.run.has_stopped:
            notify(f"This run stopped: {study.run.message}", "error")
    return Chosen(page, study, metric, field), bar


def _choose_metric(view: View, study: Study) -> tuple[Metric, str]:
    metrics = study.plan.metrics
    name = view.one(
        st.selectbox, "Metric", "metric", list(metrics), width=190, label_visibility="collapsed"
    )
    metric = metrics[name]
    if len(metric.statistics) == 1:
        return metric, metric.main_statistic
    return metric, view.one(
        st.segmented_control, "Measure", "measure", metric.statistics, metric.main_statistic,
        format_func=str.capitalize, required=True, label_visibility="collapsed",
    )  # fmt: skip


def run_label(run: Run) -> str:
    return f"{run.id} · {run.name}"


def level_key(noise: str, level: float) -> str:
    """A level as the URL has it."""
    return noise if noise == ORIGINAL else f"{noise}={level}".removesuffix(".0")


def choose_level(
    chosen: Chosen, levels: list[tuple[str, float]], name: str = "at", **style: Any
) -> tuple[str, float]:
    """By default the last level of the noise that hurts most."""
    by_key = {level_key(*level): level for level in levels}
    worst = [key for key, level in by_key.items() if level[0] == chosen.main_noise] or [*by_key]
    label = chosen.study.plan.condition_label
    key = chosen.page.view.one(
        st.selectbox, "Level", name, list(by_key), worst[-1],
        format_func=lambda key: label(*by_key[key]), **style,
    )  # fmt: skip
    return by_key[key]


def show_progress(run: Run) -> None:
    st.progress(run.done / run.total)
    show(caption(progress_label(run), run.message and f". {run.message}"))


@st.fragment(run_every=_REFRESH_SECONDS)
def _follow(shown: Run) -> None:
    """Redraws the page as cells arrive: at once for the first ones, then every tenth of the run."""
    with explained(), (home := Home.current()).open() as db:
        run = observed(home, db, get_run(db, shown.id))
        has_news = run.done - shown.done >= (run.total / 10 if shown.done else 1)
        if has_news or not run.is_active:
            refresh()
        show_progress(run)
