"""How often the gate fails a system that is as good as the other, and catches one that is not.

Each trial draws topics from a population of per-topic differences: those of Lead and LexRank on
ACLSum, in every default metric that the gate counts, at five levels.
"""

import numpy as np

from benchmarks.bench import Bench, command, markdown
from sumcurve.analysis.compare import compare
from sumcurve.analysis.gaps import tested_gaps
from sumcurve.analysis.gate import is_regression, missable_loss
from sumcurve.analysis.sides import sides_of
from sumcurve.library.results.study import Study
from sumcurve.library.runs import get_run

_TRIALS = 1000
_SIZES = (12, 30, 100)
_MARGIN = 0.01
_NOISES = ("word-errors=0.1,0.4", "speech=1", "off-topic=2")


def measure(bench: Bench) -> str:
    chance, gains = np.random.default_rng(0), _real_gains(bench)
    # Neither system ever refuses, so `answered` is drawn: each fails to answer one time in ten.
    refusals = (chance.random((2, 5, gains.shape[1])) < 0.1).astype(float)
    gains = np.vstack([gains, refusals[0] - refusals[1]])
    mirrored = np.hstack([gains, -gains])
    centred = gains - np.nanmean(gains, axis=1, keepdims=True)
    populations = {
        "Equal: either is as likely to win by any amount": (mirrored, 0.0),
        "Equal means, with the skew of real differences": (centred, 0.0),
        "The same, with the skew reversed": (-centred, 0.0),
        f"Equal, and then worse by just the margin of {_MARGIN}": (mirrored - _MARGIN, _MARGIN),
    }

    def draws(population: np.ndarray, size: int) -> list[np.ndarray]:
        picks = chance.integers(population.shape[1], size=(_TRIALS, size))
        return [population[:, topics] for topics in picks]

    def caught(size: int) -> float:
        """The first row gets the loss that the gate names, on average, for so many topics."""
        trials = draws(mirrored, size)
        firsts = (tested_gaps(each[0], 0 * each[0])[0] for each in trials)
        loss = np.mean([missable_loss(gap, len(gains), 0) for gap in firsts])
        shift = np.eye(len(gains), 1) * loss
        return np.mean([_regressions(each - shift, 0)[0] for each in trials])

    rows = [
        [name, *(np.mean([any(_regressions(d, margin)) for d in draws(of, n)]) for n in _SIZES)]
        for name, (of, margin) in populations.items()
    ]
    rows.append(["Worse by the loss that could have been missed", *map(caught, _SIZES)])
    title = f"Failed gates in {_TRIALS:,} trials of {len(gains)} tests"
    header = [title, *(f"{size} topics" for size in _SIZES)]
    return markdown(header, ([name, *(f"{rate:.1%}" for rate in rates)] for name, *rates in rows))


def _regressions(gains: np.ndarray, margin: float) -> list[bool]:
    return [is_regression(gap, margin, len(gains)) for gap in tested_gaps(gains, 0 * gains)]


def _real_gains(bench: Bench) -> np.ndarray:
    home = bench.empty_home()
    options = [part for noise in _NOISES for part in ("--noise", noise)]
    systems = "--system", "lead", "--system", "lexrank"
    command(home, "run", "aclsum", *systems, *options, "--metric", "coverage")
    with home.open() as db:
        a, b = sides_of(Study.load(db, get_run(db, 1)))
        gaps = [row.gap for row in compare(db, [a, b]).pair(a, b).family(a)]
    return np.array([gap.direction * (gap.a - gap.b) for gap in gaps if gap.ties < gap.topics])
