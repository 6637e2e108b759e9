"""The Overview's charts, keys, counts and warnings."""

from collections import Counter
from statistics import fmean

import pytest
from rapidfuzz.distance import Levenshtein

from sumcurve.analysis.published import _DUC_2004_TOPICS
from sumcurve.pages.blocks import Notice, Sentence, Table, plain
from sumcurve.pages.query import Link
from tests.endpoint import MODEL, Error
from tests.page_content.reading import (
    blocks,
    charts,
    drawn,
    link_in,
    many_towns,
    opened,
    said,
    sentences,
    table,
    town_rows,
    view,
    write_lines,
)  # fmt: skip
from tests.support import run_now


def series(chart, kind):
    return {row["series"] for row in drawn(chart, kind)}


def test_a_query_keeps_its_lines_its_scale_and_its_noise(towns):
    run_now(systems=["optimal", "lead", "lexrank"], noises=["oversample=2", "shuffle=1"])
    shown = view("overview", noise="shuffle", lines=["lead"], retained=True)
    text, (first, _) = said(shown), charts(shown).values()
    assert "Under shuffling at 100%" in text and "Optimal is an oracle: it sees the ref" in text
    assert "Retained is the score at 100% ÷ the original score." in text
    assert first["title"] == "Shuffling" and first["encoding"]["y"]["axis"]["format"] == ".0%"
    assert series(first, "rule") == series(first, "line") == {"lead"}
    assert "These are 1 of the run's 3 systems." in text
    assert "Choose the systems to draw." in said(view("overview", lines=[]))


def test_it_starts_with_one_sentence_and_the_scorecard_and_a_marker_opens_its_topics(towns):
    run_now()
    shown = view("overview", metric="ROUGE-2", field="recall")
    assert [type(block) for block in shown.blocks[:2]] == [Sentence, Table]
    marker = next(r for r in drawn(charts(shown)["oversample"], "point") if r["x"] == "2×")
    query = opened(Link.parse(marker["link"])).query
    assert (query.side, query.at) == ((f"1:{marker['series']}",), ("none", "oversample=2"))
    assert (query.metric, query.statistic) == ("ROUGE-2", "recall")


def test_the_best_system_is_drawn_under_each_noise(towns):
    systems = ["random", "lead", "lexrank", "luhn", "kl", "mmr", "lsa", "sumbasic", "centroid"]
    run_now(systems=systems, noises=["oversample=5", "off-topic=5"], metrics=["none"])
    for noise in ("oversample", "off-topic"):
        shown = view("overview", noise=noise)
        best = next(text for text in sentences(shown)[1:] if text.startswith("Under"))
        labels = {row["label"] for row in drawn(charts(shown)[noise], "text") if "label" in row}
        assert best.split(", ")[1].split()[0] in labels and len(labels) < len(systems)


def test_panels_of_sweeps_share_an_axis_and_no_title(towns):
    run_now(systems=["mmr:relevance=0.1,0.9", "kl:smoothing=0.1,1"], metrics=["none"])
    found = list(charts(view("overview")).values())
    assert len({chart["title"] for chart in found}) == len(found) == 5
    assert found[1]["encoding"]["y"] == found[2]["encoding"]["y"]


def test_a_level_at_which_every_summary_failed_is_marked(towns, plugin):
    plugin(
        "def pick(documents, budget):\n"
        "    return [0] if all(len(set(d)) == len(d) for d in documents) else 1 / 0"
    )
    run_now(systems=["mine:pick", "lead"], noises=["oversample=10"])
    shown = view("overview")
    notes = {row.get("note") for row in drawn(charts(shown)["oversample"], "text")}
    assert "✕ mine:pick failed" in notes and "ZeroDivisionError" in said(shown)
    assert "of 12 answers, 3 failed" in said(shown) and "mine:pick has too few topics" in said(
        shown
    )


def test_the_footer_counts_outcomes_as_the_export_does(towns, plugin, sumcurve):
    plugin(
        "def write(documents, budget):\n"
        "    if 'comet' in str(documents):\n        return ''\n"
        "    if 'flood' in str(documents):\n"
        "        return \"I'm sorry, but I can't help with that.\"\n"
        "    return 'Hi.'"
    )
    run_now(systems=["mine:write", "lead"])
    exported = sumcurve("export", 1, "--format", "summaries").out
    outcomes = Counter(
        line.split('"outcome": "')[1].split('"')[0] for line in exported.splitlines()
    )
    assert outcomes == {"answered": 8, "empty": 2, "refused": 2}
    for page in ("overview", "diagnostics"):
        assert "of 12 answers, 2 empty and 2 refused" in said(view(page))


def test_the_footer_names_only_the_seeds_and_samples_that_there_were(towns, endpoint):
    run_now(noises=["none"], seeds=3, samples=2)
    text = said(view("overview")).split("Signature")[0]
    assert "towns · 3 topics · 30 words · 6 answers, each with a summary" in text
    run_now(systems=[f"new=llm:model={MODEL}:temperature=0.7", "lead"], seeds=3, samples=2)
    assert "3 topics · 3 seeds · 2 samples of new · 30 words · 36 answers" in said(view("overview"))


def test_written_summaries_that_fall_short_get_the_warning(towns, plugin):
    plugin("def write(documents, budget):\n    return 'It rained. Then it stopped.'")
    run_now(systems=["mine:write", "lead"])
    notices = blocks(view("overview", field="recall"), Notice)
    (warning,) = (each for each in notices if "lengths differ" in plain(each.text))
    assert "Lead has 30 words on average, and mine:write has 5. Recall" in plain(warning.text)
    fairer = opened(link_in(warning.text))
    assert fairer.query.statistic == "f1" and "lengths differ" not in said(fairer)


def test_without_references_it_opens_on_coverage_and_a_count_opens_its_topics(
    sumcurve, plugin, tmp_path
):
    rows = [{"id": row["id"], "documents": row["documents"]} for row in many_towns(2)]
    sumcurve("corpus", "add", "bare", write_lines(tmp_path / "c.jsonl", rows), "--no-references")
    plugin(
        "def write(documents, budget):\n"
        "    return documents[0][0] + (' It cost 4711 euros.' if 'comet' in str(documents) else '')"
    )
    run_now("bare", ["new=mine:write", "lead"], ["shuffle=1"])
    assert view("overview").query.metric == "coverage"
    counts = {name: row["Invented"] for name, row in table(view("diagnostics"), "Answers").items()}
    assert {name: plain(cell) for name, cell in counts.items()} == {"new": "2 of 6", "Lead": "none"}
    assert sorted(table(opened(link_in(counts["new"].text)), "Topic")) == ["comet0", "comet1"]
    constant = view("overview", metric="answered")
    assert sentences(constant)[-1] == "answered is 1 throughout." and not charts(constant)
    assert sentences(view("overview", metric="unsupported", field="misheard"))[-1].endswith(
        "misheard is 0 throughout."
    )


def test_words_and_seconds_have_curves_like_any_metric(towns, sumcurve):
    run_now(metrics=["words", "seconds"], seeds=2)
    rows = sumcurve("export", 1, "--format", "values").rows
    for metric in ("words", "seconds"):
        chart = charts(view("overview", metric=metric))["oversample"]
        (point,) = (r for r in drawn(chart, "point") if (r["series"], r["x"]) == ("lead", "2×"))
        own = (r for r in rows if (r["system"], r["metric"], r["level"]) == ("lead", metric, "2"))
        assert point["value"] == pytest.approx(fmean(float(r["value"]) for r in own), abs=1e-4)


def test_cost_is_drawn_and_said_in_dollars(towns, endpoint, sumcurve):
    systems = [
        f"{name}=llm:model={MODEL}:price_in={price}:price_out={price}:temperature={price / 100}"
        for name, price in (("dear", 90), ("cheap", 10))
    ]
    run_now(systems=systems, noises=["off-topic=2"])
    rows = sumcurve("export", 1, "--format", "values").rows
    own = (r for r in rows if (r["system"], r["metric"], r["level"]) == ("cheap", "cost", "2"))
    dollars, shown = fmean(float(r["value"]) for r in own), view("overview", metric="cost")
    assert f"cheap is cheapest with ${1000 * dollars:.2f} for 1,000 summaries" in said(shown)
    chart = charts(shown)["off-topic"]
    clean, noisy = (r["value"] for r in drawn(chart, "point") if r["series"] == "cheap")
    assert clean < noisy == pytest.approx(dollars)
    assert chart["encoding"]["y"]["axis"]["title"] == "US dollars for a summary"


def test_duc_2004_has_the_first_paper_s_tables_beside_ours(sumcurve, tmp_path):
    """The corpus is known by its topics' ids, so the towns can stand in for its texts."""
    ids = [f"d{number}t" for number in _DUC_2004_TOPICS.split()]
    rows = [row | {"id": name} for name, row in zip(ids, many_towns(17), strict=False)]
    sumcurve("corpus", "add", "duc", write_lines(tmp_path / "c.jsonl", rows), "--words", 100)
    run_now("duc", ["lead"], ["oversample=10"], metrics=["none"])
    shown = view("overview", field="recall", published=True)
    ours = table(shown, "ROUGE-1 recall, Over")["Lead"]
    beside = table(shown, "Ours, and Zopf et al. 2016")["Lead"]
    assert [(plain(beside[n]), beside[n].note) for n in ("Original", "10×")] == [
        (plain(ours["Original"]), "published .342"),
        (plain(ours["10×"]), "published .255"),
    ]
    assert 0.2548 in {row["value"] for row in drawn(charts(shown)["oversample"], "point")}
    assert "published" not in view("overview", field="f1").options
    similarity = table(view("diagnostics"), "What the noise did")["Published by Zopf et al. 2016"]
    assert [plain(similarity[n]) for n in ("Original", "10×")] == [".088", ".061"]


@pytest.mark.parametrize("simulated", [[], ["oversample=2", "word-errors=0.1,0.5"]])
def test_all_variants_stand_on_one_chart_at_their_measured_rates(
    towns, sumcurve, tmp_path, simulated
):
    def words(row):
        return " ".join(text for document in row["documents"] for text in document).split()

    rates = {}
    for name, every in (("mild", 9), ("harsh", 3)):
        rows = town_rows()
        for row in rows:
            row["documents"] = [
                [
                    " ".join("zzz" if n % every == 1 else w for n, w in enumerate(s.split()))
                    for s in d
                ]
                for d in row["documents"]
            ]
        sumcurve("corpus", "add", name, write_lines(tmp_path / f"{name}.jsonl", rows))
        pairs = zip(map(words, town_rows()), map(words, rows), strict=True)
        rates[name] = fmean(Levenshtein.distance(a, b) / len(a) for a, b in pairs)
    run_now(systems=["lead"], noises=simulated or ["none"], variants=["mild=mild", "harsh=harsh"])
    shown = view("overview")
    chart, *others = charts(shown).values()
    real = [row["x"] for row in drawn(chart, "point") if row["is_real"]]
    assert sorted(real) == pytest.approx(list(rates.values()), abs=0.005)
    assert shown.query.noise == "mild" and len(others) == len(simulated[:1])
    on_the_line = {row["x"] for row in drawn(chart, "line")}
    assert len(on_the_line) == 3 and on_the_line.isdisjoint(real) == bool(simulated)


def test_an_unknown_price_is_neither_a_failure_nor_too_few_topics(towns, endpoint):
    endpoint.answer = lambda prompt: Error(400, "Filtered.") if "comet" in prompt else "It rained."
    run_now(systems=[f"a=llm:model={MODEL}:price_in=9:price_out=9", f"b=llm:model={MODEL}"])
    shown = view("overview", metric="cost")
    assert "a costs $" in said(shown) and "b has too few known prices" in said(shown)
    notes = {row.get("note") for row in drawn(charts(shown)["oversample"], "text")}
    assert "✕ 1 failed" in notes and "✕ b failed" not in notes
