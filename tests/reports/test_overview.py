"""The Overview's charts, keys and warnings, as a pin draws them."""

import re

import pytest

from sumcurve.reports.charts.line_marks import STRONG
from sumcurve.reports.overview import overview_pin
from sumcurve.reports.palette import look
from sumcurve.reports.pin import Pin
from summarizers.registry import SYSTEMS
from tests.support import run_now


def drawn(db, **view):
    """The text, and the charts."""
    blocks = list(overview_pin(Pin(db, {"run": ["1"], **view})))
    charts = [block for block in blocks if isinstance(block, dict)]
    return " ".join(block.striptags() for block in blocks if block not in charts), charts


def values(chart, kind, field):
    layers = (layer for layer in chart["layer"] if layer["mark"]["type"] == kind)
    return {row[field] for layer in layers for row in layer["data"]["values"] if field in row}


def test_a_pin_keeps_its_lines_its_scale_and_its_noise(towns, db):
    run_now(systems=["optimal", "lead", "lexrank"], noises=["oversample=2", "shuffle=1"])
    text, (first, _) = drawn(db, noise=["shuffle"], lines=["lead"], retained=["True"])
    assert "Under shuffling at 100%" in text and "Optimal is an oracle: it sees the ref" in text
    assert "Retained is the score at 100% ÷ the original score." in text
    assert first["title"] == "Shuffling" and first["encoding"]["y"]["axis"]["format"] == ".0%"
    assert values(first, "rule", "series") == {"lead"} < values(first, "line", "series")
    _, (alone, _) = drawn(db, lines=["lead"], alone=["True"])
    assert values(alone, "line", "series") == {"lead"}


def test_the_verdicts_winner_is_drawn_strongly_under_each_noise(towns, db):
    systems = ["random", "lead", "lexrank", "luhn", "kl", "mmr", "lsa", "sumbasic", "centroid"]
    run_now(systems=systems, noises=["oversample=5", "off-topic=5", "shuffle=1"])
    for noise in ("oversample", "off-topic", "shuffle"):
        text, (chart, *_) = drawn(db, noise=[noise])
        winner = re.search(r"Under [^,]+, (\S+)", text)[1]
        strong = {
            row["label"]
            for layer in chart["layer"]
            for row in layer["data"]["values"]
            if "label" in row and row["weight"] >= STRONG
        }
        assert winner in strong and len(strong) < len(systems)


def test_panels_of_sweeps_share_an_axis_and_no_title(towns, db):
    run_now(systems=["mmr:relevance=0.1,0.9", "kl:smoothing=0.1,1"])
    _, charts = drawn(db, sweep=["oversample=2"])
    assert len({chart["title"] for chart in charts}) == len(charts) == 5
    assert charts[1]["encoding"]["y"] == charts[2]["encoding"]["y"]


def test_a_level_at_which_every_summary_failed_is_marked(towns, db, plugin):
    plugin(
        "def pick(documents, budget):\n"
        "    return [0] if all(len(set(d)) == len(d) for d in documents) else 1 / 0"
    )
    run_now(systems=["mine:pick", "lead"], noises=["oversample=10"])
    text, (chart,) = drawn(db)
    assert "✕ mine:pick failed" in values(chart, "text", "note")
    assert "3 of 12 summaries failed" in text and "mine:pick has too few topics" in text


def test_written_summaries_that_fall_short_get_the_warning(towns, db, plugin):
    plugin("def write(documents, budget):\n    return 'It rained. Then it stopped.'")
    run_now(systems=["mine:write", "lead"])
    assert "Lead has 30 words where mine:write has 5. Recall favours" in drawn(db)[0]
    assert "lengths differ" not in drawn(db, measure=["f1"])[0]


def test_no_colour_repeats_but_the_grey_of_floor_and_ceiling():
    specs = [*SYSTEMS, "v1", "v2", "v3"]
    assert len({look(spec).colour for spec in specs}) == len(specs) - 1


@pytest.mark.parametrize("spec", ["kl", "v2", "mine:pick:depth=2"])
def test_a_twin_differs_from_its_system_in_its_stroke_alone(spec):
    looks = [look(spec + twin) for twin in ("", ":dedupe=true", ":denoise=true")]
    assert len({each[:2] for each in looks}) == 1 and len({each.stroke for each in looks}) == 3
