import json
import re
from itertools import combinations
from statistics import fmean

import numpy as np
import pytest
from scipy.stats import ttest_ind

from sumcurve.analysis import figures
from sumcurve.analysis.slices import unlike_the_rest
from sumcurve.library.results.slices import sliced, slices_of, telling_slices
from sumcurve.pages.blocks import Cards, Table
from sumcurve.render.text import as_text
from tests.comparison.made_up import (
    add_corpus,
    blocks_of,
    import_copy,
    said,
    shortened,
    study,
    table_of,
    texts,
    topic,
    view_of,
    write_lines,
)
from tests.pages import checked, control_named, open_page, text
from tests.support import run_now

SIDES = ["1:ours", "1:lead"]
WIRE = {f"t{n}" for n in range(0, 30, 3)}


@pytest.fixture
def compare(sumcurve, tmp_path):
    """`ours` is Lead, except under noise on the ten topics from the wire, where it is far worse."""
    rows = [
        topic(n, 6 + n // 10, source="blog" if n % 3 else "wire", year=str(2020 + n % 2))
        for n in range(30)
    ]
    add_corpus(sumcurve, tmp_path, "c", rows)
    run_now("c", ["lead"], ["word-errors=0.1"], metrics=["none"])

    def change(row):
        return shortened(row, 3) if row["topic"] in WIRE and row["level"] else row

    import_copy(sumcurve, tmp_path, 1, "lead", "ours", change)
    return lambda *options: sumcurve(
        "compare", 1, "--system", "ours", "--against", "lead", *options
    )


def mean(sumcurve, system, noise, topics):
    wanted = {"system": system, "noise": noise, "metric": "ROUGE-1"}.items()
    rows = [row for row in sumcurve("export", 1).rows if wanted <= row.items()]
    return fmean(float(row["f1"]) for row in rows if row["topic"] in topics)


def test_where_keeps_the_topics_with_that_value(compare, sumcurve):
    rows = json.loads(compare("--where", "source=wire", "--format", "json").out)["rows"]
    assert rows[1]["topics"] == 10
    assert rows[1]["a"] == pytest.approx(mean(sumcurve, "ours", "word-errors", WIRE))
    assert compare("--where", "Source = Wire", "--fail-on-regression").code == 3
    passed = compare("--where", "source=blog", "--fail-on-regression")
    assert passed.code == 0 and "Only where source is blog: 20 of 30 topics" in passed.out


def test_values_of_one_column_add_up_and_columns_narrow_each_other(compare, db):
    def topics(*where):
        return [int(name[1:]) for name in sliced(db, study(db, 1), where).topics]

    assert topics("length=short") == list(range(10))
    assert topics("length=short", "length=long", "source=wire", "year=2020") == [0, 6, 24]
    within = slices_of(db, sliced(db, study(db, 1), ["source=wire"]))
    assert within[2].label == "length: long (64 to 64 words)" and within[2].positions == [7, 8, 9]


@pytest.mark.parametrize(
    ("where", "message"),
    [
        (["sorce=wire"], "Did you mean 'source'?"),
        (["source=radio"], "Choose from: blog, wire."),
        (["wire"], "as FIELD=VALUE"),
    ],
)
def test_a_mistaken_filter_is_named(compare, where, message):
    result = compare(*(part for each in where for part in ("--where", each)))
    assert result.code == 1 and message in result.err


def test_the_overview_and_compare_show_only_the_slice(compare, sumcurve):
    expected = figures.score(mean(sumcurve, "ours", "word-errors", WIRE))
    app = open_page("compare", side=SIDES)
    checked(control_named(app.multiselect, "Topics").set_value(["source=wire"]).run())
    assert "Only where source is wire: 10 of 30 topics" in text(app) and expected in text(app)
    for page in ("overview", "compare"):
        view = view_of(page, run=1, where="source=wire")
        assert "Only where source is wire: 10 of 30 topics" in said(view)
        assert texts(table_of(view, "scorecard"))[0][3] == expected


def test_the_tables_put_the_slice_that_loses_most_first(compare, sumcurve):
    clean, noisy = (mean(sumcurve, "ours", noise, WIRE) for noise in ("none", "word-errors"))
    first, *rest = texts(table_of(view_of("overview", run=1, system="ours"), "Where does ours"))
    assert first[:3] == ["source: wire", "10", figures.signed(clean - noisy)]
    assert first[-1] == "loses more than elsewhere"
    assert {row[-1] for row in rest if not row[0].startswith("source")} == {"cannot tell"}
    first, *rest = texts(table_of(view_of(run=1, side=SIDES), "Where does ours"))
    assert (first[0], first[1], first[-1]) == ("source: wire", figures.score(noisy), "worse")
    # Of the 2¹⁰ ways to flip ten losses, two are as extreme; six slices differ at all.
    assert first[5] == figures.p_value(6 * 2 / 2**10)
    assert rest[-1][0] == "source: blog" and rest[-1][-1] == "the same"


def test_the_command_prints_the_compare_pages_slices(compare):
    rows = texts(table_of(view_of(run=1, side=SIDES), "Where does ours"))
    heading, _, *lines = compare().out.split("\n\n")[-1].splitlines()
    assert heading == "Where does ours do worst? ROUGE-1 F1 with word errors at 10%"
    assert [re.split("  +", line) for line in lines[:-1]] == rows and len(rows) == 7
    assert f"| {' | '.join(rows[0])} |" in compare("--format", "markdown").out
    assert "do worst? ROUGE-2 F1 with" in compare("--metric", "ROUGE-2").out
    assert "do worst?" not in compare("--noise", "none").out


def test_the_topic_page_keeps_to_the_slice(compare):
    listed = said(view_of("topic", run=1, side="1:ours", where="source=wire"))
    assert set(re.findall(r"\bt\d+", listed)) == WIRE
    # The slice's third topic is the corpus's seventh.
    asked = {"run": 1, "side": "1:ours", "at": "word-errors=0.1", "topic": "t6"}
    whole, part = (view_of("topic", **asked, where=where) for where in (None, "source=wire"))
    assert as_text(blocks_of(whole, Cards)) == as_text(blocks_of(part, Cards)) != "\n"


def test_lengths_that_hardly_differ_are_no_slices(sumcurve, tmp_path, db):
    add_corpus(sumcurve, tmp_path, "c", [topic(n, 20 + n % 3) for n in range(6)])
    run_now("c", ["lead"], ["none"])
    assert len(slices_of(db, study(db, 1))) == 3 and telling_slices(db, study(db, 1)) == []


def test_the_corrected_p_agrees_with_trying_every_grouping():
    values = np.array([0.1, 0.5, 0.2, 0.9, 0.3, 0.7, 0.8, 0.45, 0.65, 0.15])
    members = np.isin(np.arange(10), [1, 3, 5, 6])

    def welch(inside):
        return ttest_ind(values[inside], values[~inside], equal_var=False).pvalue

    every = [welch(np.isin(np.arange(10), group)) for group in combinations(range(10), 4)]
    exact = fmean(p <= welch(members) + 1e-12 for p in every)
    assert unlike_the_rest(values, np.array([members, ~members])) == pytest.approx(exact, abs=0.012)


def test_many_slices_of_skewed_losses_raise_few_false_alarms():
    chance = np.random.default_rng(0)
    members = np.arange(60) // 6 == np.arange(10)[:, None]
    alarms = [
        (unlike_the_rest(chance.lognormal(size=60), members) < 0.05).any() for _ in range(100)
    ]
    assert sum(alarms) <= 9


def test_slices_work_without_references_and_with_a_variant_that_lacks_topics(sumcurve, tmp_path):
    rows = [topic(n, source="blog" if n < 6 else "wire") for n in range(12)]
    rows = [{name: text for name, text in row.items() if name != "reference"} for row in rows]
    heard = [row | {"text": row["text"].partition(". ")[2]} for row in rows[:8]]
    for name, own in (("c", rows), ("heard", heard)):
        path = write_lines(tmp_path / "c.jsonl", own)
        assert sumcurve("corpus", "add", name, path, "--no-references", "--words", 16).code == 0
    run_now("c", ["lead", "random"], ["none"], variants=["asr=heard"], metrics=["stability"])
    options = "--system", "lead", "--against", "random", "--metric", "stability", "--format", "json"
    answer = json.loads(sumcurve("compare", 1, *options, "--where", "source=wire").out)
    assert [(row["noise"], row["topics"]) for row in answer["rows"]] == [("none", 6), ("asr", 2)]
    assert answer["lacking"] == []
    for page in ("overview", "compare"):
        assert "Only where source is wire" in said(view_of(page, where="source=wire"))
    tables = blocks_of(view_of("overview", metric="stability"), Table)
    assert not any(table.title.startswith("Where does") for table in tables)
