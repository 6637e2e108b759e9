"""How often the gate fails a system that is as good as the other, and catches one that is not.

Each trial draws topics from a population of per-topic differences, in twelve rows: two metrics at
six levels. The populations are real scores on ACLSum, and one of rare failures.
"""

import numpy as np

from benchmarks.bench import Bench, command, markdown
from sumcurve.analysis.comparison import Comparison, Side
from sumcurve.analysis.comparison.gate import beyond_margin, missable_losses
from sumcurve.library.results.study import Study
from sumcurve.library.runs import get_run

_TRIALS = 1000
_SIZES = (12, 30, 100)
_MARGIN = 0.01


def measure(bench: Bench) -> str:
    chance, gains = np.random.default_rng(0), _real_gains(bench)
    mirrored = np.hstack([gains, -gains])
    centred = gains - gains.mean(axis=1, keepdims=True)
    failures = (chance.random((2, 12, 5000)) < 0.1).astype(float)
    rare = np.hstack([failures[0] - failures[1], failures[1] - failures[0]])
    populations = {
        "Equal: either is as likely to win by any amount": (mirrored, 0.0),
        "Equal means, with the skew of real differences": (centred, 0.0),
        "The same, with the skew reversed": (-centred, 0.0),
        "Equal: a score of 0 or 1, with one failure in ten": (rare, 0.0),
        f"Worse by just the margin of {_MARGIN}": (centred - _MARGIN, _MARGIN),
    }

    def draws(population: np.ndarray, size: int) -> list[np.ndarray]:
        picks = chance.integers(population.shape[1], size=(_TRIALS, size))
        return [population[:, topics] for topics in picks]

    def caught(size: int) -> float:
        """The first row gets the loss that the gate names, on average, for so many topics."""
        trials = draws(mirrored, size)
        loss = np.mean([missable_losses(each)[0] for each in trials])
        shift = np.eye(len(gains), 1) * loss
        return np.mean([beyond_margin(each - shift, 0)[0] for each in trials])

    rows = [
        [name, *(np.mean([beyond_margin(d, margin).any() for d in draws(of, n)]) for n in _SIZES)]
        for name, (of, margin) in populations.items()
    ]
    rows.append(["Worse by the loss that could have been missed", *map(caught, _SIZES)])
    header = [f"Failed gates in {_TRIALS:,} trials", *(f"{size} topics" for size in _SIZES)]
    return markdown(header, ([name, *(f"{rate:.1%}" for rate in rates)] for name, *rates in rows))


def _real_gains(bench: Bench) -> np.ndarray:
    home, noises = bench.empty_home(), ("word-errors=0.1,0.2,0.4", "speech=0.5,1")
    options = [part for noise in noises for part in ("--noise", noise)]
    command(
        home,
        "run",
        "aclsum",
        "--system",
        "lead",
        "--system",
        "lexrank",
        *options,
        "--metric",
        "none",
    )
    with home.open() as db:
        study = Study.load(db, get_run(db, 1))
        rows = Comparison.of(db, Side(study, "lead"), Side(study, "lexrank")).rows
    return np.array(list(rows["gains"]))
