"""How often the gate fails a system that is as good as the other, and catches one that is not.

Each trial draws topics from a population of per-topic differences: those of Lead and LexRank on
ACLSum, in every default metric that the gate counts, at five levels. Neither ever refuses, invents,
pads or says far less, so those four faults are drawn, independently and at the same rate.
"""

import numpy as np

from benchmarks.bench import Bench, command, markdown
from sumcurve.analysis.compare import compare
from sumcurve.analysis.faults import NO_SUMMARY, FaultCount
from sumcurve.analysis.gaps import Verdict, tested_gaps
from sumcurve.analysis.gate import is_regression, missable_loss
from sumcurve.analysis.sides import sides_of
from sumcurve.library.results.study import Study
from sumcurve.library.runs import get_run

_TRIALS = 4000
_SIZES = (10, 12, 30, 100)
_MARGIN = 0.01
_FAULTS, _LEVELS = 4, 5
_NOISES = ("word-errors=0.1,0.4", "speech=1", "off-topic=2")


def measure(bench: Bench) -> str:
    chance, gains = np.random.default_rng(0), _real_gains(bench)
    mirrored = np.hstack([gains, -gains])
    centred = gains - np.nanmean(gains, axis=1, keepdims=True)
    # Centring turns each tie into the same small gain or loss. This one moves only the others.
    differs = gains != 0
    tied = gains - differs * np.nansum(gains, axis=1, keepdims=True) / differs.sum(axis=1)[:, None]
    populations = {
        "Equal: either is as likely to win by any amount": (mirrored, 0.0, 0.0),
        "Equal, and each has every fault in 0.5% of its answers": (mirrored, 0.0, 0.005),
        "Equal, and each has every fault in 2% of its answers": (mirrored, 0.0, 0.02),
        "Equal, and each has every fault in 10% of its answers": (mirrored, 0.0, 0.1),
        "Equal means, with the skew of real differences": (centred, 0.0, 0.0),
        "The same, with the skew reversed": (-centred, 0.0, 0.0),
        "The same, with ties left as ties": (-tied, 0.0, 0.0),
        f"Equal, and then worse by just the margin of {_MARGIN}": (mirrored - _MARGIN, _MARGIN, 0),
    }

    def draw(population: np.ndarray, size: int) -> np.ndarray:
        return population[:, chance.integers(population.shape[1], size=size)]

    def fails(population: np.ndarray, margin: float, fault_rate: float, size: int) -> bool:
        faults = (chance.random((_FAULTS, 2, _LEVELS, size)) < fault_rate).astype(float)
        if any(FaultCount(NO_SUMMARY, [], a, b, 0).verdict is Verdict.WORSE for a, b in faults):
            return True
        rows = np.vstack([draw(population, size), *(b - a for a, b in faults)])
        return any(_regressions(rows, margin))

    def caught(size: int) -> float:
        """The first row gets the loss that the gate names, on average, for so many topics."""
        trials = [draw(mirrored, size) for _ in range(_TRIALS)]
        firsts = (tested_gaps(each[0], 0 * each[0])[0] for each in trials)
        loss = np.mean([missable_loss(gap, len(gains)) for gap in firsts])
        shift = np.eye(len(gains), 1) * loss
        return np.mean([_regressions(each - shift, 0)[0] for each in trials])

    rows = [
        [name, *(np.mean([fails(*case, size) for _ in range(_TRIALS)]) for size in _SIZES)]
        for name, case in populations.items()
    ]
    rows.append(["Worse by the loss that could have been missed", *map(caught, _SIZES)])
    title = f"Failed gates in {_TRIALS:,} trials"
    header = [title, *(f"{size} topics" for size in _SIZES)]
    return markdown(header, ([name, *(f"{rate:.1%}" for rate in rates)] for name, *rates in rows))


def _regressions(gains: np.ndarray, margin: float) -> list[bool]:
    tests = int(np.nan_to_num(gains).any(axis=1).sum())
    return [is_regression(gap, margin, tests) for gap in tested_gaps(gains, 0 * gains)]


def _real_gains(bench: Bench) -> np.ndarray:
    home = bench.empty_home()
    options = [part for noise in _NOISES for part in ("--noise", noise)]
    systems = "--system", "lead", "--system", "lexrank"
    command(home, "run", "aclsum", *systems, *options, "--metric", "coverage")
    with home.open() as db:
        a, b = sides_of(Study.load(db, get_run(db, 1)))
        gaps = [row.gap for row in compare(db, [a, b]).pair(a, b).family(a)]
    return np.array([gap.direction * (gap.a - gap.b) for gap in gaps if gap.ties < gap.topics])
