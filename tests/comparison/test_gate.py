import json

import numpy as np
import pytest
from scipy.stats import multinomial

from sumcurve.analysis.faults import INVENTION, FaultCount
from sumcurve.analysis.gaps import Verdict
from sumcurve.analysis.gaps import tested_gaps as gaps_of
from sumcurve.analysis.gate import is_regression, missable_loss
from sumcurve.analysis.statistics import fewest_topics
from tests.comparison.made_up import add_corpus, import_copy, shortened, topic
from tests.endpoint import MODEL
from tests.support import ROOT, run_now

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
    assert "Do not ship Random: it is worse than Lead in ROUGE-1 F1 on the original" in failed.out
    passed = sumcurve("compare", 1, "--system", "Lead", "--against", "random", GATE)
    assert passed.code == 0 and "Ship Lead: it is better than Random in ROUGE-1 F1" in passed.out
    assert "could also have missed a loss below about ." in passed.out


def test_a_loss_within_the_margin_passes(compare):
    options = "--metric", "rouge-1", "--noise", "none", "--format", "json", GATE
    (row,) = json.loads(compare("random", *options).out)["rows"]
    assert compare("random", *options, "--margin", -row["difference"]).code == 0
    assert compare("random", *options, "--margin", -row["high"] / 2).code == 3
    narrowed = compare("random", "--noise", "shuffle=100%", GATE)
    assert narrowed.code == 0 and "Do not ship Random" in narrowed.out


def test_one_missing_seed_of_one_topic_fails_the_gate(compare, sumcurve, tmp_path):
    def patchy(row):
        return None if (row["topic"], row["seed"]) == ("t3", 1) else row

    import_copy(sumcurve, tmp_path, 1, "lead", "copy")
    import_copy(sumcurve, tmp_path, 1, "lead", "patchy", patchy)
    assert compare("copy", GATE).code == 0
    failed = compare("patchy", GATE, "--margin", 1, "--format", "json")
    assert failed.code == 3 and json.loads(failed.out)["regression"] is True
    assert "patchy lacks 1 result that Lead has" in failed.err and "at Shuffling 100%" in failed.err
    assert sumcurve("compare", 1, "--system", "lead", "--against", "patchy", GATE).code == 0


def test_another_seed_does_not_make_up_for_a_missing_one(compare, sumcurve, tmp_path):
    for seed in (0, 1):
        place = {"topic": "t3", "noise": "shuffle", "seed": seed}.items()
        import_copy(
            sumcurve, tmp_path, 1, "lead", f"no-{seed}",
            lambda row, place=place: None if place <= row.items() else row,
        )  # fmt: skip
    failed = sumcurve("compare", 1, "--system", "no-0", "--against", "no-1", GATE)
    assert failed.code == 3 and "lacks 1 result" in failed.err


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
    assert failed.code == 3 and "lacks 36 results that Lead has, in mine:fussy at" in failed.err


def test_a_system_that_crashed_everywhere_never_passes(compare, plugin):
    plugin("def pick(documents, budget):\n    raise ValueError('oops')\n")
    run_now("c", ["mine:pick"], ["shuffle=1"], seeds=2, topics=2)
    for form in ("text", "markdown", "json"):
        failed = compare("mine:pick", "--against-run", 1, GATE, "--format", form, run=2)
        assert failed.code == 3 and "lacks 6 results" in failed.err
    assert all(row["metric"] == "answered" for row in json.loads(failed.out)["rows"])


def test_a_level_or_a_seed_that_a_run_never_planned_is_left_out_and_named(compare):
    run_now("c", ["lead"], ["none"], name="plain"), run_now("c", ["lead"], ["shuffle=1"])
    passed = compare("lead", "--against-run", 1, GATE, run=2)
    assert passed.code == 0 and "has Shuffling 100%." in passed.out
    assert "Incomplete" not in passed.out + compare("lead", "--against-run", 1, run=3).out
    assert compare("lead", "--against-run", 1, GATE, "--noise", "shuffle", run=2).code == 1


def test_on_too_few_topics_the_gate_does_not_pass(compare):
    run_now("c", ["random"], ["shuffle=1"], seeds=2, topics=4)
    result = compare("random", "--against-run", 1, GATE, run=2)
    assert result.code == 1 and "It needs at least 8" in result.err
    assert "No regression" not in result.out and "more topics would settle it" in result.out
    answer = json.loads(compare("random", "--against-run", 1, "--format", "json", run=2).out)
    assert (answer["passed"], answer["decision"]) == (False, "more topics")


def test_where_every_topic_ties_it_does_not_claim_to_have_missed_nothing(
    compare, sumcurve, tmp_path
):
    import_copy(sumcurve, tmp_path, 1, "lead", "copy")
    passed = compare("copy", GATE)
    assert passed.code == 0 and "A loss on fewer than 6 of the 12 topics" in passed.out
    assert "loss below" not in passed.out and "score the same on each of 12 topics" in passed.out
    assert set(json.loads(compare("copy", "--format", "json").out)["missable"].values()) == {None}


def test_a_cost_fails_the_gate_only_when_it_is_asked_for(compare, sumcurve, tmp_path):
    def tripled(row):
        more = " ".join(topic(int(row["topic"][1:]))["text"].split()[-32:])
        return row | {"summary": f"{row['summary']}\n{more}"}

    import_copy(sumcurve, tmp_path, 1, "lead", "long", tripled)
    sumcurve("score", 1, "--metric", "words")
    passed = compare("long", GATE)
    assert passed.code == 0 and "Do not ship long: it writes 3 times its budget" in passed.out
    assert compare("long", GATE, "--metric", "words").code == 3
    assert compare("long", GATE, "--metric", "words", "--margin", 50).code == 0


@pytest.mark.parametrize("padding", ["{0}\n{0}", "All of this is worth noting. " * 6])
def test_padding_far_past_the_budget_fails_the_gate(padding, compare, sumcurve, tmp_path):
    def padded(row):
        return row | {"summary": f"{row['summary']}\n{padding.format(row['summary'])}"}

    import_copy(sumcurve, tmp_path, 1, "lead", "long", padded)
    failed = compare("long", GATE)
    assert failed.code == 3 and "padded or as long as its source in 12 of 12 topics" in failed.err
    assert compare("long", GATE, "--metric", "ROUGE-1").code == 0


def test_a_few_inventions_fail_the_gate_within_what_it_was_asked_to_check(
    compare, sumcurve, tmp_path
):
    def inventing(row):
        is_chosen = row["noise"] == "shuffle" and row["seed"] == 0 and int(row["topic"][1:]) < 5
        return row | {"summary": row["summary"] + "\nIt cost $987 million." * is_chosen}

    import_copy(sumcurve, tmp_path, 1, "lead", "new", inventing)
    sumcurve("score", 1, "--metric", "unsupported")
    failed = compare("new", GATE, "--format", "json")
    assert failed.code == 3 and "invented name or number in 5 of 12 topics" in failed.err
    (fault,) = json.loads(failed.out)["faults"]
    assert (fault["a"], fault["b"], fault["topics"]) == (5, 0, 12)
    assert compare("new", GATE, "--margin", 0.005).code == 3
    for narrowing in (["--noise", "none"], ["--metric", "ROUGE-1"], ["--margin", 0.5]):
        assert compare("new", GATE, *narrowing).code == 0


def test_being_less_stable_fails_the_gate_unless_the_rival_keeps_less(compare, sumcurve, tmp_path):
    import_copy(sumcurve, tmp_path, 1, "lead", "fixed", lambda row: row | {"summary": "Zab zeb."})
    import_copy(
        sumcurve, tmp_path, 1, "lead", "moody",
        lambda row: row | {"summary": f"Zab {row['noise']}."},
    )  # fmt: skip
    sumcurve("score", 1, "--metric", "stability")
    options = "compare", 1, "--against", "fixed", GATE
    passed = sumcurve(*options, "--system", "lead")
    assert passed.code == 0 and "Left out. Lead is worse in stability" in passed.out
    assert sumcurve(*options, "--system", "lead", "--metric", "stability").code == 3
    assert sumcurve(*options, "--system", "moody").code == 3


def test_a_metric_that_the_runs_have_in_other_settings_stops_a_pass(compare):
    for rouge in ("-n 1 -x", "-n 1 -x -s"):
        run_now("c", ["lead"], ["shuffle=1"], rouge=rouge)
    result = compare("lead", "--against-run", 2, GATE, run=3)
    assert result.code == 1 and "Not checked: the runs have ROUGE-1 in different" in result.err
    assert "not comparable" in result.out
    assert compare("lead", "--against-run", 2, GATE, "--metric", "stability", run=3).code == 0


def run_case(name, sumcurve, monkeypatch):
    """The result of the last of a case's commands."""
    monkeypatch.chdir(folder := ROOT / "tests/data/answers" / name)
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    case = json.loads((folder / "case.json").read_text("utf-8"))
    for command in case["commands"]:
        result = sumcurve(*(part.replace(case.get("model", MODEL), MODEL) for part in command))
    return result


def test_case_few_shared_topics(sumcurve, monkeypatch):
    result = run_case("few-shared-topics", sumcurve, monkeypatch)
    assert result.code == 1 and "Too few topics: on 3 topics" in result.err


def test_case_dead_judge(sumcurve, monkeypatch, endpoint):
    endpoint.answer = lambda prompt: "I cannot score this."
    result = run_case("dead-judge", sumcurve, monkeypatch)
    assert result.code == 3 and "Not checked: judge:model=" in result.err


def test_a_metric_that_failed_on_most_topics_for_both_fails_the_gate_by_name(
    compare, sumcurve, plugin
):
    plugin("def rare(summary, id):\n    return len(summary) / (id in ('t1', 't2'))\n")
    sumcurve("score", 1, "--metric", "mine:rare")
    failed = sumcurve("compare", 1, "--system", "lead", "--against", "random", GATE)
    assert failed.code == 3 and "Not checked: mine:rare" in failed.err


def test_a_judges_vote_goes_through_the_gate(compare, sumcurve, tmp_path, endpoint):
    def marked(row):
        return row | {"summary": row["summary"] + "\nZzz."}

    def dislikes_the_mark(prompt):
        is_first = prompt.index("Zzz") < prompt.index("<second-")
        return json.dumps({"reason": "It snores.", "winner": "second" if is_first else "first"})

    import_copy(sumcurve, tmp_path, 1, "lead", "marked", marked)
    judge = "--judge", f"judge:model={MODEL}", "--noise", "none", GATE, "--format", "json"
    endpoint.answer = lambda prompt: "No idea."
    dead = compare("marked", *judge)
    assert dead.code == 3 and f"Not checked: judge:model={MODEL}" in dead.err
    endpoint.answer = dislikes_the_mark
    failed = compare("marked", *judge)
    assert failed.code == 3 and "loses to Lead in the vote" in failed.err
    counts = {"wins": 0, "ties": 0, "losses": 12, "p": 2 / 2**12}
    row = {"by": f"judge:model={MODEL}", "noise": "none", "level": 0} | counts
    assert json.loads(failed.out)["preferences"] == [row]
    calls = len(endpoint.requests)
    assert compare("marked", *judge).out == failed.out and len(endpoint.requests) == calls
    assert "0 to 12 ▼" in compare("marked").out


def test_a_name_stays_text_in_markdown(compare, sumcurve, tmp_path):
    import_copy(sumcurve, tmp_path, 1, "lead", "a|b <i>*c* @team #12", shortened)
    comment = compare("a|b <i>*c* @team #12", "--format", "markdown").out
    lines = comment.splitlines()
    assert lines[0] == r"### a\|b \<i\>\*c\* `@team` `#12` against Lead"
    assert comment.count("@team") == comment.count("`@team`")
    assert {line.replace(r"\|", "").count("|") for line in lines if line[:1] == "|"} == {4, 9}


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


def regressions(gains, margin=0):
    return [is_regression(gap, margin, len(gains)) for gap in gaps_of(gains, 0 * gains)]


def test_the_fewest_topics_are_just_enough():
    for rows in (1, 4, 30):
        needed = fewest_topics(rows)
        assert all(regressions(-np.ones((rows, needed))))
        assert not any(regressions(-np.ones((rows, needed - 1))))


@pytest.mark.parametrize("margin", [0, 0.02])
def test_systems_that_differ_by_just_the_margin_raise_few_false_alarms(margin):
    chance = np.random.default_rng(0)
    gains = chance.beta(2, 5, (400, 6, 12)) - chance.beta(2, 5, (400, 6, 12)) - margin
    assert np.mean([any(regressions(each, margin)) for each in gains]) <= 0.05


def test_equal_systems_raise_few_false_alarms_in_metrics_of_every_default_shape():
    """Independent rows are the worst case: scores, shares that are mostly 0, and 0 or 1."""
    chance, shape = np.random.default_rng(0), (2, 300, 3, 12)
    scores = [chance.beta(2, 20, shape) for _ in ("ROUGE-1", "ROUGE-2", "stability")]
    errors = [chance.random(shape) * (chance.random(shape) < rate) for rate in (0.3, 0.8)]
    a, b = np.concatenate([*scores, *errors, chance.random(shape) < 0.9], axis=2)
    assert np.mean([any(regressions(each)) for each in a - b]) <= 0.05


@pytest.mark.parametrize("topics", [12, 20, 21, 40])
def test_a_counted_fault_takes_about_an_eighth_of_the_false_alarms_at_any_rate(topics):
    """Summed exactly, over the topics in which both have it, only A, only B, and neither."""

    def fails(both, ours, theirs, neither):
        a, b = np.repeat([[1.0, 1, 0, 0], [1, 0, 1, 0]], [both, ours, theirs, neither], axis=1)
        return FaultCount(INVENTION, [], a[None], b[None], 0).verdict is Verdict.WORSE

    splits = [(*s, topics - sum(s)) for s in np.ndindex(*[topics + 1] * 3) if sum(s) <= topics]
    failing = [split for split in splits if split[1] > split[2] and fails(*split)]
    for rate in np.geomspace(0.02, 0.5, 12):
        chances = np.outer([rate, 1 - rate], [rate, 1 - rate]).ravel()
        assert multinomial.pmf(failing, topics, chances).sum() < 1 / 140


def test_the_missable_loss_is_caught_about_four_times_in_five():
    gains = np.random.default_rng(0).normal(0, 0.05, (150, 4, 30))
    loss = np.mean([missable_loss(gap, 4) for gap in gaps_of(gains[:, 0], 0 * gains[:, 0])])
    gains[:, 0] -= loss
    assert 0.7 < np.mean([regressions(each)[0] for each in gains]) < 0.9
