"""What a page reads through: a home's runs, with what was worked out from them kept in memory."""

from collections import OrderedDict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from threading import Lock
from typing import Any, TypeVar

import pandas as pd

from store.connection import Database
from store.records import Run
from sumcurve.home import Home
from sumcurve.library.results.slices import sliced
from sumcurve.library.results.study import Study
from sumcurve.library.runs import observed_runs
from summarizers.errors import InputError

T = TypeVar("T")
_MOST_KEPT = 200
_kept: OrderedDict[str, Any] = OrderedDict()
_lock = Lock()


@dataclass(frozen=True)
class Library:
    """Make one for each click or command: it lists the runs only once."""

    home: Home
    db: Database

    @cached_property
    def runs(self) -> dict[int, Run]:
        """By id, the latest first."""
        return {run.id: run for run in observed_runs(self.home, self.db)}

    def study(self, run_id: int, where: Sequence[str] = ()) -> Study:
        if run_id not in self.runs:
            raise InputError(f"There is no run {run_id}; it may have been deleted.")
        run = self.runs[run_id]
        if where:
            whole = self.study(run_id)
            return self.cached(whole, ("where", *where), lambda: sliced(self.db, whole, where))
        return self._remember(("study", run), lambda: Study.load(self.db, run))

    def scores(self, study: Study, metric: str, statistic: str) -> pd.DataFrame:
        key = "scores", metric, statistic
        return self.cached(study, key, lambda: study.scores(self.db, metric, statistic))

    def cached(self, studies: Study | Sequence[Study], key: object, make: Callable[[], T]) -> T:
        """`make()`, kept until one of the runs changes. `repr(key)` must say all else it reads.

        Every tab shares the result, so it must hold no connection, and nobody may change it.
        """
        studies = [studies] if isinstance(studies, Study) else studies
        return self._remember((key, [_state(study) for study in studies]), make)

    def _remember(self, key: object, make: Callable[[], T]) -> T:
        text = repr((self.home.folder, key))
        with _lock:
            if text in _kept:
                _kept.move_to_end(text)
                return _kept[text]
        made = make()
        with _lock:
            _kept[text] = made
            if len(_kept) > _MOST_KEPT:
                _kept.popitem(last=False)
        return made


def _state(study: Study) -> tuple[object, ...]:
    run = study.run
    names = run.name, run.settings["corpus"], run.imported
    return run.id, run.created, run.revision, run.status, run.is_baseline, names, study.where
