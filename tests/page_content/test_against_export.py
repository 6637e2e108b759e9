"""Every number of the Overview, worked out again from the `scores` export in plain Python.

Whether two systems differ must be what the comparison of just those two says.
"""

import csv
import io
import json
import random
import re
from collections import defaultdict
from itertools import product
from statistics import fmean

import numpy as np
import pytest

from sumcurve.analysis.compare import compare
from sumcurve.analysis.sides import Side
from sumcurve.analysis.statistics import estimate
from sumcurve.library.results.study import Study
from sumcurve.library.runs import list_runs
from sumcurve.pages.blocks import Mark, Sentence, Table, plain
from sumcurve.render.tables import table_csv, table_latex
from tests.page_content.reading import blocks, charts, drawn, spans, view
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
    run_now("c", ["optimal", "lead"], noises, seeds=seeds, metrics=["none"])
    rows = []
    levels = [("none", 0), *((name, n) for name, listed in NOISES.items() for n in listed)]
    for system, (noise, level) in product(["one", "two", "three"], levels):
        quality = chance.uniform(0.1, 0.95)
        absent = chance.sample(list(references), chance.choice([0, 0, 0, 0, 1, 1, 3]))
        for topic, seed in product(references, range(seeds if level else 1)):
            said = [w if chance.random() < quality else "zzz" for w in references[topic]]
            place = {"topic": topic, "noise": noise, "level": level, "seed": seed}
            if topic not in absent:
                rows.append({"system": system, "summary": " ".join(said[1:]), **place})
    (folder / "s.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert sumcurve("import", 1, folder / "s.jsonl").code == 0


def by_level(rows, metric, statistic):
    """(noise, level) to system to topic to its mean over the seeds."""
    values = defaultdict(list)
    for row in rows:
        if row["metric"] == metric:
            key = (row["noise"], int(row["level"])), row["system"], row["topic"]
            values[key].append(float(row[statistic]))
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


def with_interval(values, base=None):
    """The interval's own arithmetic is checked against SciPy and by simulation."""
    found = estimate(np.array([values]), None if base is None else np.array([base]))
    return [fmean(values) / (fmean(base) if base else 1), found.low[0], found.high[0]]


def numbers(text):
    return [float(number.replace("−", "-")) for number in re.findall(NUMBER, text)]


def written(values):
    return pytest.approx([value for value in values if not np.isnan(value)], abs=0.000501)


def levels_of(noise, title):
    every = [(name, float(level)) for name, listed in NOISES.items() for level in listed]
    if title in ("Original", "Oversampling", "Shuffling"):
        name = {"Oversampling": "oversample", "Shuffling": "shuffle"}.get(title)
        return [level for level in every if level[0] == name] or [("none", 0.0)]
    own = [level for level in every if noise in (level[0], "all")]
    return own if title == "Mean" else [(noise, float(title[0]))]


class Ranked:
    def __init__(self, column, differ):
        rivals = {system: topics for system, topics in column.items() if system != "optimal"}
        most = max(map(len, rivals.values()))
        rivals = {system: topics for system, topics in rivals.items() if len(topics) >= 0.9 * most}
        self.topics = [t for t in column["lead"] if all(t in own for own in rivals.values())]
        self.means = {s: fmean(own[t] for t in self.topics) for s, own in rivals.items()}
        self.column, self.differ = column, differ
        self.best = max(self.means, key=self.means.get)

    def mark(self, system):
        if system not in self.means or len(self.means) == 1:
            return None
        if self.means[system] > self.means[self.best] - 1e-9:
            return Mark.BEST
        return None if self.differ(self.best, system) else Mark.TIED

    def gaps(self, a, b):
        ours, theirs = self.column[a], self.column[b]
        return [ours[topic] - theirs[topic] for topic in ours if topic in theirs]


def systems_in(sentence):
    return [span.hover for span in spans(sentence.text) if span.colour]


def check_leader(sentence, ranked, topics):
    text, (first, *others) = plain(sentence.text), systems_in(sentence)
    assert ranked.means[first] == pytest.approx(ranked.means[ranked.best])
    assert (f"({len(ranked.topics)} of {topics} topics)" in text) == (len(ranked.topics) < topics)
    assert numbers(text) == written([ranked.means[first]])
    close = {system for system in ranked.means if system != first and ranked.mark(system)}
    if others:
        assert ("ahead of" in text) == (not close) and close in (set(), set(others))
        assert numbers(sentence.evidence)[:3] == written(
            with_interval(ranked.gaps(first, others[0]))
        )


def check_crossing(sentence, ranks, last):
    start, end = ranks["Original"], ranks[last]
    sure = {
        (a, b): start.differ(a, b) + end.differ(a, b)
        for a, b in product(start.means.keys() & end.means.keys(), repeat=2)
        if start.means[a] < start.means[b] - 1e-9 and end.means[a] > end.means[b] + 1e-9
    }
    if sentence is None:
        assert not any(sure.values())
        return
    text, (rising, falling) = plain(sentence.text), systems_in(sentence)
    assert sure[rising, falling] == max(sure.values()) > 0
    assert ("cannot tell" in text) == (sure[rising, falling] == 1)
    if named := re.search(r"between (the original|\d×) and (\d×)", text):
        start, end = ranks[named[1].replace("the o", "O")], ranks[named[2]]
    assert start.means[rising] < start.means[falling] + 1e-9
    assert end.means[rising] > end.means[falling]


def check_table(shown, columns, ranks, last):
    (table,) = (each for each in blocks(shown, Table) if each.name.startswith("table-"))
    written_rows = csv.DictReader(io.StringIO(table_csv(table, shown.scope)))
    rows = {(row["system"], row["column"]): row for row in written_rows}
    latex = table_latex(table, shown.scope).split("\\midrule\n")[1].splitlines()
    scope = "1", shown.query.metric, shown.query.statistic
    assert {(r["run"], r["metric"], r["field"]) for r in rows.values()} == {scope}
    for (name, *cells, kept), latex_row in zip(table.rows, latex, strict=False):
        system, in_latex = name.hover, latex_row.split(" & ")[1:-1]
        for (title, column), cell, tex in zip(columns.items(), cells, in_latex, strict=True):
            own, row, ranked = list(column[system].values()), rows[system, title], ranks[title]
            mark, expected = ranked.mark(system), with_interval(own) if own else []
            assert [float(row[n]) for n in ("mean", "low", "high") if row[n]] == written(expected)
            assert int(row["topics"]) == len(own) and cell.mark == mark
            assert row["mark"] == {Mark.BEST: "leads", Mark.TIED: "level", None: ""}[mark]
            assert numbers(tex)[:1] == written(expected[:1])
            if system in ranked.means and len(ranked.topics) < len(own):
                expected.append(ranked.means[system])
            assert numbers(" ".join(map(plain, (cell, cell.hover, cell.note)))) == written(expected)
            assert ("textbf" in tex, "dagger" in tex) == (mark is Mark.BEST, mark is Mark.TIED)
        noisy, clean = columns[last][system], columns["Original"][system]
        both = [topic for topic in noisy if topic in clean]
        if base := sum(clean[topic] for topic in both):
            share = sum(noisy[topic] for topic in both) / base
            assert float(rows[system, "Retained"]["mean"]) == pytest.approx(share, abs=1e-5)
            assert int(plain(kept).rstrip("%")) == pytest.approx(100 * share, abs=0.501)


@pytest.mark.parametrize("seed", range(6))
def test_the_sentences_tables_and_curves_agree_with_the_export(seed, sumcurve, db, tmp_path):
    random_run(random.Random(seed), sumcurve, tmp_path)
    study, exported = Study.load(db, list_runs(db)[0]), sumcurve("export", 1).rows

    def differs_at(metric, statistic, levels):
        def differ(*systems):
            sides = [Side(study, system) for system in systems]
            return compare(db, sides, statistic=statistic).gap(*sides, metric, *levels).p < 0.05

        return differ

    views = [("ROUGE-1", "recall", "oversample", "5×"), ("ROUGE-2", "f1", "all", "Mean")]
    for metric, statistic, noise, last in views:
        levels = by_level(exported, metric, statistic)
        shown = view("overview", metric=metric, field=statistic, noise=noise)
        for point in drawn(charts(shown)["oversample"], "point"):
            level = ("none", 0) if point["x"] == "Original" else ("oversample", int(point["x"][0]))
            own = levels[level][point["series"]]
            assert point["value"] == pytest.approx(fmean(own.values()))
            assert f"{len(own)} topic" in point["tip"] or len(own) == 1
        columns = columns_of(levels, noise)
        ranks = {
            title: Ranked(column, differs_at(metric, statistic, levels_of(noise, title)))
            for title, column in columns.items()
        }
        check_table(shown, columns, ranks, last)
        beside = [each for each in blocks(shown, Sentence) if each not in shown.blocks]
        first, second, third = (*beside, None)[:3]
        check_leader(first, ranks["Original"], study.plan.topics)
        check_leader(second, ranks[last], study.plan.topics)
        check_crossing(third, ranks, last)
