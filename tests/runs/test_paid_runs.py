"""Runs that call an endpoint: samples, the bill, the cost limit, and parts that fail."""

import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from statistics import fmean, variance

import pytest

import sumcurve as entry
from sumcurve.home import Home
from sumcurve.library.changes import changed_since
from sumcurve.library.results.study import Study
from sumcurve.library.runs import get_run, used_by
from tests.endpoint import MODEL, Error, StandIn, longest_line, said
from tests.support import NEWS, run_now

LLM = f"m=llm:model={MODEL}"
VARYING = f"{LLM}:temperature=1"
# Each answer of the stand-in has ten words, which it counts as ten tokens, and so costs $1.
PRICED = f"{LLM}:price_in=0:price_out=100000"
TEN_WORDS = "The river flooded the lower town after the wall failed."
RUN = ["run", "towns", "--noise", "none"]


def summaries(sumcurve, run=1):
    return list(map(json.loads, sumcurve("export", run, "--format", "summaries").out.splitlines()))


def values(sumcurve, metric, run=1):
    rows = sumcurve("export", run, "--format", "values").rows
    return [row for row in rows if row["metric"] == metric]


def ever_longer():
    lengths = count(3)
    return lambda prompt: " ".join(longest_line(prompt).split()[: next(lengths)])


def test_samples_repeat_only_a_system_that_can_vary(towns, sumcurve, endpoint):
    endpoint.answer = ever_longer()
    systems = ["--system", VARYING, "--system", "lead"]
    assert "Finished, 9 of 9" in sumcurve(*RUN, *systems, "--samples", 2).err
    assert len(endpoint.requests) == 6
    assert "3 computed" in sumcurve("extend", 1, "--samples", 3).err
    made = summaries(sumcurve)
    samples = {name: {m["sample"] for m in made if m["system"] == name} for name in ("m", "lead")}
    assert samples == {"m": {0, 1, 2}, "lead": {0}}
    assert len({m["summary"] for m in made if m["system"] == "m"}) == 9
    assert "0 computed" in sumcurve(*RUN, *systems, "--samples", 3).err
    assert len(endpoint.requests) == 9
    assert "samples = 3" in sumcurve("export", 1, "--format", "config").out
    assert "3 samples already" in sumcurve("extend", 1, "--samples", 2).err


def test_a_study_averages_samples_and_knows_their_spread(towns, sumcurve, endpoint, db):
    endpoint.answer = ever_longer()
    run, _ = run_now(systems=[VARYING, "lead"], noises=["shuffle=1"], seeds=2, samples=3)
    drawn = {}
    for row in values(sumcurve, "ROUGE-1"):
        if (row["system"], row["noise"], row["field"]) == ("m", "shuffle", "f1"):
            drawn.setdefault(row["topic"], {}).setdefault(row["seed"], []).append(
                float(row["value"])
            )
    study, cell = Study.load(db, run), ("m", "shuffle", 1.0)
    means = {topic: fmean(map(fmean, seeds.values())) for topic, seeds in drawn.items()}
    assert dict(study.scores(db, "ROUGE-1", "f1").loc[cell]) == pytest.approx(means)
    spread = fmean(variance(each) for seeds in drawn.values() for each in seeds.values()) ** 0.5
    found = study.sample_spread(db, "ROUGE-1", "f1")
    assert found[cell] == pytest.approx(spread) and spread > 0 and "lead" not in found
    assert study.seconds(db).loc[cell].count().sum() == 3 * 2 * 3


def test_seeds_without_noise_name_samples(towns, sumcurve, endpoint):
    result = sumcurve(*RUN, "--system", VARYING, "--seeds", 3)
    assert "Seeds draw noise" in result.err and "--samples 3" in result.err
    assert "seeds: 3" not in result.out and len(endpoint.requests) == 3
    assert "asked once" in sumcurve(*RUN, "--system", "lead", "--samples", 3).err


def test_outcomes_are_counted_and_a_failed_cell_is_not_answered(towns, sumcurve, endpoint, db):
    def answer(prompt):
        if "comet" in prompt:
            return Error(400, f"Filtered by {endpoint.url}, see /srv/private/rules.txt")
        return said("", "content_filter") if "library" in prompt else f"Summary:\n{TEN_WORDS}"

    endpoint.answer = answer
    run, _ = run_now(systems=[LLM], noises=["none"])
    counts = Study.load(db, run).outcomes(db).loc["m", "none", 0.0]
    assert dict(counts[counts > 0]) == {"answered": 1, "refused": 1, "failed": 1}
    first = summaries(sumcurve)[0]
    assert (first["summary"], first["answer"]) == (TEN_WORDS, f"Summary:\n{TEN_WORDS}")
    rows = sumcurve("export", 1, "--format", "values").rows
    assert [(r["metric"], r["value"]) for r in rows if r["topic"] == "comet"] == [
        ("answered", "0.0")
    ]
    stored = "\n".join(db.iterdump())
    assert "Filtered by" in stored and "127.0.0.1" not in stored and "/srv" not in stored
    endpoint.answer = longest_line
    sumcurve("resume", 1)
    assert [float(row["value"]) for row in values(sumcurve, "answered")] == [1, 0, 1]


def test_a_paid_system_gets_no_noise_unasked(towns, sumcurve, endpoint):
    result = sumcurve("run", "towns", "--system", LLM, "--system", "lead")
    assert "Finished, 6 of 6" in result.err and "--noise" in result.err
    assert len(endpoint.requests) == 3


def test_a_dry_run_shows_the_first_request_and_does_nothing(towns, sumcurve, endpoint, db):
    before = list(db.iterdump())
    result = sumcurve(*RUN, "--system", PRICED, "--metric", f"judge:model={MODEL}", "--dry-run")
    assert result.code == 0 and "$" in result.out and "gave away his bread" in result.out
    assert not endpoint.requests and list(db.iterdump()) == before


def test_the_cost_limit_stops_the_calls_and_resume_goes_on(towns, sumcurve, endpoint, db):
    endpoint.answer = lambda prompt: TEN_WORDS
    grid = ["--system", f"{PRICED}:concurrency=8", "--system", "lead", "--noise", "ocr=0.1,0.2"]
    result = sumcurve("run", "towns", *grid, "--max-cost", 4.5)
    assert result.code == 1 and "--max-cost 4.5" in result.err and "resume 1" in result.err
    assert "Stopped, 13 of 18" in result.err and len(endpoint.requests) == 4
    assert "Stopped, 13 of 18" in sumcurve("score", 1).err
    assert "--max-cost 4.5" in get_run(db, 1).message
    assert "Stopped, 15 of 18" in sumcurve("resume", 1, "--max-cost", 2).err
    assert "Finished, 18 of 18" in sumcurve("resume", 1).err
    assert len(endpoint.requests) == 9 and used_by(db, get_run(db, 1)).cost == pytest.approx(9)


def test_the_cost_limit_needs_a_price(towns, sumcurve, endpoint):
    result = sumcurve(*RUN, "--system", LLM, "--max-cost", 5)
    assert result.code == 1 and "price of m is unknown" in result.err
    with pytest.raises(ValueError, match="price of m is unknown"):
        entry.run("towns", systems=[LLM], max_cost=5)
    assert not endpoint.requests and sumcurve("runs").out.count("\n") == 1


def test_a_system_that_cannot_answer_leaves_the_others_to_finish(towns, sumcurve, endpoint):
    endpoint.answer = lambda prompt: (
        '{"reason": "Fine.", "score": 4}' if "score" in prompt else "Rain."
    )
    parts = ["--system", "typo=llm:model=absent", "--system", LLM]
    result = sumcurve(*RUN, *parts, "--metric", f"judge:model={MODEL}")
    assert result.code == 1 and "typo stopped" in result.err and "'absent'" in result.err
    assert "Stopped, 3 of 6" in result.err
    assert len(values(sumcurve, f"judge:model={MODEL}")) == 3
    assert sumcurve("remove", 1, "--system", "typo", "--yes").code == 0
    assert "Finished, 3 of 3" in sumcurve("runs").out


def test_a_mistyped_judge_leaves_the_run_finished_and_can_be_removed(
    towns, sumcurve, endpoint, plugin
):
    plugin("def commas(summary):\n    return summary.count(',')")
    metrics = ["--metric", "j=judge:model=absent", "--metric", "mine:commas"]
    result = sumcurve(*RUN, "--system", "lead", *metrics)
    assert result.code == 1 and "j stopped" in result.err and "j gave no value" in result.err
    assert "Finished, 3 of 3" in sumcurve("runs").out and len(values(sumcurve, "mine:commas")) == 3
    assert sumcurve("remove", 1, "--metric", "j", "--yes").code == 0
    assert sumcurve("resume", 1, "--fail-on-error").code == 0


@pytest.mark.parametrize(
    "command",
    [["score", 1, "--metric", "judge:model=absent"], ["extend", 1, "--system", "llm:model=absent"]],
)
def test_a_new_model_is_checked_before_the_run_is_changed(towns, sumcurve, endpoint, db, command):
    run_now()
    before = list(db.iterdump())
    result = sumcurve(*command)
    assert result.code == 1 and "'absent'" in result.err
    assert list(db.iterdump()) == before


def test_two_runs_at_once_pay_once_for_a_question(towns, endpoint):
    def slowly(prompt):
        time.sleep(0.3)
        return longest_line(prompt)

    def start(name):
        both.wait()
        return run_now(systems=[LLM], noises=["none"], name=name)[0]

    endpoint.answer, both = slowly, threading.Barrier(2)
    with ThreadPoolExecutor(2) as threads:
        assert [run.done for run in threads.map(start, "ab")] == [3, 3]
    assert len(endpoint.requests) == 3
    assert not list(Home.current().jobs.glob("question-*"))


def test_another_server_with_the_same_model_is_asked(towns, sumcurve, endpoint, monkeypatch):
    run_now(systems=[LLM], noises=["none"])
    with StandIn() as second:
        second.answer = lambda prompt: "Gulls were seen."
        monkeypatch.setenv("OPENAI_BASE_URL", second.url)
        run_now(systems=[LLM], noises=["none"])
    assert {line["summary"] for line in summaries(sumcurve, 2)} == {"Gulls were seen."}


def test_running_again_says_what_has_changed_since(towns, sumcurve, endpoint, db, tmp_path):
    (prompt := tmp_path / "prompt.txt").write_text("Be brief: {documents}")
    run, _ = run_now(systems=[f"{LLM}:prompt={prompt}"], noises=["none"])
    assert changed_since(Home.current(), db, run) == []
    prompt.write_text("Be kind: {documents}")
    sumcurve("corpus", "delete", "towns", "--yes")
    sumcurve("corpus", "add", "towns", NEWS)
    assert changed_since(Home.current(), db, run) == [
        "The corpus towns has changed since run 1.",
        "The prompt file prompt.txt of m has changed since run 1.",
    ]


def test_the_cost_limit_holds_where_noise_makes_calls_dearer(towns, sumcurve, endpoint, db):
    system = f"{LLM}:price_in=1000:price_out=0:concurrency=8"
    grid = ["--system", system, "--noise", "oversample=10", "--seeds", 8]
    assert "--max-cost 3" in sumcurve("run", "towns", *grid, "--max-cost", 3).err
    dearest = max(len(prompt.split()) for prompt in endpoint.prompts) / 1000
    assert 3 - dearest < used_by(db, get_run(db, 1)).cost <= 3


def test_a_built_in_system_gives_the_same_beside_an_endpoint(towns, sumcurve, endpoint, home):
    grid = {"noises": ["off-topic=2", "ocr=0.1"], "seeds": 5}
    run_now(systems=[LLM, "lexrank"], **grid)
    beside = sumcurve("export", 1, "--format", "values").rows
    sumcurve("delete", 1, "--yes")
    assert run_now(systems=["lexrank"], **grid)[1] == 33
    assert all(row in beside for row in sumcurve("export", 2, "--format", "values").rows)


def test_a_judge_of_another_version_keeps_its_values_and_blocks_nothing(
    towns, sumcurve, endpoint, monkeypatch
):
    endpoint.answer = lambda prompt: '{"reason": "Fine.", "score": 4}'
    run_now(systems=["lead"], noises=["none"], metrics=[f"j=judge:model={MODEL}"])
    monkeypatch.setattr("sumcurve.metrics.judge.Judge.version", 99)
    result = sumcurve("extend", 1, "--system", "luhn")
    assert "Finished, 6 of 6" in result.err and "j has changed" in result.err
    assert [row["system"] for row in values(sumcurve, "j")] == ["lead"] * 3
