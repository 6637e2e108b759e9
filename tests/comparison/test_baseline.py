from statistics import fmean

import pytest

from sumcurve.analysis import figures
from sumcurve.library import notes
from sumcurve.reports.pinned import note_html
from tests.comparison.made_up import add_corpus, import_copy, shortened, study, topic
from tests.pages import open_page, text
from tests.support import run_now


@pytest.fixture
def weeks(sumcurve, tmp_path):
    """The corpus grows. Since the baseline, `rising` writes more, and `falling` less."""
    for run, words in ((1, (4, 16)), (2, (16, 4))):
        rows = [topic(n, source="blog" if n % 4 else "wire") for n in range(10 + 4 * run)]
        add_corpus(sumcurve, tmp_path, f"c{run}", rows)
        run_now(f"c{run}", ["lead"], ["off-topic=2"])
        for name, count in zip(("rising", "falling"), words, strict=True):
            import_copy(
                sumcurve, tmp_path, run, "lead", name,
                lambda row, n=count: None if row["level"] else shortened(row, n),
            )  # fmt: skip
    sumcurve("baseline", 1)


def test_a_later_run_opens_with_what_changed_since_the_baseline(weeks, sumcurve):
    def mean(run):
        wanted = {"system": "falling", "metric": "ROUGE-1"}.items()
        rows = [row for row in sumcurve("export", run).rows if wanted <= row.items()]
        return fmean(float(row["recall"]) for row in rows if int(row["topic"][1:]) < 14)

    opening = text(open_page("overview")).partition("On the original")[0]
    assert f"Worse: falling at Original ({figures.signed(mean(2) - mean(1))})." in opening
    assert "Better: rising at Original (+" in opening and "On the 14 topics" in opening
    assert "Cannot tell under Off-topic text, and the same elsewhere: Lead." in opening
    assert "baseline" not in text(open_page("overview", run="1"))
    sumcurve("baseline", 1, "--clear"), sumcurve("baseline", 2)
    assert "baseline" not in text(open_page("overview", run="1"))


def test_a_pinned_overview_keeps_its_slice_and_its_baseline(weeks, sumcurve, db):
    view = {
        "run": 2,
        "where": "source=blog",
        "baseline": 1,
        "system": "lead",
        "level": "off-topic=2",
    }
    notes.pin(db, study(db, 2).run, "overview", {k: [str(v)] for k, v in view.items()}, "", "")
    sumcurve("baseline", 1, "--clear")
    minutes = note_html(db, notes.list_notes(db)[0])
    assert "Only where source is blog: 13 of run 2" in minutes and "On the 10 topics" in minutes
    assert "Against the baseline, run 1" in minutes and "Where does Lead lose most?" in minutes
    sumcurve("delete", 1, "--yes")
    minutes = note_html(db, notes.list_notes(db)[0])
    assert "The baseline that this view showed was deleted" in minutes and "<svg" in minutes


def test_the_baseline_names_a_system_that_got_worse_only_in_another_metric(plugin, sumcurve):
    for ending in ("", " + ' (Zanzibar)'"):
        plugin(f"def write(documents, budget):\n    return documents[0][0].rstrip('.'){ending}")
        run_now("aclsum", ["mine:write"], ["none"], topics=12)
    sumcurve("baseline", 1)
    opening = text(open_page("overview", run="2")).partition("On the original")[0]
    assert "Worse on unsupported: mine:write at Original (+" in opening and "Worse:" not in opening
