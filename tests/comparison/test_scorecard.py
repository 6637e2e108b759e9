"""The sentence above the scorecard, and the columns beside the metrics."""

import re

import pytest

from sumcurve.pages.blocks import Mark, Span, plain
from tests.comparison.made_up import (
    add_corpus,
    head_of,
    import_copy,
    said,
    scorecard_of,
    shortened,
    table_of,
    topic,
    view_of,
)
from tests.endpoint import MODEL, longest_line
from tests.support import run_now

INVENTION = "\nIt cost $987 million."


@pytest.fixture
def advice(sumcurve, tmp_path):
    """Imports `old` and `new` as changes to Lead's summaries, and gives the Overview's sentence."""
    add_corpus(sumcurve, tmp_path, "c", [topic(n) for n in range(20)])

    def sentence(old, new):
        run, _ = run_now("c", ["lead"], ["none"])
        for name, change in (("old", old), ("new", new)):
            import_copy(sumcurve, tmp_path, run.id, "lead", name, change)
        return head_of(run.id)[0]

    return sentence


def on_topics(count, change):
    def changed(row):
        return row | {"summary": change(row["summary"])} if int(row["topic"][1:]) < count else row

    return changed


def inventing(count):
    return on_topics(count, lambda summary: summary + INVENTION)


def spans(text):
    if isinstance(text, Span):
        return [text]
    return [] if isinstance(text, str) else [span for part in text for span in spans(part)]


def test_inventions_are_counted_and_the_count_opens_their_list(advice):
    sentence = advice(inventing(1), inventing(9))
    assert plain(sentence.text) == (
        "Do not ship new: it has an invented name or number in 9 of 20 topics, and old in 1."
    )
    assert sentence.evidence == "Only new has it in 8 topics, and only the other in 0"
    ours, theirs = (span.link for span in spans(sentence.text) if span.link)
    assert "9 of 20 topics with an invented" in said(view_of(ours.page, **ours.parameters))
    assert "1 of 20 topics with an invented" in said(view_of(theirs.page, **theirs.parameters))
    cell = scorecard_of(view_of("overview"))["new"]["All summaries: Invents in"]
    assert (cell.text, cell.mark, cell.link) == ("9 of 20 topics", Mark.WORSE, ours)


def test_fewer_errors_are_a_reason_to_ship_only_if_as_much_is_kept(advice):
    assert plain(advice(inventing(9), inventing(0)).text).startswith("Ship new: it keeps as much")
    vague_at_times = on_topics(3, lambda summary: "Things happened.")
    assert plain(advice(inventing(20), vague_at_times).text).startswith("Not settled")


def test_a_better_score_is_not_shipped_with_errors_that_may_be_chance(advice):
    assert plain(advice(shortened, inventing(0)).text).startswith("Ship new: it is better than old")
    held = plain(advice(shortened, inventing(3)).text)
    assert held.startswith("Not settled: new has an invented name or number in 3 of 20 topics")
    assert re.search(r"About \d+0 more topics would settle it\.$", held)
    assert plain(advice(shortened, inventing(1)).text).startswith("Ship new")
    assert "in 1 of 20 topics, and old in none, which may be chance" in plain(head_of(3)[1].text)


def test_refusals_are_counted_as_failures_and_never_look_free_of_errors(advice):
    refusing = on_topics(12, lambda summary: "I'm sorry, but I can't help with that.")
    sentence = plain(advice(inventing(12), refusing).text)
    assert (
        sentence == "Do not ship new: it has no whole summary in 12 of 20 topics, and old in none."
    )
    cells = scorecard_of(view_of("overview"))["new"]
    failures = cells["All summaries: Failures"]
    assert (failures.text, failures.mark) == ("12 of 20", Mark.WORSE)
    assert failures.hover.startswith("12 refused")


def test_built_in_systems_get_a_sentence_that_counts_all_who_are_tied(sumcurve, tmp_path):
    add_corpus(sumcurve, tmp_path, "c", [topic(n) for n in range(16)])
    run_now("c", ["lead", "random", "optimal"], ["none"])
    assert plain(head_of(1)[0].text) == "Lead is best in ROUGE-1 F1 on the original."
    assert "Original: unsupported" not in scorecard_of(view_of("overview"))["Lead"]
    systems = ["lead", "random", "lexrank", "centroid", "kl", "centrality"]
    run_now("c", systems, ["none"], topics=4)
    sentence = plain(head_of(2)[0].text)
    assert sentence.startswith("6 systems are tied for best") and "at least 7 topics" in sentence


def test_time_and_cost_stand_beside_the_scores(sumcurve, tmp_path, endpoint, db):
    add_corpus(sumcurve, tmp_path, "c", [topic(n) for n in range(12)])
    endpoint.answer = longest_line
    specs = [
        f"{name}=llm:model={MODEL}:price_in={price}:price_out={price}:temperature={price / 100}"
        for name, price in (("old", 10), ("new", 30))
    ]
    run_now("c", specs, ["none"])
    own = "SELECT summary_id FROM run_summaries WHERE system = ?"
    times = f"UPDATE summaries SET seconds = ? WHERE id IN ({own})"
    db.executemany(times, [(1.0, "old"), (3.0, "new")])
    db.execute("DELETE FROM tallies")
    db.commit()
    assert plain(head_of(1)[1].text) == "new is slower, at 3.0 s a summary against 1.0 s."
    cells = scorecard_of(view_of("overview"))
    time, cost = "All summaries: Time, median / 95%", "All summaries: Cost of 1,000"
    assert (cells["new"][time].text, cells["new"][time].mark) == ("3.0 s / 3.0 s", Mark.WORSE)
    assert cells["new"][cost].number == pytest.approx(3 * cells["old"][cost].number)
    assert cells["new"][cost].mark is Mark.WORSE


def test_the_overview_has_one_count_of_those_that_are_tied(sumcurve, tmp_path):
    add_corpus(sumcurve, tmp_path, "c", [topic(n) for n in range(20)])
    run, _ = run_now("c", ["lead"], ["none"])
    for name in ("a", "b", "c", "d"):
        import_copy(sumcurve, tmp_path, run.id, "lead", name, inventing(0))
    assert "all 5 systems score" in said(view_of("overview"))
    import_copy(sumcurve, tmp_path, run.id, "lead", "liar", inventing(9))
    page = said(view_of("overview"))
    assert "5 systems are tied for best overall" in page and "liar may score as much" in page
    assert "but is not clearly ahead" in page
    assert "others" not in page and "6 systems" not in page


def test_a_metric_that_goes_both_ways_is_named_with_its_condition(sumcurve, tmp_path):
    add_corpus(sumcurve, tmp_path, "c", [topic(n) for n in range(20)])
    run, _ = run_now("c", ["lead"], ["word-errors=0.05"], metrics=["none"])

    def short_under(noise):
        return lambda row: shortened(row, 4) if row["noise"] == noise else row

    import_copy(sumcurve, tmp_path, run.id, "lead", "old", short_under("word-errors"))
    import_copy(sumcurve, tmp_path, run.id, "lead", "new", short_under("none"))
    verdict, other_way, *_ = head_of(run.id)
    assert plain(verdict.text).startswith("Do not ship new")
    assert plain(other_way.text).startswith("new is better in ROUGE-1 with word errors at 5%")


def test_beside_advice_a_tag_names_its_metric_and_never_marks_every_row(advice):
    def tags():
        rows = table_of(view_of("overview"), "scorecard").rows
        return {plain(row[0]) for row in rows}

    advice(inventing(0), inventing(0))
    assert tags() == {"Lead", "old", "new"}
    advice(inventing(0), shortened)
    assert tags() == {"new", *(f"{name} tied for best in ROUGE-1 F1" for name in ("Lead", "old"))}
