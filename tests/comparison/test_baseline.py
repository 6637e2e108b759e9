from statistics import fmean

import pytest

from sumcurve.home import Home
from sumcurve.library.library import Library
from sumcurve.pages.blocks import Chart, Mark, Sentence, plain, walk
from sumcurve.pages.registry import pinned_blocks
from sumcurve.render.text import as_text
from tests.comparison.made_up import (
    add_corpus,
    head_of,
    import_copy,
    said,
    scorecard_of,
    shortened,
    topic,
    view_of,
)
from tests.support import run_now


@pytest.fixture
def weeks(sumcurve, tmp_path):
    """The corpus grows. Since the baseline, `rising` writes more, and `falling` less."""
    for run, words in ((1, (4, 16)), (2, (16, 4))):
        rows = [topic(n, source="blog" if n % 4 else "wire") for n in range(10 + 4 * run)]
        add_corpus(sumcurve, tmp_path, f"c{run}", rows)
        run_now(f"c{run}", ["lead"], ["shuffle=1"], name=f"week-{run}", metrics=["none"])
        for name, count in zip(("rising", "falling"), words, strict=True):
            import_copy(sumcurve, tmp_path, run, "lead", name, lambda r, n=count: shortened(r, n))
    sumcurve("baseline", 1)


def test_a_later_run_opens_with_what_changed_since_the_baseline(weeks, sumcurve):
    def mean(run):
        wanted = {"system": "falling", "metric": "ROUGE-1", "noise": "none"}.items()
        rows = [row for row in sumcurve("export", run).rows if wanted <= row.items()]
        return fmean(float(row["f1"]) for row in rows if int(row["topic"][1:]) < 14)

    first, second = (plain(each.text) for each in head_of(2)[:2])
    assert first.startswith("Do not ship falling (week-2): it is worse than falling (week-1) in")
    assert second.startswith("Ship rising (week-2): it is better than rising (week-1)")
    view = view_of("overview", run=2)
    cells = [scorecard_of(view)[f"falling (week-{n})"]["Original: ROUGE-1 F1"] for n in (2, 1)]
    assert [cell.number for cell in cells] == pytest.approx([mean(2), mean(1)])
    assert [cell.mark for cell in cells] == [Mark.WORSE, None]
    assert "falling (week-1) baseline" in said(view)
    assert view_of(run=2).query.side == ("2:falling", "1:falling")
    assert "baseline" not in said(view_of("overview", run=1))


def test_a_baseline_counts_by_when_its_run_was_made(weeks, sumcurve, db):
    sumcurve("baseline", 1, "--clear"), sumcurve("baseline", 2)
    assert "baseline" not in said(view_of("overview", run=1))
    # As when last month's run is loaded from a bundle today.
    db.execute("UPDATE runs SET created = '2020-01-01T00:00:00+00:00' WHERE id = 2")
    db.commit()
    assert plain(head_of(1)[0].text).startswith("Do not ship rising (week-1)")


def test_a_pinned_overview_keeps_its_slice_and_its_baseline(weeks, sumcurve, db):
    def drawn():
        return pinned_blocks(Library(Home.current(), db), pin)

    pin = view_of("overview", run=2, where="source=blog", system="lead").query.link()
    sumcurve("baseline", 1, "--clear")
    minutes = as_text(drawn())
    assert "Only where source is blog: 13 of 18" in minutes and "of 10 topics" in minutes
    assert "falling (week-1)" in minutes
    sumcurve("delete", 1, "--yes")
    assert "baseline that this view showed is not here" in as_text(drawn())
    assert any(isinstance(block, Chart) for block in walk(drawn()))


def test_a_system_that_got_worse_only_in_its_errors_is_named_with_counts(plugin, sumcurve):
    for name, ending in (("old", ""), ("new", " + ' (Zanzibar)'")):
        plugin(f"def write(documents, budget):\n    return documents[0][0].rstrip('.'){ending}")
        run_now("aclsum", ["ours=mine:write"], ["none"], topics=12, name=name)
    sumcurve("baseline", 1)
    sentence = head_of(2)[0]
    assert isinstance(sentence, Sentence) and plain(sentence.text) == (
        "Do not ship ours (new): it has an invented name or number in 12 of 12 topics, "
        "and ours (old) in none."
    )
