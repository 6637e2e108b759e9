from dataclasses import replace

import pytest

from sumcurve.analysis.comparison import Comparison, Side
from sumcurve.reports.comparison.compare_view import CompareView
from tests.comparison.made_up import add_corpus, chart_rows, html_tables, study, topic
from tests.pages import checked, control_named, open_page, text
from tests.support import run_now


@pytest.fixture
def corpus(sumcurve, tmp_path):
    add_corpus(sumcurve, tmp_path, "c", [topic(n) for n in range(12)])


def view_of(db, a, b, metric="ROUGE-1"):
    a, b = (Side(study(db, run), system) for run, system in (a, b))
    return CompareView.of(db, a, b, a.study.plan.metrics[metric], "recall")


def test_another_run_opens_with_the_same_system_and_identical_results_are_called_so(corpus):
    run_now("c"), run_now("c")
    app = open_page("compare")
    assert [control_named(app.selectbox, side).value for side in "AB"] == ["lead", "lexrank"]
    checked(control_named(app.selectbox, "B's run").set_value(1).run())
    assert control_named(app.selectbox, "B").value == "lead"
    assert "Lead (run 2) and Lead (run 1) score the same on every topic" in text(app)
    assert "cannot tell" not in text(app).lower()
    checked(control_named(app.selectbox, "A").set_value("lexrank").run())
    assert control_named(app.selectbox, "B").value == "lexrank"
    assert control_named(app.multiselect, "Systems").value == ["lexrank"]


def test_one_system_from_two_runs_has_two_colours_and_only_shared_noises_are_drawn(corpus, db):
    run_now("c", ["random"], ["shuffle=1", "oversample=2,5"])
    run_now("c", ["random"], ["ocr=0.1", "oversample=2"], seeds=2)
    view = view_of(db, (1, "random"), (2, "random"))
    (name, curves), *others = view.curves(["random"], "ocr").items()
    assert (name, others) == ("oversample", [])
    colours = {row["run"]: row["colour"] for row in chart_rows(curves)}
    assert colours[1] != colours[2]
    assert all(colour in view.answer(view.levels[1]) for colour in colours.values())
    assert {row["level"] for row in chart_rows(curves)} == {0, 2}


def test_more_metrics_are_no_obstacle_but_another_meaning_or_budget_is(corpus, db):
    run_now("c", rouge="-n 1 -x -m"), run_now("c", rouge="-n 3 -m")
    run_now("c", rouge="-n 1 -x"), run_now("c", rouge="-n 1 -x -m", words=10)
    assert view_of(db, (1, "lead"), (2, "lead")).comparison
    assert "Run 1 has no ROUGE-3" in view_of(db, (2, "lead"), (1, "lead"), "ROUGE-3").refusal
    assert "They differ in: ROUGE-1" in view_of(db, (1, "lead"), (3, "lead")).refusal
    assert "Budget (16 words against 10 words)" in view_of(db, (1, "lead"), (4, "lead")).refusal
    assert "Run 1 has no ROUGE-3" in text(
        open_page("compare", run="2", other="1", metric="ROUGE-3")
    )


def test_the_level_follows_the_noise_chosen_on_the_overview(corpus):
    run_now("c", noises=["shuffle=0.5,1", "ocr=0.01,0.02"])
    app = open_page("overview")
    checked(control_named(app.selectbox, "Noise").set_value("ocr").run())
    checked(app.switch_page("sumcurve/dashboard/compare.py").run())
    assert control_named(app.selectbox, "Level").value == "ocr=0.02"


def test_a_system_against_itself_cannot_be_pinned(corpus):
    run_now("c")
    assert "Pin" in [button.label for button in open_page("compare").button]
    app = open_page("compare", a="lead", b="lead")
    assert "Choose another system" in text(app) and "Pin" not in [b.label for b in app.button]


def test_where_lower_is_better_the_lower_system_is_ahead_and_a_rise_is_a_loss(corpus, db):
    run_now("c", ["lead", "random"], ["shuffle=1"])
    view = view_of(db, (1, "lead"), (1, "random"))
    (reading,) = view.comparison.readings
    errors = replace(reading.metric, higher_is_better=False, lowest=None, highest=None)
    turned = replace(reading, metric=errors, a=-reading.a, b=-reading.b)
    mirrored = replace(view, comparison=replace(view.comparison, readings=[turned]))
    (better, lost), (mirrored_better, mirrored_lost) = (
        html_tables(each.tables()) for each in (view, mirrored)
    )
    assert better[0][-1] == "Lead is ahead" and lost[0][-1] == "Lead loses more"
    assert mirrored_better[0][1] == "−" + better[0][1] and mirrored_better[0][5:] == better[0][5:]
    assert mirrored_lost == lost and "Lower is better" in mirrored.tables()
    dots = [chart_rows(each.charts(view.levels[0])["topics"]) for each in (view, mirrored)]
    assert [row["colour"] for row in dots[0]] == [row["colour"] for row in dots[1]]


def test_the_page_has_the_gate(corpus):
    run_now("c", ["lead", "random"], ["none"], metrics=["none"])
    app = open_page("compare", a="random", b="lead", gate="True")
    assert "Regression: Random is worse than Lead in 2 of 2 comparisons" in text(app)
    checked(app.number_input[0].set_value(0.9).run())
    assert "No regression found" in text(app)
    assert "Regression:" in text(open_page("compare", a="random", gate="True", margin="nan"))


def test_a_comparison_is_a_data_frame_too(corpus, db):
    run_now("c", metrics=["none", "stability"])
    frame = Comparison.of(db, Side(study(db, 1), "lead"), Side(study(db, 1), "lexrank")).frame()
    assert " ".join(frame) == "noise level metric field topics a b difference low high p"
    assert list(frame["metric"]) == ["ROUGE-1"] * 2 + ["ROUGE-2"] * 2 + ["stability"] * 2
    assert list(frame["difference"]) == pytest.approx(list(frame["a"] - frame["b"]))
