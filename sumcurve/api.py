"""The Python entry: `sumcurve.run` and `sumcurve.get_run`."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import Any

import pandas as pd

from store.connection import reading
from sumcurve.analysis.compare import compare
from sumcurve.analysis.figures import counted
from sumcurve.analysis.sides import find_side
from sumcurve.backends.component import DEFAULT_TIMEOUT, PICKLED_MODULE
from sumcurve.backends.functions.process import PickledFunction, pickle_function
from sumcurve.home import Home
from sumcurve.library import runs
from sumcurve.library.options import RunOptions
from sumcurve.library.planning.bill import bill
from sumcurve.library.planning.proposal import create_run, propose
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
        if not (isinstance(system, str) and isinstance(against, str)):
            raise InputError(f"Give two systems' names, not {system!r} and {against!r}.")
        if not isinstance(against_run, Run | None):
            raise InputError(f"against_run must be a run from get_run, not {against_run!r}.")
        with self._home.open() as db, reading(db):
            ours = Study.load(db, runs.get_run(db, self.id))
            theirs = Study.load(db, runs.get_run(db, against_run.id)) if against_run else ours
            a, b = find_side(ours, system), find_side(theirs, against)
            return compare(db, [a, b]).frame(a, b)

    def _frame(
        self, read: Callable[..., Iterable[rows.Row]], columns: Sequence[str]
    ) -> pd.DataFrame:
        with self._home.open() as db, reading(db):
            return pd.DataFrame(read(db, runs.get_run(db, self.id)), columns=list(columns))


def run(
    corpus: str,
    *,
    systems: Sequence[SpecOrFunction] = (),
    noises: Sequence[str] = (),
    metrics: Sequence[SpecOrFunction] = (),
    variants: Sequence[str] = (),
    seeds: int = 1,
    samples: int = 1,
    topics: int | None = None,
    words: int | None = None,
    sentences: int | None = None,
    rouge: str | None = None,
    field: str | None = None,
    denoise: bool = False,
    name: str | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    max_cost: float | None = None,
    jobs: int | None = None,
) -> Run:
    """As `sumcurve run`. A function stands for a system or a metric, under its own name.

    A mistake raises `ValueError`, and failed summaries or values give a warning.
    """
    functions: dict[str, PickledFunction] = {}
    options = RunOptions(
        corpus=corpus,
        systems=_specs(systems, functions),
        noises=noises,
        metrics=_specs(metrics, functions),
        variants=variants,
        seeds=seeds,
        samples=samples,
        topics=topics,
        words=words,
        sentences=sentences,
        rouge=rouge,
        field=field,
        denoise=denoise,
        name=name,
        timeout=timeout,
        max_cost=max_cost,
        jobs=jobs,
        pickled_functions=functions,
    )
    home = Home.current()
    with closing(runs.open_pool(options.jobs)) as pool, home.open() as db:
        proposal = propose(home, db, options)
        if options.max_cost is not None:
            runs.require_prices(bill(home, db, proposal.corpus.id, proposal.plan))
        run_id = create_run(db, proposal)
        result = runs.execute(
            home, run_id, pool, max_cost=options.max_cost, pickled_functions=functions
        )
        if result.was_cancelled:
            raise KeyboardInterrupt(f"Run {run_id} was cancelled, and keeps what it has.")
        if result.faults:
            raise InputError(" ".join([*result.faults, f"Run {run_id} keeps all the rest."]))
        failures = [
            f"{remark.system}, {counted(remark.cells, 'failure')}: {remark.text}"
            for remark in rows.remarks_of(db, result.run)
            if remark.kind == "error"
        ]
    for message in (*proposal.warnings, *failures):
        warnings.warn(message, stacklevel=2)
    return Run(run_id, home)


def get_run(run: int | str) -> Run:
    """By its id, or else by its name."""
    with (home := Home.current()).open() as db:
        return Run(runs.find_run(home, db, str(run)).id, home)


def _specs(given: Any, functions: dict[str, PickledFunction]) -> Any:
    """With a spec in each function's place. `RunOptions` refuses whatever else is no text."""
    if callable(given):
        given = [given]
    if isinstance(given, str) or not isinstance(given, Iterable):
        return given
    return [_spec(each, functions) if callable(each) else each for each in given]


def _spec(function: Callable[..., Any], functions: dict[str, PickledFunction]) -> str:
    unwrapped = function.func if isinstance(function, partial) else function
    name = getattr(unwrapped, "__name__", type(function).__name__)
    spec, pickled = Spec(f"{PICKLED_MODULE}:{name}", alias=name), pickle_function(function)
    if functions.setdefault(spec.name, pickled) != pickled:
        raise InputError(f"Two functions are named {name}. Give each a name of its own.")
    return spec.typed
