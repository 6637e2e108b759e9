"""Each number on Compare, for random runs, against a plain recomputation from the export."""

import json
import random
from collections import defaultdict
from itertools import product
from statistics import fmean

import numpy as np
import pytest
from scipy import stats

from tests.comparison.made_up import (
    add_corpus,
    chart_rows,
    import_copy,
    scorecard_of,
    shortened,
    table_of,
    texts,
    topic,
    view_of,
)
from tests.support import run_now

NOISES = ["shuffle=0.5,1", "oversample=2", "word-errors=0.3"]
CLEAN = ("none", 0.0)


def exported(sumcurve, run, system):
    """(metric, field), then level, then topic, to the mean over seeds."""
    values = defaultdict(lambda: defaultdict(lambda: defaultdict(list)))
    for row in sumcurve("export", run, "--format", "values").rows:
        if row["system"] == system:
            level = row["noise"], float(row["level"])
            values[row["metric"], row["field"]][level][row["topic"]].append(float(row["value"]))
    return {
        key: {at: {t: fmean(seeds) for t, seeds in own.items()} for at, own in levels.items()}
        for key, levels in values.items()
    }


def recomputed(both):
    """For a list of (a, b): all that a table's row shows, with p not yet corrected."""
    gaps = np.array([round(a - b, 10) for a, b in both])
    sums = np.abs(np.array(list(product((1, -1), repeat=len(gaps)))) @ gaps)
    # Hesterberg's expanded percentiles, of SciPy's resamples.
    size = len(gaps)
    tail = stats.norm.cdf((size / (size - 1)) ** 0.5 * stats.t.ppf(0.025, size - 1))
    low = high = gaps[0]
    if gaps.std():
        options = {"method": "percentile", "confidence_level": 1 - 2 * tail, "rng": 1}
        low, high = stats.bootstrap((gaps,), np.mean, **options).confidence_interval
    return {
        "a": fmean(a for a, _ in both),
        "b": fmean(b for _, b in both),
        "difference": gaps.mean(),
        # So far in the tail, two sets of resamples differ by up to a tenth of the width.
        "interval": pytest.approx([low, high], abs=0.12 * (high - low) + 0.000501),
        "p": (sums >= sums[0] - 1e-8).mean(),
        "topics": size,
        "counts": [(gaps > 0).sum(), (gaps == 0).sum(), (gaps < 0).sum()],
    }


def with_holm(rows, others=()):
    """Copies of `rows`, corrected together with the `others`. A row of ties is no test."""
    rows = [dict(row) for row in rows]
    family = [row for row in (*rows, *map(dict, others)) if row["counts"][1] < row["topics"]]
    highest = 0
    for rank, row in enumerate(sorted(family, key=lambda row: row["p"])):
        row["p"] = highest = min(1, max(highest, (len(family) - rank) * row["p"]))
    return rows


def number(written):
    return float(written.replace("−", "-").removeprefix("< "))


def check_table(table, rows, answers, direction):
    assert len(table) == len(rows)
    for (_, a, b, gap, interval, p, counts, verdict), row in zip(table, rows, strict=True):
        expected = [row[name] for name in ("a", "b", "difference")]
        assert list(map(number, (a, b, gap))) == pytest.approx(expected, abs=0.000501)
        assert list(map(number, interval.split(" to "))) == row["interval"]
        assert number(p) == pytest.approx(max(row["p"], 0.001), abs=0.000501)
        assert list(map(int, counts.split(" / "))) == row["counts"][::direction]
        unsure = "the same" if row["counts"][1] == row["topics"] else "cannot tell"
        assert verdict == (answers[int(row["difference"] < 0)] if row["p"] < 0.05 else unsure)


@pytest.mark.parametrize("seed", range(6))
def test_every_number_on_compare_follows_from_the_export(seed, sumcurve, tmp_path):
    chance = random.Random(seed)
    add_corpus(sumcurve, tmp_path, "c", [topic(100 * seed + n) for n in range(12)])
    other = 1 + (seed > 1)
    for run in range(1, other + 1):
        noises = [NOISES[0], *chance.sample(NOISES[1:], chance.randint(0, 2))]
        sizes = {"topics": chance.randint(10, 12), "seeds": chance.randint(1, 2)}
        run_now("c", ["lead", "random"], noises, metrics=["none", "stability"], **sizes)
        import_copy(
            sumcurve, tmp_path, run, "lead", "patchy",
            lambda row: shortened(row, chance.randint(6, 16)) if chance.random() < 0.9 else None,
        )  # fmt: skip
    a, b = chance.sample(["lead", "random", "patchy"], 2) if seed < 4 else ("patchy", "patchy")
    metric, field = chance.choice(["ROUGE-1", "ROUGE-2"]), ["recall", "f1"][seed % 2]
    ours, theirs = exported(sumcurve, 1, a), exported(sumcurve, other, b)
    options = "--system", a, "--against", b, "--against-run", other, "--format", "json"
    printed = sumcurve("compare", 1, *options, "--metric", metric, "--field", field).out
    rows = json.loads(printed)["rows"]
    levels = [(row.pop("noise"), row.pop("level")) for row in rows]
    assert set(levels) == ours[metric, field].keys() & theirs[metric, field].keys()

    def pairs(key, level):
        first, second = ours[key][level], theirs[key][level]
        return {t: (first[t], second[t]) for t in first if t in second}

    def tests(key):
        return [recomputed(list(pairs(key, level).values())) for level in levels]

    shown = metric, field
    main = [key for key in ours if key[1] in ("f1", "value") and key[0] != "words"]
    family = {key: tests(key) for key in main if key in theirs}
    gaps = with_holm(tests(shown), (r for key, own in family.items() if key != shown for r in own))
    clean, lost = pairs(shown, CLEAN), []
    for level in levels[1:]:
        noisy = pairs(shown, level)
        lost.append(recomputed([np.subtract(clean[t], noisy[t]) for t in noisy if t in clean]))
    losses = with_holm(lost, (row for own in family.values() for row in own))

    for row, expected in zip(rows, gaps, strict=True):
        assert (row.pop("metric"), row.pop("field")) == shown
        assert [row.pop("low"), row.pop("high")] == expected["interval"]
        assert row == pytest.approx({name: expected[name] for name in row}, abs=1e-7)

    last = levels[-1]
    sides = [f"1:{a}", f"{other}:{b}"]
    view = view_of(run=1, side=sides, metric=metric, field=field, level="{}={:g}".format(*last))
    table = [row for row in texts(table_of(view, "gaps")) if row[0].startswith(metric)]
    check_table(table, gaps, ["better", "worse"], 1)
    check_table(texts(table_of(view, "Does")), losses, ["loses more", "loses less"], -1)
    dots = {
        row["tip"].partition(":")[0]: (row["a"], row["b"]) for row in chart_rows(view, "topics")
    }
    assert dots == {t: pytest.approx(both) for t, both in pairs(shown, last).items()}
    curves = chart_rows(view, "curves")
    for key, name, cells in zip(sides, "ab", scorecard_of(view).values(), strict=True):
        drawn = [row["value"] for row in curves if row["series"] == key]
        means = {at: gap[name] for at, gap in zip(levels, gaps, strict=True)}
        assert drawn == pytest.approx([means[at] for at in levels if at[0] in ("none", last[0])])
        figures = [cell.number for title, cell in cells.items() if metric in title]
        assert figures == pytest.approx([means[CLEAN], means[last]])
