"""Colours, labels and marks of the curves."""

import math
from html import unescape
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sumcurve.library.results.study import Study
from sumcurve.pages.blocks import Passage, Sentence, Table, plain, walk
from sumcurve.pages.charts.line_chart import spread
from sumcurve.pages.charts.palette import looks_of, side_looks
from summarizers.registry import SYSTEMS
from tests.page_content.reading import charts, drawn, spans, table, view, write_lines
from tests.support import run_now

PAGES = "#FFFFFF", "#171614"


def look(spec):
    return looks_of((spec,))[spec]


def rgb(colour):
    return bytes.fromhex(colour[1:])


def contrast(a, b):
    """As WCAG 2 defines it."""

    def luminance(colour):
        parts = [part / 255 for part in rgb(colour)]
        r, g, b = (p / 12.92 if p <= 0.04045 else ((p + 0.055) / 1.055) ** 2.4 for p in parts)
        return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05

    darker, lighter = sorted(map(luminance, (a, b)))
    return lighter / darker


def svg(chart):
    import vl_convert

    return unescape(vl_convert.vegalite_to_svg(dict(chart, width=600), allowed_base_urls=[]))


def test_every_colour_shows_on_the_light_page_and_on_the_dark_one():
    own = [f"own{letter}" for letter in "abcdefghijklmnopqrst"]
    sweeps = [f"{name}:n={n}" for name in (*SYSTEMS, *own) for n in range(5)]
    for specs in (SYSTEMS, own, sweeps):
        colours = {each.colour for each in looks_of(tuple(specs)).values()}
        assert min(contrast(colour, page) for colour in colours for page in PAGES) >= 3


def test_every_chosen_line_is_drawn_opaque(towns):
    systems = ["lead", "lexrank", "luhn", "kl", "mmr", "lsa"]
    run_now(systems=systems, denoise=True, metrics=["none"], topics=1)
    chosen = [*systems, *(f"{name}:denoise=true" for name in systems)]
    chart = charts(view("overview", lines=chosen))["oversample"]
    lines = [part for part in svg(chart).split("<path") if 'roledescription="line mark"' in part]
    assert len(lines) == sum('opacity="1"' in line for line in lines) == 12


def test_no_colour_repeats_but_the_grey_of_floor_and_ceiling():
    specs = (*SYSTEMS, "v1", "v2", "v3")
    assert len({each.colour for each in looks_of(specs).values()}) == len(specs) - 1
    assert len(set(map(look, SYSTEMS))) == len(SYSTEMS)


@given(st.lists(st.text("abcxyz12", min_size=1, max_size=4), min_size=2, max_size=9, unique=True))
def test_a_team_s_systems_never_share_a_colour(names):
    found = looks_of(tuple(names))
    assert len({each.colour for each in found.values()}) == len(names)
    assert found[names[0]] == look(names[0])


def test_a_team_s_system_gives_way_to_a_built_in_one_that_looks_alike():
    assert math.dist(*(rgb(look(spec).colour) for spec in ("new", "lexrank"))) < 60
    new, lexrank = looks_of(("new", "lexrank")).values()
    assert lexrank == look("lexrank") and math.dist(rgb(new.colour), rgb(lexrank.colour)) > 100
    assert look("v1").shape != look("v2").shape


@pytest.mark.parametrize("spec", ["kl", "v2", "mine:pick:depth=2"])
def test_a_twin_differs_from_its_system_in_its_stroke_alone(spec):
    looks = looks_of((spec, f"{spec}:dedupe=true", f"{spec}:denoise=true")).values()
    assert len({each[:2] for each in looks}) == 1 and len({each.stroke for each in looks}) == 3
    assert look("cpsum:background=news") == look("cpsum")


def test_a_system_has_one_colour_on_every_page(towns):
    run_now(systems=["mmr:relevance=0.1,0.9", "lead"])
    found = {}
    for shown in (view("overview"), view("diagnostics"), view("topic", topic="flood")):
        for block in walk(shown.blocks):
            text = block.rows if isinstance(block, Table) else getattr(block, "title", "")
            for span in spans(block.text if isinstance(block, Sentence | Passage) else text):
                if getattr(span, "tone", None) and span.colour:
                    found.setdefault(plain(span), set()).add(span.colour)
    for row in drawn(charts(view("overview"))["oversample"], "text"):
        found[row["label"]].add(row["colour"])
    assert [len(colours) for colours in found.values()] == [1, 1, 1]
    assert len(set.union(*found.values())) == 3


def test_one_system_from_two_runs_gets_two_colours(towns, db):
    first, second = (Study.load(db, run_now(noises=["none"])[0]) for _ in range(2))
    new, rival, old = side_looks([(second, "lead"), (second, "lexrank"), (first, "lead")])
    assert (new, rival) == (look("lead"), look("lexrank"))
    assert old.colour not in (new.colour, rival.colour) and old.shape != new.shape


def test_a_zero_is_drawn_and_a_failure_is_marked(sumcurve, plugin, tmp_path):
    texts = {"some": "a c e", "zero": "x y z", "fails": "boom"}
    topics = [
        {"id": n, "documents": [[text]], "references": ["a b c d e f g h i j"]}
        for n, text in texts.items()
    ]
    sumcurve("corpus", "add", "three", write_lines(tmp_path / "c.jsonl", topics))
    plugin("def pick(documents, budget):\n    return [0] if documents != [['boom']] else 1 / 0")
    run_now("three", ["mine:pick"], ["none"])
    cell = table(view("overview", field="recall"), "ROUGE-1 recall")["mine:pick"]["Original"]
    assert (plain(cell), plain(cell.note)) == (".150", "2 of 3")
    picture = svg(charts(view("overview", field="recall"))["none"])
    assert "mine:pick, Original: .150" in picture and "1 failed" in picture


@given(st.lists(st.floats(0, 1), min_size=1, max_size=20))
def test_line_labels_keep_their_order_and_never_collide(ends):
    heights = spread(sorted(ends), 0.05, 0, 1)
    assert all(upper - lower > 0.0499 for lower, upper in pairwise(heights))
    assert min(heights) >= -1e-9 and max(heights) <= 1 + 1e-9


def test_labels_with_room_stay_at_their_lines():
    assert spread([0.1, 0.5, 0.5, 0.9], 0.1, 0, 1) == pytest.approx([0.1, 0.45, 0.55, 0.9])
