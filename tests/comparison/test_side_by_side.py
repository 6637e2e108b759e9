from statistics import fmean

import pytest

from sumcurve.analysis import figures
from sumcurve.library import notes
from sumcurve.reports.comparison.side_by_side_view import SideBySideView
from sumcurve.reports.pinned import note_html
from tests.comparison.made_up import (
    add_corpus,
    chart_rows,
    import_copy,
    page_tables,
    shortened,
    study,
    topic,
)
from tests.pages import checked, control_named, open_page, text
from tests.support import run_now

LEVEL = ("shuffle", 1.0)


@pytest.fixture
def weeks(sumcurve, tmp_path):
    """`ours` writes 8 words, then all 16, then 4. The second run has two topics fewer."""
    add_corpus(sumcurve, tmp_path, "c", [topic(n) for n in range(14)])
    for run, (topics, words) in enumerate([(14, 8), (12, 16), (14, 4)], start=1):
        run_now("c", ["lead"], ["shuffle=1"], topics=topics)
        import_copy(sumcurve, tmp_path, run, "lead", "ours", lambda r, n=words: shortened(r, n))


def view_of(db, main, *others):
    ours = study(db, main)
    studies = [study(db, run) for run in others]
    return SideBySideView.of(db, ours, studies, others[0], ours.plan.metrics["ROUGE-1"], "recall")


def test_the_table_curves_and_history_are_on_the_topics_that_all_runs_share(weeks, sumcurve, db):
    def mean(run, noise):
        wanted = {"system": "ours", "noise": noise, "metric": "ROUGE-1"}.items()
        rows = [row for row in sumcurve("export", run).rows if wanted <= row.items()]
        return fmean(float(row["recall"]) for row in rows if int(row["topic"][1:]) < 12)

    app = open_page("side_by_side", level="none", other="1")
    assert "On the 12 topics with the same documents and references in all runs" in text(app)
    (_, ours), settings = page_tables(app)
    for run, mark in zip((1, 2, 3), (".", "▲", "▼"), strict=True):
        assert ours[run].startswith(figures.score(mean(run, "none")) + mark)
    assert settings == [["Topics", "14", "12", "14"]]
    charts = view_of(db, 3, 1, 2).charts(["ours"], "ours", LEVEL)
    assert list(charts) == ["runs-shuffle", "history"]
    for spec in charts.values():
        drawn = {(row["run"], row["noise"]): row["value"] for row in chart_rows(spec)}
        expected = {
            (run, noise): mean(run, noise) for run in (1, 2, 3) for noise in ("none", "shuffle")
        }
        assert drawn == pytest.approx(expected)
    assert all(row["low"] < row["value"] < row["high"] for row in chart_rows(charts["history"]))
    assert len({row["colour"] for row in chart_rows(charts["runs-shuffle"])}) == 3


def test_it_opens_with_what_changed_since_the_run_before(weeks):
    app = open_page("side_by_side")
    assert "Run 3 against run 2" in text(app) and "Worse: ours at" in text(app)
    assert "The same on every topic: Lead." in text(app) and "Better" not in text(app)
    app = open_page("side_by_side", run="2")
    assert "Run 2 against run 1" in text(app) and "Better: ours at" in text(app)
    checked(control_named(app.multiselect, "Beside").set_value([]).run())
    assert "Choose runs to set beside this one" in text(app)


def test_a_failure_on_one_topic_is_named_and_does_not_look_like_a_change(
    weeks, sumcurve, tmp_path, db
):
    import_copy(sumcurve, tmp_path, 1, "lead", "flaky")
    import_copy(sumcurve, tmp_path, 3, "lead", "flaky", lambda r: None if r["topic"] == "t0" else r)
    app = open_page("side_by_side", runs="1", level="none")
    assert "Lacks scores that run 1 has: flaky" in text(app)
    _, before, after = next(row for row in page_tables(app)[0] if row[0] == "flaky")
    assert before == after and after.endswith("13 of 14")


def test_unlike_runs_are_drawn_but_not_tested_and_are_not_chosen_by_default(weeks, towns):
    run_now("c", ["lead"], ["ocr=0.1"], words=5), run_now(words=16)
    run_now("c", ["lead"], ["none"], topics=2), run_now("c", ["lead"], ["none"], rouge="-n 1 -x")
    assert control_named(open_page("side_by_side", run="3").multiselect, "Beside").value == [
        "1",
        "2",
    ]
    shown = text(open_page("side_by_side", run="3", runs="4"))
    assert "They differ in: Budget" in shown and "▲" not in shown
    shown = text(open_page("side_by_side", run="3", runs="5"))
    assert "no topic with the same documents" in shown and "on its own topics" in shown
    assert "Run 7 has no ROUGE-2" in text(
        open_page("side_by_side", run="3", runs="7", metric="ROUGE-2")
    )


@pytest.mark.parametrize(
    ("page", "view", "charts"),
    [("side_by_side", {}, 2), ("compare", {"other": "1", "a": "ours", "gate": "True"}, 3)],
)
def test_a_pin_comes_out_in_the_minutes_as_it_was_seen(weeks, db, page, view, charts):
    app = open_page(page, **view)
    seen = [element.proto.body for element in app.get("html") if "sc-table" in element.proto.body]
    seen += [
        element.proto.body for element in app.get("html") if "sc-verdict" in element.proto.body
    ]
    checked(control_named(app.button, "Pin").click().run())
    control_named(app.button, "Pin").click()
    checked(control_named(app.button, "Save the note").click().run())
    minutes = note_html(db, notes.list_notes(db)[0])
    assert all(part in minutes for part in seen if "<style" not in part) and len(seen) >= 3
    assert minutes.count("<svg") == charts


def test_one_run_alone_is_not_said_to_have_the_same_settings(towns):
    run_now()
    alone = text(open_page("side_by_side"))
    assert "Choose runs" in alone and "settings" not in alone
    run_now()
    assert "The runs have the same settings" in text(open_page("side_by_side"))


def test_a_run_under_another_noise_is_not_set_beside_unasked(towns):
    run_now(systems=["lexrank"], noises=["speech=1"])
    run_now(systems=["lead"])
    assert control_named(open_page("side_by_side").multiselect, "Beside").value == ["1"]
    run_now(systems=["lead"])
    assert control_named(open_page("side_by_side").multiselect, "Beside").value == ["2"]
    app = open_page("side_by_side", runs=["1", "2"], level="oversample=2")
    assert [row[0] for row in page_tables(app)[0]] == ["Lead"]
