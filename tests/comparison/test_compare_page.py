import json
from statistics import fmean

import pytest

from sumcurve.analysis.compare import CLEAN, compare
from sumcurve.analysis.sides import Side
from sumcurve.home import Home
from sumcurve.library.library import Library
from sumcurve.pages.blocks import Chart, Diff, Mark, Sentence, plain
from sumcurve.pages.query import Link
from sumcurve.pages.registry import pinned_blocks
from sumcurve.render.text import as_text
from tests.comparison.made_up import (
    add_corpus,
    blocks_of,
    chart_rows,
    import_copy,
    said,
    scorecard_of,
    shortened,
    study,
    table_of,
    texts,
    topic,
    view_of,
)
from tests.endpoint import MODEL
from tests.pages import checked, control_named, open_page, text
from tests.support import run_now

ROUGE = "Original: ROUGE-1 F1"


@pytest.fixture
def corpus(sumcurve, tmp_path):
    add_corpus(sumcurve, tmp_path, "c", [topic(n) for n in range(14)])


@pytest.fixture
def weeks(corpus, sumcurve, tmp_path):
    """`ours` writes 8 words, then all 16, then 4. The second run has two topics fewer."""
    for run, (topics, words) in enumerate([(14, 8), (12, 16), (14, 4)], start=1):
        run_now("c", ["lead"], ["shuffle=1"], topics=topics, name=f"w{run}", metrics=["none"])
        import_copy(sumcurve, tmp_path, run, "lead", "ours", lambda r, n=words: shortened(r, n))


def headline(view):
    return plain(blocks_of(view, Sentence)[0].text)


def test_it_starts_on_the_system_that_changed_and_its_earlier_versions(weeks):
    view = view_of()
    assert (view.query.side, view.query.against) == (("3:ours", "2:ours", "1:ours"), "2:ours")
    assert headline(view).startswith("Do not ship ours (w3): it is worse than ours (w2)")
    assert "ours (w2) best" in said(view_of(level="none"))
    assert headline(view_of(run=2)).startswith("Ship ours (w2): it is better than ours (w1)")
    assert view_of(run=1).query.side == ("1:ours", "1:lead")


def test_each_pair_is_on_the_topics_that_those_two_share(weeks, sumcurve):
    def mean(run, noise="none", topics=14):
        wanted = {"system": "ours", "noise": noise, "metric": "ROUGE-1"}.items()
        rows = [row for row in sumcurve("export", run).rows if wanted <= row.items()]
        return fmean(float(row["f1"]) for row in rows if int(row["topic"][1:]) < topics)

    view = view_of(side=["3:ours", "2:ours", "1:ours"], against="1:ours")
    assert "On the 14 topics with the same documents" in said(view)
    cells = [scorecard_of(view)[f"ours (w{run})"][ROUGE] for run in (1, 2, 3)]
    assert [cell.number for cell in cells] == pytest.approx([mean(1), mean(2), mean(3)])
    marks = [(None, ""), (Mark.BETTER, "12 topics"), (Mark.WORSE, "")]
    assert [(cell.mark, cell.note) for cell in cells] == marks
    assert "Topics        14  12  14" in said(view)
    curves, history = chart_rows(view, "curves"), chart_rows(view, "history")
    expected = sorted(mean(run, noise) for run in (1, 2, 3) for noise in ("none", "shuffle"))
    for points in (curves, history):
        assert sorted(row["value"] for row in points) == pytest.approx(expected)
    assert all(row["low"] < row["value"] < row["high"] for row in history)
    assert {row["x"] for row in history} == {"w1", "w2", "w3"}
    assert len({row["colour"] for row in curves}) == 3


def test_a_gap_has_the_same_figures_whatever_else_is_shown(weeks, sumcurve, db):
    run_now("c", ["lead"], ["shuffle=1"], topics=2, metrics=["none"])
    sides = [Side(study(db, run), name) for run in (3, 1) for name in ("ours", "lead")]
    a, b, trial = sides[0], sides[2], Side(study(db, 4), "lead")
    comparisons = [
        compare(db, [a, b]),
        compare(db, [trial, b, *sides]),
        compare(db, [b, a], [CLEAN], ["ROUGE-1"]),
    ]
    gaps = [each.gap(a, b, "ROUGE-1", CLEAN) for each in comparisons]
    (figures,) = {(gap.topics, gap.low, gap.high, gap.p) for gap in gaps}
    back = comparisons[0].gap(b, a, "ROUGE-1", CLEAN)
    assert (back.topics, -back.high, -back.low, back.p) == pytest.approx(figures)
    options = "--system", "ours", "--against", "ours", "--against-run", 1, "--format", "json"
    for narrowing in ([], ["--metric", "ROUGE-1", "--noise", "none"]):
        row = json.loads(sumcurve("compare", 3, *options, *narrowing).out)["rows"][0]
        assert tuple(row[name] for name in ("topics", "low", "high", "p")) == figures
    sumcurve("baseline", 1)
    views = view_of("overview", run=3), view_of(run=3), view_of(side=[a.key, b.key, trial.key])
    (hover,) = {scorecard_of(view)["ours (w3)"][ROUGE].hover for view in views}
    assert "on 14 topics (95% interval" in hover


def test_a_failure_on_one_topic_is_named_and_does_not_look_like_a_change(weeks, sumcurve, tmp_path):
    import_copy(sumcurve, tmp_path, 1, "lead", "flaky")
    import_copy(sumcurve, tmp_path, 3, "lead", "flaky", lambda r: None if r["topic"] == "t0" else r)
    view = view_of(side=["3:flaky", "1:flaky"])
    assert headline(view) == "Do not ship flaky (w3): it lacks results that flaky (w1) has."
    after, before = (cells[ROUGE] for cells in scorecard_of(view).values())
    assert after.text == before.text and "On 13 topics. ▲ better" in said(view)


def test_unlike_runs_are_drawn_but_not_tested_and_are_not_chosen_by_default(weeks, towns):
    run_now("c", ["lead"], ["ocr=0.1"], words=5), run_now(words=16)
    run_now("c", ["lead"], ["none"], topics=2), run_now("c", ["lead"], ["none"], rouge="-n 1 -x")
    run_now("c", ["lead"], ["shuffle=1"], metrics=["none"])
    assert view_of(run=8).query.side == ("8:lead", "3:lead", "2:lead", "1:lead")
    view = view_of(run=3, side=["3:lead", "4:lead"])
    assert "Budget (16 words against 5 words)" in said(view) and blocks_of(view, Chart)
    assert not any(cell.mark for cells in scorecard_of(view).values() for cell in cells.values())
    assert "no topic with the same documents" in said(view_of(side=["3:lead", "5:lead"]))
    assert "Run 7 has no ROUGE-2" in said(view_of(side=["3:lead", "7:lead"], metric="ROUGE-2"))
    assert "They differ in: ROUGE-1" in said(view_of(side=["3:lead", "7:lead"]))


def test_identical_results_are_called_so(corpus):
    run_now("c"), run_now("c")
    assert set(view_of().query.side) == {"2:lead", "2:lexrank"}
    view = view_of(side=["2:lead", "1:lead"])
    assert headline(view).endswith("run 1) score the same on each of 14 topics.")
    assert {row[-1] for row in texts(table_of(view, "gaps"))} == {"the same"}
    assert "The runs have the same settings" in said(view)
    alone = said(view_of(side="2:lead"))
    assert "Choose another side" in alone and "settings" not in alone


def test_a_click_opens_both_sides_on_the_topic_page(weeks):
    view = view_of(side=["3:ours", "1:ours"], level="shuffle=1")
    link = Link.parse(chart_rows(view, "topics")[4]["link"])
    opened = view_of(link.page, **link.parameters).query
    assert (link.page, opened.topic, opened.at) == ("topic", "t4", ("shuffle=1",))
    assert opened.side == ("3:ours", "1:ours")
    link = scorecard_of(view)["ours (w3)"]["Original: ROUGE-2 F1"].link
    opened = view_of(link.page, **link.parameters).query
    assert (opened.side, opened.metric, opened.level) == (view.query.side, "ROUGE-2", "none")


def test_a_pin_is_drawn_again_as_it_was_seen_and_without_a_side_that_is_gone(weeks, sumcurve, db):
    view = view_of()
    run_now("c", ["lead"], ["shuffle=1"])
    assert pinned_blocks(Library(Home.current(), db), view.query.link()) == view.blocks
    sumcurve("delete", 1, "--yes")
    rest = as_text(pinned_blocks(Library(Home.current(), db), view.query.link()))
    assert "The rest is shown" in rest and "Do not ship ours (w3)" in rest


def test_where_less_is_better_the_lower_side_is_better_and_a_rise_is_a_loss(corpus, plugin):
    plugin(
        "def share(summary, references):\n"
        "    return len(set(summary.split()) & set(references[0].split())) / 16\n"
        "def minus(summary, references):\n    return -share(summary, references)\n"
        "minus.higher_is_better = False\n"
    )
    run_now("c", ["lead", "random"], ["shuffle=1"], metrics=["none", "mine:share", "mine:minus"])
    views = [view_of(side=["1:lead", "1:random"], metric=f"mine:{m}") for m in ("share", "minus")]
    rows = {row[0]: row[1:] for row in texts(table_of(views[0], "gaps"))}
    share, minus = rows["mine:share, Original"], rows["mine:minus, Original"]
    assert share[-1] == "better" and minus[0] == "−" + share[0] and minus[4:] == share[4:]
    lost, mirrored = (texts(table_of(view, "Does"))[0] for view in views)
    assert lost[-1] == "loses more" and mirrored[:5] == lost[:5] and mirrored[6:] == lost[6:]
    assert "Less is better in mine:minus" in said(views[0])
    colours = [[row["colour"] for row in chart_rows(view, "topics")] for view in views]
    assert colours[0] == colours[1]


def test_it_shows_what_changed_in_the_request_and_says_when_answers_are_the_same(
    corpus, endpoint, tmp_path
):
    for advice, temperature in (("Be brief.", 0.5), ("Be bold.", 1), ("Be bold.", 1)):
        (prompt := tmp_path / "prompt.txt").write_text(f"{advice}\n{{documents}}")
        spec = f"ours=llm:model={MODEL}:temperature={temperature}:prompt={prompt}"
        run_now("c", [spec], ["none"], topics=2)
    view = view_of(side=["2:ours", "1:ours"])
    assert "temperature: 0.5 → 1" in said(view) and "--samples" not in said(view)
    (diff,) = blocks_of(view, Diff)
    assert diff.old.startswith("Be brief.") and diff.new.startswith("Be bold.")
    again = said(view_of(side=["3:ours", "2:ours"]))
    assert "the same 2 sampled answers" in again and "--samples" in again


def test_samples_stay_within_their_topic_and_show_how_a_side_differs_from_itself(corpus, plugin):
    plugin(
        "from collections import Counter\nasked = Counter()\n"
        "def vary(documents, budget, id):\n"
        "    asked[id] += 1\n    return ' '.join(documents[0][0].split()[: 2 * asked[id]])\n"
    )
    run_now("c", ["lead", "vary=mine:vary"], ["none"], samples=3)
    view = view_of(metric="words")
    assert "vary differs from itself by ±2." in said(view)
    assert "Lead differs" not in said(view) and "on 14 of 14 topics" in said(view)


def test_the_controls_choose_sides_and_the_gates_margin(corpus):
    run_now("c", ["lead", "random"], ["none"], metrics=["none"])
    app = open_page("compare")
    assert "Ship Lead" in text(app) and "No regression found" in text(app)
    checked(control_named(app.selectbox, "Against").set_value("1:lead").run())
    assert "Regression: Random is worse than Lead in 2 of 2 comparisons" in text(app)
    checked(app.number_input[0].set_value(0.9).run())
    assert "No regression found" in text(app) and "Do not ship Random" in text(app)
    checked(control_named(app.multiselect, "Sides").set_value(["1:lead"]).run())
    assert "Choose another side" in text(app)
    assert "Regression:" in text(open_page("compare", side=["1:random", "1:lead"], margin="nan"))


def test_a_comparison_is_a_data_frame_too(corpus, db):
    run_now("c", metrics=["none", "stability"])
    sides = Side(study(db, 1), "lead"), Side(study(db, 1), "lexrank")
    frame = compare(db, sides).frame(*sides)
    assert " ".join(frame) == "noise level metric field topics a b difference low high p"
    assert list(frame["metric"]) == ["ROUGE-1"] * 2 + ["ROUGE-2"] * 2 + ["stability"] * 2
    assert list(frame["difference"]) == pytest.approx(list(frame["a"] - frame["b"]))
