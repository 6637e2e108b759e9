"""Diagnostics against the exports, and against the Overview."""

import json
import shutil
from collections import Counter
from statistics import fmean

from sumcurve.analysis.figures import part, percent, score, signed
from sumcurve.pages.blocks import Details, plain
from tests.endpoint import MODEL
from tests.endpoint import said as answer
from tests.page_content.reading import (
    blocks,
    charts,
    link_in,
    opened,
    said,
    sentences,
    table,
    texts,
    view,
)  # fmt: skip
from tests.support import ROOT, cell, run_now

FIRST_RELEASE = ROOT / "tests" / "data" / "stores" / "schema-1" / "home"


def mean_f1(rows, system, noise, level):
    wanted = "ROUGE-1", system, noise, level
    own = (r for r in rows if (r["metric"], r["system"], r["noise"], r["level"]) == wanted)
    return fmean(float(row["f1"]) for row in own)


def test_copies_are_blamed_only_for_what_they_cost(towns, sumcurve):
    systems = {"lead": "Lead", "lead:dedupe=true": "Lead + dedupe", "cpsum": "CPSum"}
    run_now(systems=list(systems), noises=["oversample=1,9", "speech=1"], sentences=4)
    rows = map(json.loads, sumcurve("export", 1, "--format", "summaries").out.splitlines())
    lines = {(r["system"], r["noise"], r["level"], r["topic"]): r["summary"] for r in rows}
    shown = view("diagnostics", noise="oversample")
    causes, flags = texts(table(shown, "How the summaries")), texts(table(shown, "Length and time"))
    for system, label in systems.items():
        shares, repeats = [], []
        for (*condition, topic), summary in lines.items():
            if condition == [system, "oversample", 9]:
                noisy = Counter(summary.split("\n"))
                lacking = noisy - Counter(lines[system, "none", 0, topic].split("\n"))
                shares.append(len(" ".join(lacking.elements()).split()) / len(summary.split()))
                repeats.append(max(noisy.values()) > 1)
        assert causes[label]["Changed"] == part(fmean(shares))
        assert flags[label]["Repeats"] == part(fmean(repeats))
    assert causes["CPSum"]["Changed"] == "0%"
    deduped = causes["Lead + dedupe"]
    assert deduped["Shuffled to the front"] == deduped["Changed"] != "0%"
    assert "Repeats" not in table(view("diagnostics", noise="speech"), "Length and time")["Lead"]

    scores = sumcurve("export", 1).rows
    levels = ("none", "0"), ("oversample", "1"), ("oversample", "9")
    clean, shuffled, noisy = (mean_f1(scores, "lead", *level) for level in levels)
    split = texts(table(shown, "The shuffle, or"))["Lead"]
    assert split["9×: shuffle"] == signed(shuffled - clean)
    assert split["9×: added text"] == signed(noisy - shuffled)
    assert split["9×: both"] == signed(noisy - clean)


def test_each_system_has_its_loss_its_cause_and_the_overview_s_share_won_back(sumcurve, plugin):
    plugin(
        "def shy(documents, budget):\n"
        "    return '' if 'cookie' in str(documents).lower() else documents[0][0]\n"
        "def deaf(documents, budget):\n    return 'The town was new.'"
    )
    systems = ["lead", "lead:denoise=true", "shy=mine:shy", "deaf=mine:deaf"]
    run_now("aclsum", systems, ["boilerplate=5", "word-errors=0.6"], metrics=["none"], topics=12)
    scores, shown = sumcurve("export", 1).rows, view("diagnostics", noise="boilerplate")
    clean = mean_f1(scores, "lead", "none", "0")
    noisy, mended = (mean_f1(scores, system, "boilerplate", "5") for system in systems[:2])
    rows, share = texts(table(shown, "Main cause")), percent((mended - noisy) / (clean - noisy))
    assert list(rows["Lead"].values())[1:] == [
        f"{score(clean)} → {score(noisy)}",
        signed(noisy - clean),
        "it takes in injected text",
        share,
    ]
    assert rows["shy"]["Main cause"] == "more of its answers are empty"
    assert rows["deaf"]["Main cause"] == "no sure loss"
    won_back = f"Under boilerplate at 5×, denoise wins back {share} of what Lead loses."
    assert won_back in sentences(shown)
    assert won_back in sentences(view("overview", noise="boilerplate"))
    answers = table(shown, "Answers and")
    assert (plain(answers["shy"]["Answered"]), plain(answers["shy"]["Empty"])) == ("0 of 12", "12")

    garbled = view("diagnostics", noise="word-errors")
    assert texts(table(garbled, "Main cause"))["Lead"]["Main cause"].endswith("chose are garbled")
    (sentence,) = (text for text in sentences(garbled) if "denoise" in text)
    assert sentence in sentences(view("overview", noise="word-errors"))


def test_denoise_finds_every_exact_copy_and_has_nothing_to_find_on_the_original(towns):
    run_now(systems=["lead"], noises=["oversample=3"], denoise=True)
    (hits,) = texts(table(view("diagnostics"), "What denoise dropped")).values()
    assert (hits["Added by the noise"], hits["Recall"]) == ("20.0", "100%")
    (hits,) = texts(table(view("diagnostics", level="none"), "What denoise dropped")).values()
    assert (hits["Added by the noise"], hits["Recall"]) == ("0.0", "–")
    did = texts(table(view("diagnostics"), "What the noise did"))
    assert did["Sentences for every 100 of the original"]["3×"] == "300"
    assert "Mean similarity" in did


def test_with_many_systems_only_the_losses_stay_unfolded(towns):
    systems = ["lead", "lexrank", "luhn", "kl", "mmr", "lsa", "sumbasic"]
    run_now(systems=systems, denoise=True, metrics=["none"], topics=1)
    shown = view("diagnostics")
    folded = {plain(block.summary).partition(":")[0] for block in blocks(shown, Details)}
    assert len(table(shown, "Main cause")) == 14 and "Length and time" in folded
    assert list(table(shown, "What denoise dropped")) == ["Each system with denoise"]


def test_a_model_s_outcomes_tokens_and_share_seen_are_shown(db, endpoint):
    endpoint.answer = lambda prompt: answer("It ranks answers. And", finish="length")
    run, _ = run_now("aclsum", [f"v2=llm:model={MODEL}:context=1000"], topics=1)
    summary, shown = cell(db, run, 0, "v2", "oversample", 2).summary, view("diagnostics")
    row = texts(table(shown, "Length and time"))["v2"]
    assert 0 < summary.seen < 1
    assert (row["Input seen"], row["Tokens"]) == (part(summary.seen), f"{summary.tokens:,}")
    answers = table(shown, "Answers and")["v2"]
    assert (plain(answers["Answered"]), plain(answers["Cut off"])) == ("0 of 1", "1")
    (listed,) = table(opened(link_in(answers["Answered"].text)), "Topic").values()
    text = said(opened(listed["Topic"].link))
    assert "ended at the token limit" in text and f"saw {row['Input seen']} of" in text


def test_a_run_of_the_first_release_can_gain_causes(home, sumcurve):
    shutil.copytree(FIRST_RELEASE, home)
    text = said(view("diagnostics", run=1, noise="speech"))
    assert "sumcurve score 1" in text and "A bad choice" in text and "Changed" not in text
    assert sumcurve("score", 1).code == 0
    causes = texts(table(view("diagnostics", run=1, noise="oversample"), "How the summaries"))
    assert causes["CPSum"]["Changed"] == "0%"


def test_a_loaded_run_is_not_told_to_score_itself(home, sumcurve, tmp_path, monkeypatch):
    shutil.copytree(FIRST_RELEASE, home)
    assert sumcurve("export", 1, "-o", tmp_path / "old.sumcurve").code == 0
    monkeypatch.setenv("SUMCURVE_HOME", str(tmp_path / "elsewhere"))
    assert sumcurve("load", tmp_path / "old.sumcurve").code == 0
    text = said(view("diagnostics", run=1, noise="speech"))
    assert "only where it was run" in text and "sumcurve score" not in text


def test_only_what_moves_over_several_levels_gets_a_chart(towns):
    run_now(systems=["lead"], noises=["off-topic=2,5", "shuffle=1"])
    found = charts(view("diagnostics", noise="off-topic"))
    assert "Share of the summary's" in json.dumps(found["changed"]) and "seen" not in found
    shown = view("diagnostics", noise="off-topic", level="shuffle=1")
    assert shown.query.noise == "shuffle" and not charts(shown)


def test_noise_is_not_blamed_for_all_that_a_sampling_model_rewrites(towns, endpoint):
    endpoint.answer = lambda prompt: " ".join(prompt.split()[-40:])
    systems = [f"cold=llm:model={MODEL}", f"hot=llm:model={MODEL}:temperature=1"]
    run_now("aclsum", systems, ["word-errors=0.6"], topics=8)
    lines = said(view("diagnostics", metric="stability")).splitlines()
    cold, hot = (next(line for line in lines if line.startswith(name)) for name in ("cold", "hot"))
    assert "errors in the input change" in cold and "partly by chance" in hot


def test_a_stopped_run_counts_only_what_was_asked_and_calls_a_model_by_its_name(
    towns, endpoint, sumcurve
):
    spec = f"llm:model={MODEL}:concurrency=1:price_in=1000000:price_out=0.001"
    endpoint.answer = lambda _: answer("A flood came.", prompt_tokens=500)
    stopped = sumcurve("run", "towns", "--system", spec, "--system", "lead", "--max-cost", 600)
    assert "Stopped, 4 of 6" in stopped.err
    page = said(view("diagnostics"))
    assert "1 of 3" not in page.partition("Length and time")[0] and "model=" not in page
    compared = sumcurve("compare", 1, "--system", spec, "--against", "lead").out
    assert compared.startswith(f"{MODEL} against Lead")
    assert "On 3 topics. Both have results for 1 of them." in compared
