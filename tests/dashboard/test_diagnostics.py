"""Diagnostics against the exports, and pins against their pages."""

import json
import re
import shutil
from collections import Counter
from statistics import fmean

import pytest

from sumcurve.analysis.figures import part, signed
from sumcurve.dashboard import takeaways
from sumcurve.home import Home
from sumcurve.library import notes
from sumcurve.library.results.case import Case, Condition
from sumcurve.library.results.study import Study
from sumcurve.reports.diagnostics.page import Diagnostics
from sumcurve.reports.report import minutes
from tests.endpoint import MODEL, said
from tests.pages import checked, control_named, open_page, plain, text
from tests.support import ROOT, TOWNS, run_now


def table(app, heading):
    """By system's spec, and then by column."""
    html = next(each.proto.body for each in app.get("html") if f">{heading}" in each.proto.body)
    header, *rows = re.findall("<tr>(.*?)</tr>", html)
    titles = list(map(plain, re.findall("<th>(.*?)</th>", header)))
    cells = (map(plain, re.findall("<td>(.*?)</td>", row)) for row in rows)
    specs = (re.search('title="(.*?)"', row)[1] for row in rows)
    return {s: dict(zip(titles, row, strict=True)) for s, row in zip(specs, cells, strict=True)}


def test_copies_are_blamed_only_for_what_they_cost(towns, sumcurve):
    systems = ["lead", "lead:dedupe=true", "cpsum", "random"]
    run_now(systems=systems, noises=["oversample=1,9", "speech=1"], sentences=4)
    rows = map(json.loads, sumcurve("export", 1, "--format", "summaries").out.splitlines())
    lines = {(r["system"], r["noise"], r["level"], r["topic"]): r["summary"] for r in rows}
    app = open_page("diagnostics", noise="oversample")
    causes, flags = table(app, "How the summaries"), table(app, "Lengths, time")
    for system in systems:
        shares, repeats = [], []
        for (*place, topic), summary in lines.items():
            if place == [system, "oversample", 9]:
                noisy = Counter(summary.split("\n"))
                lacking = noisy - Counter(lines[system, "none", 0, topic].split("\n"))
                shares.append(len(" ".join(lacking.elements()).split()) / len(summary.split()))
                repeats.append(max(noisy.values()) > 1)
        assert causes[system]["Changed"] == part(fmean(shares))
        assert flags[system]["Repeats"] == part(fmean(repeats))
    assert causes["cpsum"]["Changed"] == "0%"
    deduped = causes["lead:dedupe=true"]
    assert deduped["Shuffled to the front"] == deduped["Changed"] != "0%"
    under_speech = table(open_page("diagnostics", noise="speech"), "Lengths, time")
    assert {row["Repeats"] for row in under_speech.values()} == {"0%"}

    scores = [
        r for r in sumcurve("export", 1).rows if (r["system"], r["metric"]) == ("lead", "ROUGE-1")
    ]
    clean, shuffled, noisy = (
        fmean(float(r["recall"]) for r in scores if (r["noise"], r["level"]) == level)
        for level in [("none", "0"), ("oversample", "1"), ("oversample", "9")]
    )
    split = table(app, "The shuffle, or")["lead"]
    assert split["9×shuffle"] == signed(shuffled - clean)
    assert split["9×added text"] == signed(noisy - shuffled)


def test_denoise_finds_every_exact_copy_and_has_nothing_to_find_on_the_original(towns):
    run_now(systems=["lead"], noises=["oversample=3"], denoise=True)
    (hits,) = table(open_page("diagnostics"), "What denoise dropped").values()
    assert (hits["Added by the noise"], hits["Recall"]) == ("20.0", "100%")
    (hits,) = table(open_page("diagnostics", level="none"), "What denoise dropped").values()
    assert (hits["Added by the noise"], hits["Recall"]) == ("0.0", "–")


def test_without_references_topics_have_titles_and_sort_by_a_lower_is_better_metric(
    sumcurve, plugin, tmp_path
):
    topics = [json.loads(line) for line in TOWNS.read_text().splitlines()]
    rows = [{"id": t["id"], "documents": t["documents"], "Title": f"On {t['id']}"} for t in topics]
    (tmp_path / "c.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert sumcurve("corpus", "add", "bare", tmp_path / "c.jsonl", "--no-references").code == 0
    plugin(
        "def write(documents, budget):\n"
        "    return 'It cost 4711 euros.' if 'flooded' in str(documents) else 'It was fine.'"
    )
    run_now("bare", ["mine:write"], metrics=["unsupported"])
    shown = text(open_page("topic", metric="unsupported", order="score"))
    assert re.findall(r"On (\w+?)\1", shown)[0] == "flood" and "Lower is better" in shown
    app = open_page("topic", metric="unsupported", topic="flood")
    assert re.search('sc-doubted"[^>]*>4711', "".join(e.proto.body for e in app.get("html")))
    assert "Reference" not in text(app) and "3 of 3" in text(open_page("diagnostics"))
    assert "<h2>Diagnostics</h2>" in sumcurve("export", 1, "--format", "html").out


def test_a_model_s_flags_tokens_and_share_seen_are_shown(db, endpoint):
    endpoint.answer = lambda prompt: said("It ranks answers. And", finish="length")
    run, _ = run_now("aclsum", [f"v2=llm:model={MODEL}:context=1000"], topics=1, metrics=["none"])
    study = Study.load(db, run)
    summary = Case(db, study, study.topics[0], Condition("oversample", 2, 0)).noisy("v2").summary
    row = table(open_page("diagnostics"), "Lengths, time")["v2"]
    assert 0 < summary.seen < 1
    assert (row["Input seen"], row["Tokens"]) == (part(summary.seen), f"{summary.tokens:,}")
    shown = text(open_page("topic", topic=study.topics[0]))
    assert "ended at the token limit" in shown and f"saw {row['Input seen']} of" in shown


def test_a_run_of_the_first_release_keeps_its_pin_and_can_gain_causes(home, sumcurve):
    shutil.copytree(ROOT / "tests" / "data" / "stores" / "schema-1" / "home", home)
    with Home(home).open() as db:
        (note,) = notes.list_notes(db)
        assert minutes(db).count("· Speech 1×</span>") == 3
    assert "in this link" not in text(open_page(note.page, **notes.link(note)))
    shown = text(open_page("diagnostics", run="1", noise="speech"))
    assert "sumcurve score 1" in shown and "A bad choice" in shown and "Changed" not in shown
    assert sumcurve("score", 1).code == 0
    causes = table(open_page("diagnostics", run="1", noise="oversample"), "How the summaries")
    assert causes["cpsum:background=news"]["Changed"] == "0%"


def test_a_loaded_run_is_not_told_to_score_itself(home, sumcurve, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "tests" / "data" / "stores" / "schema-1" / "home", home)
    assert sumcurve("export", 1, "-o", tmp_path / "old.sumcurve").code == 0
    monkeypatch.setenv("SUMCURVE_HOME", str(tmp_path / "elsewhere"))
    assert sumcurve("load", tmp_path / "old.sumcurve").code == 0
    shown = text(open_page("diagnostics", run="1", noise="speech"))
    assert "only where it was run" in shown and "sumcurve score" not in shown


def test_a_chart_of_shares_says_so_on_its_axis(towns, db):
    run, _ = run_now(systems=["lead"], noises=["off-topic=5"])
    charts = Diagnostics.of(db, Study.load(db, run)).charts("off-topic", ["lead"])
    named = [name for name, spec in charts.items() if "Share of the summary's" in json.dumps(spec)]
    assert named == ["changed"] and "words" in charts


@pytest.mark.parametrize(
    ("page", "link"),
    [
        ("topic", {"system": "lead", "order": "score", "measure": "f1"}),
        ("topic", {"system": "cpsum", "topic": "flood", "step": "2", "sentence": "1-clean-1"}),
        ("diagnostics", {"noise": "speech", "level": "speech=1", "metric": "ROUGE-2"}),
        ("diagnostics", {"noise": "oversample"}),
        ("topic", {"system": "lead", "where": "length=long"}),
        ("agreement", {"measure": "f1", "against": "ROUGE-2", "against_field": "precision"}),
    ],
)
def test_the_minutes_have_all_that_a_pinned_page_said(towns, db, monkeypatch, page, link):
    run_now(systems=["lead", "cpsum"], noises=["oversample=1,2", "speech=1,2"], denoise=True)
    pins = []
    monkeypatch.setattr(takeaways, "_pin", lambda *pinned: pins.append(pinned))
    app = open_page(page, **link)
    checked(control_named(app.button, "Pin").click().run())
    notes.pin(db, *pins[0], "Seen.")
    html = minutes(db)
    # The minutes fold the source, and have no pages to turn and no points to click.
    left_out = r"(?s)Source · .*?Reference|Page 1 of 1|A click on any point.*?\."
    said = re.sub(left_out, "\n", text(app)).split("\n")
    assert len(said) > 4 and [line for line in said if line not in plain(html)] == []
    assert html.count("<svg") == len(app.get("vega_lite_chart"))
