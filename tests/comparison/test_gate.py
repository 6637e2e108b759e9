import json

import numpy as np
import pytest

from sumcurve.analysis.comparison.gate import beyond_margin, missable_losses
from sumcurve.analysis.statistics import fewest_topics
from tests.comparison.made_up import add_corpus, import_copy, shortened, topic
from tests.support import run_now

GATE = "--fail-on-regression"
METRICS = """
def cost(summary):
    return len(summary.split()) - 100
cost.higher_is_better = False

def fussy(summary):
    return 1 / (len(summary.split()) - 8)
"""


@pytest.fixture
def compare(sumcurve, tmp_path):
    """Of run 1, which has Lead and Random on twelve topics, against Lead."""
    add_corpus(sumcurve, tmp_path, "c", [topic(n) for n in range(12)])
    run_now("c", ["lead", "random"], ["shuffle=1"], seeds=2, metrics=["none"])

    def command(system, *options, run=1):
        return sumcurve("compare", run, "--system", system, "--against", "lead", *options)

    return command


def test_a_worse_system_exits_with_3_only_when_the_gate_is_asked_for(compare, sumcurve):
    assert compare("random").code == 0
    failed = compare("random", GATE)
    assert failed.code == 3 and "Random is worse than Lead in 2 of 4 comparisons" in failed.err
    assert "ROUGE-1 recall, Original: Random is behind Lead: −." in failed.out
    assert "could have missed a loss below about ." in failed.out
    assert sumcurve("compare", 1, "--system", "Lead", "--against", "random", GATE).code == 0


def test_a_loss_within_the_margin_passes(compare):
    options = "--metric", "rouge-1", "--noise", "none", "--format", "json", GATE
    (row,) = json.loads(compare("random", *options).out)["rows"]
    assert compare("random", *options, "--margin", -row["difference"]).code == 0
    assert compare("random", *options, "--margin", -row["high"] / 2).code == 3
    assert compare("random", "--noise", "shuffle=100%", GATE).code == 0


def test_one_missing_seed_of_one_topic_fails_the_gate(compare, sumcurve, tmp_path):
    def patchy(row):
        return None if (row["topic"], row["seed"]) == ("t3", 1) else row

    import_copy(sumcurve, tmp_path, 1, "lead", "copy")
    import_copy(sumcurve, tmp_path, 1, "lead", "patchy", patchy)
    assert compare("copy", GATE).code == 0
    failed = compare("patchy", GATE, "--margin", 1, "--format", "json")
    assert failed.code == 3 and json.loads(failed.out)["regression"] is True
    assert "patchy lacks 1 cell that Lead has, at Shuffling 100%" in failed.err
    assert sumcurve("compare", 1, "--system", "lead", "--against", "patchy", GATE).code == 0


def test_another_seed_does_not_make_up_for_a_missing_one(compare, sumcurve, tmp_path):
    for seed in (0, 1):
        place = {"topic": "t3", "noise": "shuffle", "seed": seed}.items()
        import_copy(
            sumcurve, tmp_path, 1, "lead", f"no-{seed}",
            lambda row, place=place: None if place <= row.items() else row,
        )  # fmt: skip
    failed = sumcurve("compare", 1, "--system", "no-0", "--against", "no-1", GATE)
    assert failed.code == 3 and "lacks 1 cell" in failed.err


def test_a_metric_of_ones_own_counts_in_its_direction_and_a_failed_value_never_passes(
    compare, sumcurve, plugin, tmp_path
):
    plugin(METRICS)
    import_copy(sumcurve, tmp_path, 1, "lead", "terse", shortened)
    sumcurve("score", 1, "--metric", "mine:cost", "--metric", "mine:fussy")
    rows = json.loads(compare("terse", "--format", "json").out)["rows"]
    cost = next(row for row in rows if row["metric"] == "mine:cost")
    assert (cost["field"], cost["a"]) == ("value", 8 - 100) and cost["difference"] < 0
    assert compare("terse", "--metric", "mine:cost", GATE).code == 0
    options = "--system", "lead", "--against", "terse", "--metric", "mine:cost", GATE
    assert sumcurve("compare", 1, *options).code == 3
    failed = compare("terse", "--margin", 1000, GATE)
    assert failed.code == 3 and "terse lacks mine:fussy in 36 cells" in failed.err


def test_a_system_that_crashed_everywhere_never_passes(compare, plugin):
    plugin("def pick(documents, budget):\n    raise ValueError('oops')\n")
    run_now("c", ["mine:pick"], ["shuffle=1"], seeds=2, topics=2)
    for form in ("text", "markdown", "json"):
        failed = compare("mine:pick", "--against-run", 1, GATE, "--format", form, run=2)
        assert failed.code == 3 and "lacks 6 cells" in failed.err
    assert json.loads(failed.out)["rows"] == []


def test_a_run_without_a_level_of_the_other_passes_only_where_asked(compare):
    run_now("c", ["lead"], ["none"], seeds=2)
    failed = compare("lead", "--against-run", 1, GATE, run=2)
    assert failed.code == 3 and "Run 2 does not have all of those levels" in failed.err
    assert compare("lead", "--against-run", 1, GATE, "--noise", "none", run=2).code == 0


def test_too_few_topics_are_said_to_miss_any_loss(compare):
    run_now("c", ["random"], ["shuffle=1"], seeds=2, topics=4)
    passed = compare("random", "--against-run", 1, GATE, run=2)
    assert passed.code == 0 and "a loss of any size: the gate needs at least 8" in passed.out


def test_a_name_stays_text_in_markdown(compare, sumcurve, tmp_path):
    import_copy(sumcurve, tmp_path, 1, "lead", "a|b <i>*c*", shortened)
    lines = compare("a|b <i>*c*", "--format", "markdown").out.splitlines()
    assert lines[0] == r"### a\|b \<i\>\*c\* against Lead"
    assert {line.replace(r"\|", "").count("|") for line in lines if line[:1] == "|"} == {9}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["randon"], "Did you mean 'random'?"),
        (["lead"], "A and B are the same"),
        (["random", "--metric", "BLEU"], "Choose from: ROUGE-1, ROUGE-2"),
        (["random", "--field", "value"], "Unknown field"),
        (["random", "--noise", "ocr"], "Choose from: none, shuffle"),
        (["random", "--noise", "shuffle=0.5"], "has shuffle at 1, not at '0.5'"),
        (["random", "--margin", "-0.1"], "from 0 up"),
        (["random", "--margin", "nan"], "from 0 up"),
        (["random", "--against-run", "9"], "no run '9'"),
    ],
)
def test_a_mistake_is_named_and_does_not_pass(compare, arguments, message):
    result = compare(*arguments, GATE)
    assert result.code == 1 and message in result.err


def test_the_fewest_topics_are_just_enough():
    for rows in (1, 4, 30):
        needed = fewest_topics(rows)
        assert beyond_margin(-np.ones((rows, needed)), 0).all()
        assert not beyond_margin(-np.ones((rows, needed - 1)), 0).any()


@pytest.mark.parametrize("margin", [0, 0.02])
def test_systems_that_differ_by_just_the_margin_raise_few_false_alarms(margin):
    chance = np.random.default_rng(0)
    gains = chance.beta(2, 5, (400, 6, 12)) - chance.beta(2, 5, (400, 6, 12)) - margin
    assert np.mean([beyond_margin(each, margin).any() for each in gains]) <= 0.05


def test_the_missable_loss_is_caught_about_four_times_in_five():
    gains = np.random.default_rng(0).normal(0, 0.05, (150, 4, 30))
    loss = np.mean([missable_losses(each) for each in gains])
    gains[:, 0] -= loss
    assert 0.7 < np.mean([beyond_margin(each, 0)[0] for each in gains]) < 0.9
