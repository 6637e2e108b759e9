"""Every number of the Overview, worked out again from the `scores` export in plain Python."""

import csv
import io
import json
import random
import re
from collections import defaultdict
from html import unescape
from itertools import combinations, product
from statistics import fmean

import numpy as np
import pytest

from sumcurve.analysis.curves import curve_points
from sumcurve.analysis.statistics import estimate
from sumcurve.analysis.table import results_table
from sumcurve.analysis.verdict import verdict
from sumcurve.home import Home
from sumcurve.library.results.study import Study
from sumcurve.library.runs import find_run
from sumcurve.reports.tables import table_csv, table_html, table_latex
from tests.support import run_now

WORDS = ["".join(letters) for letters in product("bdgkmprt", "aiou", "bdgkmprt")]
NOISES = {"oversample": [2, 3, 5], "shuffle": [1]}
NUMBER = r"[+−]?\d*\.\d+"


def random_run(chance, sumcurve, folder):
    """Two built-in systems, and imported ones of any quality that lack some cells."""
    references = {f"t{n}": chance.sample(WORDS, 12) for n in range(chance.choice([4, 11, 12, 13]))}
    seeds = chance.randint(1, 2)
    topics = [
        {
            "id": topic,
            "documents": [[" ".join(chance.sample(words + WORDS[:30], 5)) for _ in range(5)]],
            "references": [" ".join(words)],
        }
        for topic, words in references.items()
    ]
    (folder / "c.jsonl").write_text("\n".join(map(json.dumps, topics)))
    assert sumcurve("corpus", "add", "c", folder / "c.jsonl", "--words", 12).code == 0
    noises = [f"{name}={','.join(map(str, levels))}" for name, levels in NOISES.items()]
    run_now("c", ["optimal", "lead"], noises, seeds=seeds)
    rows = []
    levels = [("none", 0), *((name, n) for name, listed in NOISES.items() for n in listed)]
    for system, (noise, level) in product(["one", "two", "three"], levels):
        quality = chance.uniform(0.1, 0.95)
        absent = chance.sample(list(references), chance.choice([0, 0, 0, 0, 1, 1, 3]))
        for topic, seed in product(references, range(seeds if level else 1)):
            said = [w if chance.random() < quality else "zzz" for w in references[topic]]
            place = {"topic": topic, "noise": noise, "level": level, "seed": seed}
            rows += [{"system": system, "summary": " ".join(said[1:]), **place}] * (
                topic not in absent
            )
    (folder / "s.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert sumcurve("import", 1, folder / "s.jsonl").code == 0


def by_level(rows, metric, field):
    """(noise, level) to system to topic to its mean over the seeds."""
    values = defaultdict(list)
    for row in rows:
        if row["metric"] == metric:
            key = (row["noise"], int(row["level"])), row["system"], row["topic"]
            values[key].append(float(row[field]))
    levels = defaultdict(lambda: defaultdict(dict))
    for (level, system, topic), seeds in values.items():
        levels[level][system][topic] = fmean(seeds)
    return levels


def mean_of(columns):
    return {
        system: {
            topic: fmean(column[system][topic] for column in columns)
            for topic in topics
            if all(topic in column[system] for column in columns)
        }
        for system, topics in columns[0].items()
    }


def columns_of(levels, noise):
    if noise == "all":
        noisy = {
            title: mean_of([levels[name, level] for level in NOISES[name]])
            for name, title in (("oversample", "Oversampling"), ("shuffle", "Shuffling"))
        }
    else:
        noisy = {f"{level}×": levels[noise, level] for level in NOISES[noise]}
    return {"Original": levels["none", 0], **noisy, "Mean": mean_of(list(noisy.values()))}


class Ranked:
    def __init__(self, column):
        rivals = {system: topics for system, topics in column.items() if system != "optimal"}
        most = max(map(len, rivals.values()))
        rivals = {system: topics for system, topics in rivals.items() if len(topics) >= 0.9 * most}
        self.topics = [t for t in column["lead"] if all(t in own for own in rivals.values())]
        self.values = {s: np.array([own[t] for t in self.topics]) for s, own in rivals.items()}
        self.means = {system: fmean(values) for system, values in self.values.items()}
        signs = np.array(list(product([-1, 1], repeat=len(self.topics))))
        raw = {}
        for a, b in combinations(rivals, 2):
            gaps = self.values[a] - self.values[b]
            raw[a, b] = np.mean(np.abs(signs @ gaps) >= abs(gaps.sum()) - 1e-9)
        self.p, highest = {}, 0
        for rank, (a, b) in enumerate(sorted(raw, key=raw.get)):
            highest = max(highest, raw[a, b] * (len(raw) - rank))
            self.p[a, b] = self.p[b, a] = min(1, highest)

    def mark(self, system):
        first = max(self.means, key=self.means.get)
        if system not in self.means or len(self.means) == 1:
            return ""
        if self.means[system] > self.means[first] - 1e-9:
            return "leads"
        return "" if self.p[system, first] < 0.05 else "level"

    def gaps(self, a, b):
        return dict(zip(self.topics, self.values[a] - self.values[b], strict=True))


def with_interval(values, base=None):
    """The interval's own arithmetic is checked against SciPy and by simulation."""
    found = estimate(np.array([values]), None if base is None else np.array([base]))
    return [fmean(values) / (fmean(base) if base else 1), found.low[0], found.high[0]]


def numbers(text):
    return [float(number.replace("−", "-")) for number in re.findall(NUMBER, text)]


def written(values):
    return pytest.approx([value for value in values if not np.isnan(value)], abs=0.000501)


def check_leader(finding, ranked, topics):
    text, (first, *rival) = str(finding), finding.systems
    assert ranked.means[first] == pytest.approx(max(ranked.means.values()))
    assert (f"({len(ranked.topics)} of {topics} topics)" in text) == (len(ranked.topics) < topics)
    expected = [ranked.means[first]]
    if rival:
        p = ranked.p[first, rival[0]]
        expected += with_interval(list(ranked.gaps(first, rival[0]).values()))
        expected += [] if p > 0.9995 else [max(p, 0.001)]
        close = [
            other for other in ranked.means if other != first and ranked.p[first, other] >= 0.05
        ]
        assert ("cannot tell" in text) == bool(close) and ("leads with" in text) == (not close)
        assert (f"(or from {len(close) - 1} other" in text) == (len(close) > 1)
    assert numbers(text) == written(expected)


def check_crossing(finding, ranks, last):
    text, start, end = str(finding), ranks["Original"], ranks[last]
    swapped = [
        (a, b)
        for a, b in product(start.means.keys() & end.means.keys(), repeat=2)
        if start.means[a] < start.means[b] - 1e-9 and end.means[a] > end.means[b] + 1e-9
    ]
    sure = {pair: int(start.p[pair] < 0.05) + int(end.p[pair] < 0.05) for pair in swapped}
    if not finding.systems:
        assert not any(sure.values()) and ("in another order" in text) == bool(swapped)
        return
    rising, falling = pair = tuple(finding.systems)
    assert sure[pair] == max(sure.values()) and ("cannot tell" in text) == (sure[pair] == 1)
    if named := re.search(r"between (the original|\d×) and (\d×)", text):
        start, end = ranks[named[1].replace("the o", "O")], ranks[named[2]]
    assert start.means[rising] < start.means[falling] + 1e-9
    assert end.means[rising] > end.means[falling]
    before, after = start.gaps(*pair), end.gaps(*pair)
    assert numbers(text) == written(
        with_interval([after[t] - before[t] for t in before if t in after])
    )


def check_tables(study, table, columns, ranks, last):
    rows = {
        (r["system"], r["column"]): r for r in csv.DictReader(io.StringIO(table_csv(study, table)))
    }
    html = re.findall("<tr>(.*?)</tr>", table_html(study, table))[1:]
    latex = table_latex(study, table).split("\\midrule\n")[1].splitlines()
    assert {(r["run"], r["metric"], r["field"]) for r in rows.values()} == {
        ("1", table.metric.name, table.field)
    }
    for system, html_row, latex_row in zip(table.systems, html, latex, strict=False):
        name, *cells, kept = re.findall("<td>(.*?)</td>", html_row)
        assert study.labels[system] in unescape(name) and latex_row.startswith(study.labels[system])
        for (title, column), cell, tex in zip(
            columns.items(), cells, latex_row.split(" & ")[1:-1], strict=True
        ):
            own, row, ranked = list(column[system].values()), rows[system, title], ranks[title]
            mark, expected = ranked.mark(system), with_interval(own) if own else []
            assert [float(row[n]) for n in ("mean", "low", "high") if row[n]] == written(expected)
            assert (int(row["topics"]), row["mark"]) == (len(own), mark)
            assert numbers(tex) == written(expected[:1])
            if system in ranked.means and len(ranked.topics) < len(own):
                expected.append(ranked.means[system])
            assert numbers(cell) == written(expected)
            assert ("sc-leads" in cell) == ("textbf" in tex) == (mark == "leads")
            assert ("†" in cell) == ("dagger" in tex) == (mark == "level")
        noisy, clean = columns[last][system], columns["Original"][system]
        both = [topic for topic in noisy if topic in clean]
        if base := sum(clean[topic] for topic in both):
            share = sum(noisy[topic] for topic in both) / base
            assert float(rows[system, "Retained"]["mean"]) == pytest.approx(share, abs=1e-5)
            assert int(re.search(r"(\d+)%", kept)[1]) == pytest.approx(100 * share, abs=0.501)


@pytest.mark.parametrize("seed", range(8))
def test_the_verdict_tables_and_curves_agree_with_the_export(seed, sumcurve, db, tmp_path):
    random_run(random.Random(seed), sumcurve, tmp_path)
    study, exported = Study.load(db, find_run(Home.current(), db, "1")), sumcurve("export", 1).rows
    for metric, field in [("ROUGE-1", "recall"), ("ROUGE-2", "f1")]:
        levels, scores = by_level(exported, metric, field), study.scores(db, metric, field)
        for point in curve_points(scores).dropna(subset="value").itertuples():
            own = levels[point.noise, point.level][point.system]
            assert (point.value, point.topics) == (pytest.approx(fmean(own.values())), len(own))
        for noise, last in [("oversample", "5×"), ("all", "Mean")]:
            columns = columns_of(levels, noise)
            ranks = {title: Ranked(column) for title, column in columns.items()}
            table = results_table(study, scores, noise, study.plan.metrics[metric], field)
            check_tables(study, table, columns, ranks, last)
            first, second, *third = verdict(study, table)
            check_leader(first, ranks["Original"], study.plan.topics)
            check_leader(second, ranks[last], study.plan.topics)
            ends = ranks["Original"], ranks[last]
            if any(len(end.p) / 2 * 2 ** (1 - len(end.topics)) >= 0.05 for end in ends):
                assert "no difference among" in str(third[0])
            elif third:
                check_crossing(third[0], ranks, last)
