import csv
import io
import json
import subprocess
from html import unescape
from html.parser import HTMLParser
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from store.notes import add_note
from sumcurve.analysis.curves import curve_points
from sumcurve.analysis.table import results_table
from sumcurve.engine.status import find_run
from sumcurve.home import Home
from sumcurve.library.results.study import Study
from sumcurve.reports.charts.curve_charts import curve_charts, note_failures
from sumcurve.reports.charts.images import chart_image
from sumcurve.reports.charts.line_chart import spread
from sumcurve.reports.palette import look, run_looks
from sumcurve.reports.tables import table_csv, table_html
from summarizers.registry import SYSTEMS
from tests.support import MARKUP, ODD_NAME, run_now

FORMULAS = ["=1+1", "+A1", "-2", "@SUM(A1)"]


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attributes)

    def handle_data(self, data):
        self.text += data


@pytest.fixture
def awkward(sumcurve, tmp_path):
    """Run 1, in which every name and text is one that some format would like to interpret."""
    topics = [
        {"id": n, "documents": [[MARKUP, "Rain fell."]], "references": [MARKUP]} for n in FORMULAS
    ]
    (tmp_path / "c.jsonl").write_text("\n".join(map(json.dumps, topics)))
    sumcurve("corpus", "add", MARKUP, tmp_path / "c.jsonl")
    run, _ = run_now(MARKUP, name=f"{MARKUP}</title><script>")
    names = [ODD_NAME, MARKUP, '[first] \\ ^~#{}|"avô"', "*star", *FORMULAS]
    lines = [{"system": name, "topic": "-2", "summary": MARKUP} for name in names]
    (tmp_path / "s.jsonl").write_text("\n".join(map(json.dumps, lines)))
    assert sumcurve("import", 1, tmp_path / "s.jsonl").code == 0
    return run


def test_the_report_is_self_contained_and_keeps_text_literal(awkward, sumcurve, db):
    view = {"run": ["1"], "topic": ["-2"], "at": ["oversample=2"], "system": ["lead", ODD_NAME]}
    add_note(db, 1, "topic", view, MARKUP, "<img src=x> & **bold**")
    html = sumcurve("export", 1, "--format", "html").out
    page = Page(html)
    assert {"svg", "table", "article"} <= page.tags
    assert not page.tags & {"script", "img", "link", "iframe"}
    assert not page.attributes & {"src", "href"}
    assert "<b>A_B" not in html and "<img src=x> & **bold**" in page.text
    assert "On the original" in page.text
    assert Page(html[html.index("<article") :]).text.count(MARKUP) >= 4


def test_latex_compiles_and_shows_the_names(awkward, sumcurve, program, tmp_path):
    tables = sumcurve("export", 1, "--format", "latex").out
    preamble = r"\documentclass{article}\usepackage{booktabs}\begin{document}"
    source = preamble + tables + r"\end{document}"
    (tmp_path / "paper.tex").write_text(source, encoding="utf-8")
    command = [program("pdflatex"), "-halt-on-error", "-interaction=nonstopmode", "paper.tex"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, errors="replace")
    assert result.returncode == 0, result.stdout[-1500:]
    assert r"kp\_centrality \& 10\% {[}v2{]}" in tables and r"\toprule" in tables


def test_no_cell_of_a_spreadsheet_is_a_formula(awkward, sumcurve, db, tmp_path):
    run_now(MARKUP)
    (tmp_path / "r.jsonl").write_text('{"id": "=1+1", "candidate": "a", "references": ["a"]}')
    sumcurve("import", 2, tmp_path / "s.jsonl")
    study = Study.load(db, find_run(Home.current(), db, "2"))
    table = results_table(
        study, study.scores(db, "ROUGE-1", "recall"), "oversample", study.plan.metrics["ROUGE-1"]
    )
    for text in (
        sumcurve("export", 2).out,
        table_csv(study, table),
        sumcurve("rouge", tmp_path / "r.jsonl").out,
    ):
        cells = [cell for row in csv.reader(io.StringIO(text)) for cell in row]
        assert "'=1+1" in cells and not any(cell.startswith(tuple("=+-@")) for cell in cells)


def test_json_lines_keep_text_as_it_is(awkward, sumcurve):
    first = json.loads(sumcurve("export", 1, "--format", "inputs").out.splitlines()[0])
    assert (first["topic"], first["documents"][0][0]) == ("=1+1", MARKUP)


def test_a_zero_is_drawn_and_a_failure_is_marked(sumcurve, db, plugin, tmp_path):
    reference = "a b c d e f g h i j"
    texts = {"some": "a b c", "zero": "x y z", "fails": "boom"}
    topics = [
        {"id": n, "documents": [[text]], "references": [reference]} for n, text in texts.items()
    ]
    (tmp_path / "c.jsonl").write_text("\n".join(map(json.dumps, topics)))
    sumcurve("corpus", "add", "three", tmp_path / "c.jsonl")
    plugin("def pick(documents, budget):\n    return [0] if documents != [['boom']] else 1 / 0")
    study = Study.load(db, run_now("three", ["mine:pick"], ["none"])[0])

    scores = study.scores(db, "ROUGE-1", "recall")
    cell = Page(
        table_html(study, results_table(study, scores, "none", study.plan.metrics["ROUGE-1"]))
    ).text
    assert ".150" in cell and "2 of 3" in cell
    points = note_failures(
        curve_points(study.scores(db, "ROUGE-2", "recall")[["zero"]]),
        study.cell_figures(db, "failed")["failed"],
    )
    drawn = unescape(chart_image(curve_charts(study, points, "y")["none"], "svg").decode())
    assert "mine:pick, Original: .000" in drawn and "1 failed" in drawn


@pytest.mark.parametrize(
    ("kind", "start"), [("svg", b"<svg"), ("png", b"\x89PNG"), ("pdf", b"%PDF")]
)
def test_a_chart_saves_in_each_format(towns, db, kind, start):
    study = Study.load(db, run_now()[0])
    charts = curve_charts(study, curve_points(study.scores(db, "ROUGE-1", "f1")), "F1")
    assert chart_image(charts["oversample"], kind).startswith(start)


@given(st.lists(st.floats(0, 1), min_size=1, max_size=20))
def test_line_labels_keep_their_order_and_never_collide(ends):
    places = spread(sorted(ends), 0.05, 0, 1)
    assert all(upper - lower > 0.0499 for lower, upper in pairwise(places))
    assert min(places) >= -1e-9 and max(places) <= 1 + 1e-9


def test_labels_with_room_stay_at_their_lines():
    assert spread([0.1, 0.5, 0.5, 0.9], 0.1, 0, 1) == pytest.approx([0.1, 0.45, 0.55, 0.9])


def test_a_system_keeps_its_colour_and_no_two_look_alike():
    assert look("cpsum:background=news") == look("cpsum")
    assert look("lead:dedupe=true").colour == look("lead").colour
    assert len(set(map(look, SYSTEMS))) == len(SYSTEMS)


def test_members_of_a_sweep_differ_in_shade_and_shape():
    first, second = run_looks(["mmr:relevance=0.1", "mmr:relevance=0.9"]).values()
    assert first.colour != second.colour and first.shape != second.shape


def test_a_pinned_comparison_is_drawn_again_until_a_run_is_deleted(towns, db, sumcurve, tmp_path):
    run_now(), run_now(seeds=2)
    view = {"run": 1, "other": 2, "a": "lead", "b": "lead", "level": "oversample=2"}
    add_note(db, 1, "compare", {name: [str(value)] for name, value in view.items()}, "Title", "")
    sumcurve("export", 1, "-o", tmp_path / "r.html")
    shown = Page((tmp_path / "r.html").read_text(encoding="utf-8")).text
    assert "Does Lead (run 1) lose more than Lead (run 2) there?" in shown
    sumcurve("delete", 2, "--yes")
    assert (
        "A run that this view showed was deleted" in sumcurve("export", 1, "--format", "html").out
    )
