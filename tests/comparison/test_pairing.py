import json

import pytest

from sumcurve.analysis.compare import compare
from sumcurve.analysis.sides import Side
from tests.comparison.made_up import add_corpus, said, study, topic, view_of
from tests.support import run_now


@pytest.fixture
def two_runs(sumcurve, tmp_path):
    """Runs Lead on two corpora, and compares the second with the first."""

    def run_both(before, after, noises=("shuffle=1",)):
        for name, rows in (("before", before), ("after", after)):
            add_corpus(sumcurve, tmp_path, name, rows)
            run_now(name, ["lead"], noises)
        options = "--against", "lead", "--against-run", 1, "--format", "json"
        result = sumcurve("compare", 2, "--system", "lead", *options)
        return json.loads(result.out) if result.code != 1 else result.err

    return run_both


def test_a_corpus_that_grew_and_was_reordered_is_compared_on_the_unchanged_topics(two_runs):
    after = [topic(n) for n in (20, 5, 4, 21, 3, 2)]
    after += [topic(1) | {"reference": "Corrected."}, topic(0, sentences=9)]
    answer = two_runs([topic(n) for n in range(7)], after)
    assert answer["shared_topics"] == 4 and not answer["regression"]
    assert {(row["topics"], row["difference"], row["p"]) for row in answer["rows"]} == {(4, 0, 1)}
    shown = said(view_of(run=2, side=["2:lead", "1:lead"]))
    assert "On the 4 topics with the same documents and references in both runs" in shown
    assert answer["remarks"] == [shown[shown.index("On the 4") :].partition("\n")[0]]


def test_noise_that_borrows_is_named_where_the_other_topics_differ(two_runs):
    topics = [topic(n) for n in range(9)]
    answer = two_runs(topics[:7], topics, ["shuffle=1", "off-topic=3"])
    assert answer["remarks"][1].startswith("Off-topic text: this noise draws on other topics")
    assert {row["noise"] for row in answer["rows"] if row["difference"]} == {"off-topic"}


def test_renamed_topics_are_paired_and_their_other_noise_is_named(two_runs):
    before = [topic(n) for n in range(4)]
    answer = two_runs(before, [before[0], *(row | {"id": row["id"] + "x"} for row in before[1:])])
    assert "The id differs for 3 shared topics" in answer["remarks"][1]
    assert {row["noise"] for row in answer["rows"] if row["difference"]} == {"shuffle"}


def test_topics_with_one_text_are_paired_one_to_one_and_by_id_first(two_runs, db):
    def copies(*names):
        return [topic(0) | {"id": name} for name in names]

    answer = two_runs(copies("a", "b", "c"), [topic(1), *copies("x", "c", "y", "a")])
    sides = [Side(study(db, run), "lead") for run in (2, 1)]
    pair = compare(db, sides).pair(*sides)
    assert list(map(pair.topic_names, sides)) == [["x", "c", "a"], ["b", "c", "a"]]
    assert "repeated in 2 topics" in answer["remarks"][1]


def test_the_same_ids_with_other_texts_are_not_paired(two_runs):
    refusal = two_runs([topic(0)], [topic(1) | {"id": "t0"}])
    assert "no topic with the same documents and references" in refusal
