import json
import re

import pytest

from sumcurve.backends.reply import Reply
from sumcurve.library.voting.judge import read_ruling
from summarizers.errors import InputError
from tests.comparison.made_up import scorecard_of, view_of
from tests.endpoint import MODEL, said
from tests.votes.meeting import MARK, TOPICS, run_calls

JUDGE = f"judge:model={MODEL}"


def ruling(winner):
    return json.dumps({"reason": "It has the crates.", "winner": winner})


def against_zebras(prompt):
    return ruling("second" if MARK in re.search(r"<first-\w+>\n(.*)", prompt)[1] else "first")


@pytest.fixture
def judged(calls, sumcurve, endpoint):
    def compare(*options, a="calm", b="wild", judge=JUDGE):
        pair = ["--system", a, "--against", b]
        result = sumcurve("compare", 1, *pair, "--judge", judge, "--format", "json", *options)
        rows = json.loads(result.out)["preferences"] if result.out else []
        return result, [(row["wins"], row["ties"], row["losses"]) for row in rows]

    endpoint.answer = against_zebras
    return compare


def test_it_is_billed_first_asked_in_both_orders_without_names_and_never_twice(judged, endpoint):
    result, rows = judged()
    assert rows == [(TOPICS, 0, 0)] and f"{2 * TOPICS} calls" in result.err
    assert len(set(endpoint.prompts)) == len(endpoint.prompts) == 2 * TOPICS
    assert not re.search("calm|wild|mine", " ".join(endpoint.prompts))
    result, rows = judged("--fail-on-regression", a="wild", b="calm")
    assert (result.code, rows) == (3, [(0, 0, TOPICS)]) and "calls" not in result.err
    priced = f"{JUDGE}:price_in=1:price_out=2:concurrency=2"
    assert judged(judge=priced)[1] == [(TOPICS, 0, 0)], "it is still one judge"
    assert len(endpoint.prompts) == 2 * TOPICS


@pytest.mark.parametrize(
    "answer",
    [
        lambda _: ruling("first"),
        lambda prompt: against_zebras(prompt).replace("second", "tie"),
    ],
)
def test_a_judge_that_the_order_sways_gives_ties(judged, endpoint, answer):
    endpoint.answer = answer
    assert judged()[1] == [(0, TOPICS, 0)]


def test_an_unreadable_answer_is_no_vote_and_is_asked_for_again(judged, endpoint):
    faults = {
        "Depot 0": "The first, I think.",
        "Depot 1": ruling("first") + ruling("second"),
        "Depot 2": ruling("both"),
        "Depot 3": said(ruling("first"), "length"),
    }
    endpoint.answer = lambda p: faults.get(re.search(r"Depot \d", p)[0]) or against_zebras(p)
    result, rows = judged("--fail-on-regression")
    assert result.code != 0 and rows == [(4, 0, 0)] and "no single winner" in result.err
    endpoint.answer, before = against_zebras, len(endpoint.prompts)
    assert judged()[1] == [(TOPICS, 0, 0)]
    assert len(endpoint.prompts) - before == 2 * len(faults)


def test_a_changed_rubric_is_a_new_question(judged, endpoint, tmp_path):
    for rubric, winner, expected in [("Shorter wins.", "tie", 0), ("Truer wins.", None, TOPICS)]:
        (tmp_path / "rubric.txt").write_text(rubric)
        endpoint.answer = (lambda _: ruling("tie")) if winner else against_zebras
        assert judged(judge=f"{JUDGE}:rubric=rubric.txt")[1] == [(expected, TOPICS - expected, 0)]
        assert rubric in endpoint.prompts[-1]


def test_saying_nothing_loses_without_a_call(judged, endpoint, sumcurve, tmp_path):
    (tmp_path / "other.py").write_text("def mute(documents, budget):\n    return ''")
    sumcurve("extend", 1, "--system", "mute=other:mute")
    assert judged(a="mute", b="wild")[1] == [(0, 0, TOPICS)]
    assert endpoint.prompts == []


def test_a_mistyped_judge_is_refused_by_name(judged):
    for judge, cause in [("llm:model=x", "judge:model="), ("judge:model=nope", "nope")]:
        result, _ = judged("--fail-on-regression", judge=judge)
        assert result.code != 0 and cause in result.err


def test_in_a_stored_reason_the_first_summary_is_the_winner(judged, endpoint, sumcurve):
    def with_reason(prompt):
        winner = json.loads(against_zebras(prompt))["winner"]
        return json.dumps({"reason": f"The {winner} has the crates.", "winner": winner})

    endpoint.answer = with_reason
    assert judged(a="wild", b="calm")[1] == [(0, 0, TOPICS)]
    rows = sumcurve("export", 1, "--format", "votes").rows
    assert {(row["b"], row["choice"], row["comment"]) for row in rows} == {
        ("calm", "b", "The first has the crates.")
    }


@pytest.mark.parametrize(
    "answer",
    [
        '{"Winner": "Second summary"}',
        '{"reason": "It says "crates" twice.", "winner": "second",}',
        "{'winner': 'second', 'reason': 'It has the crates.'}",
        '{"result": {"winner": "<second>"}}',
        "It has the crates.\n\n**Winner:** The second.",
        "<think>Winner: first?</think>second",
    ],
)
def test_a_winner_is_read_in_the_forms_that_models_give(answer):
    assert read_ruling(Reply(answer, "stop", 0, 0, 0)).winner == "second"


@pytest.mark.parametrize(
    "answer",
    [
        '{"reason": "...", "winner": "first" | "second" | "tie"}',
        '{"winner": "first"} {"winner": "second"}',
        '{"winner": 1}',
        "Winner: first or second",
        "The first is shorter.",
        "",
    ],
)
def test_no_winner_is_guessed(answer):
    with pytest.raises(InputError, match="no single winner"):
        read_ruling(Reply(answer, "stop", 0, 0, 0))


def test_the_scorecard_has_a_judges_ties_only_for_the_conditions_that_it_shows(
    calls, sumcurve, endpoint
):
    run_calls(noises=["word-errors=0.1,0.2,0.3"])
    endpoint.answer = lambda _: ruling("tie")
    printed = sumcurve("compare", 2, "--system", "wild", "--against", "calm", "--judge", JUDGE)
    assert printed.out.count("Judge, ") == 4
    columns = scorecard_of(view_of("overview", run=2))["wild"]
    assert sum("Judge, " in title for title in columns) == 2
