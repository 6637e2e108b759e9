"""The Python entry: `sumcurve.run` and `sumcurve.get_run`."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import Any

import pandas as pd

from sumcurve.analysis.comparison import Comparison, find_side
from sumcurve.backends.component import DEFAULT_TIMEOUT, PICKLED_MODULE
from sumcurve.backends.functions.process import PickledFunction, pickle_function
from sumcurve.home import Home
from sumcurve.library import runs
from sumcurve.library.planning.proposal import create_run, propose
from sumcurve.library.planning.request import Request
from sumcurve.library.results import rows
from sumcurve.library.results.study import Study
from summarizers.errors import InputError
from summarizers.spec import Spec

SpecOrFunction = str | Callable[..., Any]


@dataclass(frozen=True)
class Run:
    """A stored run. Its frames are read when they are asked for."""

    id: int
    _home: Home

    def __repr__(self) -> str:
        return f"<sumcurve run {self.id}>"

    @property
    def values(self) -> pd.DataFrame:
        """With the columns of `export --format values`."""
        return self._frame(rows.values, rows.VALUE_COLUMNS)

    @property
    def summaries(self) -> pd.DataFrame:
        """With the columns of `export --format summaries`."""
        return self._frame(rows.summaries, rows.SUMMARY_COLUMNS)

    def compare(self, system: str, against: str, against_run: "Run | None" = None) -> pd.DataFrame:
        """The rows of `sumcurve compare`: `system` is A, and `against` is B."""
        with self._home.open() as db, rows.reading(db):
            ours = Study.load(db, runs.get_run(db, self.id))
            theirs = Study.load(db, runs.get_run(db, against_run.id)) if against_run else ours
            return Comparison.of(db, find_side(ours, system), find_side(theirs, against)).frame()

    def _frame(
        self, read: Callable[..., Iterable[rows.Row]], columns: Sequence[str]
    ) -> pd.DataFrame:
        with self._home.open() as db, rows.reading(db):
            return pd.DataFrame(read(db, runs.get_run(db, self.id)), columns=list(columns))


def run(
    corpus: str,
    *,
    systems: Sequence[SpecOrFunction] = (),
    noises: Sequence[str] = (),
    metrics: Sequence[SpecOrFunction] = (),
    variants: Sequence[str] = (),
    seeds: int = 1,
    topics: int | None = None,
    words: int | None = None,
    sentences: int | None = None,
    rouge: str | None = None,
    denoise: bool = False,
    name: str | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    jobs: int | None = None,
) -> Run:
    """As `sumcurve run`. A function stands for a system or a metric, under its own name.

    A mistake raises `ValueError`, and failed cells give a warning.
    """
    pickled_functions: dict[str, PickledFunction] = {}
    request = Request(
        corpus, _specs(systems, pickled_functions), _specs(noises, {}), seeds, topics, words, sentences,
        rouge=rouge, name=name, timeout=timeout, metrics=_specs(metrics, pickled_functions),
        variants=_specs(variants, {}), denoise=denoise, pickled_functions=pickled_functions,
    )  # fmt: skip
    home = Home.current()
    with closing(runs.open_pool(jobs)) as pool, home.open() as db:
        proposal = propose(home, db, request)
        outcome = runs.execute(
            home, create_run(db, proposal), pool, pickled_functions=pickled_functions
        )
        if outcome.was_cancelled:
            raise KeyboardInterrupt(f"Run {outcome.run.id} was cancelled, and keeps what it has.")
        failures = [
            f"{remark.system}, {remark.cells:,} failed cells: {remark.text}"
            for remark in rows.remarks_of(db, outcome.run)
            if remark.kind == "error"
        ]
    for message in (*proposal.warnings, *failures):
        warnings.warn(message, stacklevel=2)
    return Run(outcome.run.id, home)


def get_run(run: int | str) -> Run:
    """By its id, or else by its name."""
    with (home := Home.current()).open() as db:
        return Run(runs.find_run(home, db, str(run)).id, home)


def _specs(
    given: Sequence[SpecOrFunction], pickled_functions: dict[str, PickledFunction]
) -> list[str]:
    specs = []
    for each in [given] if isinstance(given, str) or callable(given) else given:
        if callable(each):
            name = getattr(getattr(each, "func", each), "__name__", type(each).__name__)
            spec = Spec(f"{PICKLED_MODULE}:{name}", alias=name)
            if pickled_functions.setdefault(spec.name, packed := pickle_function(each)) != packed:
                raise InputError(f"Two functions are named {name}. Give each a name of its own.")
            each = spec.typed
        specs.append(each)
    return specs
