"""Each number on Compare, for random runs, against a plain recomputation from `scores`."""

import json
import random
from collections import defaultdict
from itertools import product
from statistics import fmean

import numpy as np
import pytest

from sumcurve.analysis import figures
from sumcurve.analysis.comparison import Side
from sumcurve.analysis.statistics import estimate
from sumcurve.reports.comparison.compare_view import CompareView
from tests.comparison.made_up import (
    add_corpus,
    chart_rows,
    import_copy,
    page_tables,
    shortened,
    study,
    topic,
)
from tests.pages import open_page, text
from tests.support import run_now

NOISES = ["shuffle=0.5,1", "oversample=2", "word-errors=0.3"]


def exported(sumcurve, run, system, metric, field):
    """Level to topic to the mean over seeds."""
    values = defaultdict(lambda: defaultdict(list))
    for row in sumcurve("export", run).rows:
        if (row["system"], row["metric"]) == (system, metric):
            values[row["noise"], float(row["level"])][row["topic"]].append(float(row[field]))
    return {at: {t: fmean(seeds) for t, seeds in each.items()} for at, each in values.items()}


def recomputed(pairs):
    """For each level's list of (a, b): all that a table's row shows."""
    rows = {}
    for level, both in pairs.items():
        gaps = [round(a - b, 10) for a, b in both]
        flips = product((1, -1), repeat=len(gaps))
        sums = [abs(sum(sign * gap for sign, gap in zip(f, gaps, strict=True))) for f in flips]
        _, (low,), (high,), _ = estimate(np.array([gaps]))
        rows[level] = {
            "a": fmean(a for a, _ in both),
            "b": fmean(b for _, b in both),
            "difference": fmean(gaps),
            "low": low,
            "high": high,
            "p": fmean(total >= sums[0] - 1e-8 for total in sums),
            "topics": len(gaps),
            "counts": [sum(g > 0 for g in gaps), gaps.count(0), sum(g < 0 for g in gaps)],
        }
    family = sorted(
        (r for r in rows.values() if r["counts"][1] < r["topics"]), key=lambda r: r["p"]
    )
    highest = 0
    for rank, row in enumerate(family):
        row["p"] = highest = min(1, max(highest, (len(family) - rank) * row["p"]))
    return rows


def number(written):
    return float(written.replace("−", "-").removeprefix("< "))


def check_table(table, rows, answers):
    assert len(table) == len(rows)
    for (_, a, b, gap, interval, p, counts, verdict), row in zip(table, rows, strict=True):
        shown = [a, b, gap, *interval.split(" to ")]
        expected = [row[name] for name in ("a", "b", "difference", "low", "high")]
        assert list(map(number, shown)) == pytest.approx(expected, abs=0.000501)
        assert number(p) == pytest.approx(max(row["p"], 0.001), abs=0.000501)
        assert list(map(int, counts.split(" / "))) == row["counts"]
        unsure = "the same" if row["counts"][1] == row["topics"] else "cannot tell"
        assert verdict == (answers[row["difference"] < 0] if row["p"] < 0.05 else unsure)


@pytest.mark.parametrize("seed", range(6))
def test_every_number_on_compare_follows_from_the_export(seed, sumcurve, db, tmp_path):
    chance = random.Random(seed)
    add_corpus(sumcurve, tmp_path, "c", [topic(100 * seed + n) for n in range(12)])
    for run in (1, 2):
        noises = [NOISES[0], *chance.sample(NOISES[1:], chance.randint(0, 2))]
        sizes = {"topics": chance.randint(9, 12), "seeds": chance.randint(1, 2)}
        run_now("c", ["lead", "random"], noises, **sizes)
        import_copy(
            sumcurve, tmp_path, run, "lead", "patchy",
            lambda row: shortened(row, chance.randint(6, 16)) if chance.random() < 0.85 else None,
        )  # fmt: skip
    other = 1 + (seed > 1)
    a, b = chance.sample(["lead", "random", "patchy"], 2) if seed < 4 else ("patchy", "patchy")
    metric, field = chance.choice(["ROUGE-1", "ROUGE-2"]), chance.choice(["recall", "f1"])
    ours, theirs = (exported(sumcurve, *side, metric, field) for side in ((1, a), (other, b)))
    first, second = study(db, 1), study(db, other)
    levels = [level for level in first.levels if level in second.levels]
    clean, last = levels[0], levels[-1]

    def shared(*wanted):
        return [t for t in first.topics if all(t in s[n] for s in (ours, theirs) for n in wanted)]

    gaps = recomputed({n: [(ours[n][t], theirs[n][t]) for t in shared(n)] for n in levels})
    losses = recomputed(
        {
            n: [[side[clean][t] - side[n][t] for side in (ours, theirs)] for t in shared(clean, n)]
            for n in levels[1:]
        }
    )

    view = {"run": 1, "other": other, "a": a, "b": b, "metric": metric, "measure": field}
    app = open_page("compare", **{k: str(v) for k, v in view.items()}, noise=last[0])
    labels = [
        s.labels[x] + f" (run {s.run.id})" * (other > 1) for s, x in ((first, a), (second, b))
    ]
    better, lost, *_ = page_tables(app)
    check_table(better, list(gaps.values()), [f"{label} is ahead" for label in labels])
    check_table(lost, list(losses.values()), [f"{label} loses more" for label in labels])
    sentences = text(app).partition("Is A better")[0]
    for row in (gaps[clean], gaps[last], losses[last]):
        evidence = figures.difference(row | {"value": row["difference"]})
        assert evidence in sentences or row["counts"][1] == row["topics"]

    drawn = CompareView.of(db, Side(first, a), Side(second, b), first.plan.metrics[metric], field)
    charts = drawn.charts(last)
    dots = {row["topic"]: (row["a"], row["b"]) for row in chart_rows(charts["topics"])}
    assert dots == {t: pytest.approx((ours[last][t], theirs[last][t])) for t in shared(last)}
    curves = [row for spec in drawn.curves([a, b], "").values() for row in chart_rows(spec)]
    means = {(r["run"], r["system"], r["noise"], r["level"]): r["value"] for r in curves}
    for level in levels if other > 1 else []:
        assert means[1, a, *level] == pytest.approx(gaps[level]["a"])
        assert means[2, b, *level] == pytest.approx(gaps[level]["b"])

    options = ["--against-run", other, "--metric", metric, "--field", field, "--format", "json"]
    rows = json.loads(sumcurve("compare", 1, "--system", a, "--against", b, *options).out)["rows"]
    assert [(row.pop("noise"), row.pop("level")) for row in rows] == levels
    for row, expected in zip(rows, gaps.values(), strict=True):
        assert (row.pop("metric"), row.pop("field")) == (metric, field)
        assert row == pytest.approx({k: v for k, v in expected.items() if k != "counts"}, abs=1e-7)
