"""The screen, the minutes, the report and the downloads never disagree."""

import json
import re
from html import unescape
from statistics import fmean

from sumcurve.dashboard import downloads
from sumcurve.pages.registry import PAGES
from tests.page_content.reading import many_towns, write_lines
from tests.pages import Parsed, checked, control_named, html, open_page
from tests.support import run_now

SALES = {"run": "1", "where": "team=sales"}
QUERIES = [
    ("overview", {"run": "1"}),
    ("overview", SALES | {"noise": "speech", "metric": "ROUGE-2", "field": "recall"}),
    ("compare", {"run": "2", "side": ["2:lead", "1:lexrank"]}),
    ("compare", SALES | {"metric": "stability", "side": ["1:lead", "1:lexrank", "1:random"]}),
    ("topic", SALES | {"side": "1:lead"}),
    ("topic", {"run": "1", "side": ["1:lead", "2:lead"], "topic": "flood1", "at": "none"}),
    ("diagnostics", {"run": "2"}),
    ("diagnostics", SALES | {"noise": "speech"}),
    ("votes", {"run": "2", "against": "ROUGE-2"}),
    ("votes", {"run": "1", "part": "agreement", "metric": "ROUGE-2", "against": "stability"}),
]


def figures(html):
    """Every finding, row of a table and summary, in order."""
    return Parsed(html).texts("sc-finding", "tr", "sc-card")


def points(app):
    """What each marker of each curve says, such as `Lead, Original: .395`."""
    specs = (json.loads(chart.proto.spec) for chart in app.get("vega_lite_chart"))
    texts = re.findall(r'"([^"]+, [^"]+: [−.\d]+)', json.dumps(list(specs), ensure_ascii=False))
    return set(texts)


def pin(app, note):
    checked(control_named(app.button, "Pin").click().run())
    control_named(app.text_area, "Note").input(note)
    # Without a browser, a dialog stays open only while the button that opened it is pressed.
    control_named(app.button, "Pin").click()
    checked(control_named(app.button, "Save the note").click().run())


def test_every_page_has_the_same_figures_in_all_its_forms(sumcurve, tmp_path, monkeypatch):
    rows = many_towns(4)
    rows = [row | {"team": "sales" if n < 7 else "care"} for n, row in enumerate(rows)]
    sumcurve("corpus", "add", "calls", write_lines(tmp_path / "c.jsonl", rows), "--words", 30)
    run_now("calls", ["lead", "lexrank", "random"], ["oversample=2", "speech=1,2"], name="First")
    run_now("calls", ["lead", "luhn"], ["speech=1"], name="Second")
    assert {page for page, _ in QUERIES} == set(PAGES) - {"notes"}

    files, screens = {}, []

    def offer(label, make, name, mime, **style):
        files[name] = make

    monkeypatch.setattr(downloads, "_button", offer)
    for number, (page, query) in enumerate(QUERIES):
        files.clear()
        app = open_page(page, **query)
        shown, drawn = figures(html(app)), points(app)
        assert any(re.search(r"\.\d\d", each) for each in shown), (page, query)
        assert "in this link" not in html(app)
        screens.append((shown, drawn, len(app.get("vega_lite_chart")), dict(files)))
        pin(app, f"Note {number}.")

    assert figures(html(open_page("notes"))) == screens[-1][0]
    parts = re.split(r"Note \d\.", files["minutes.html"]())[1:]
    for (shown, drawn, charts, _), part in zip(screens, parts, strict=True):
        assert figures(part) == shown and part.count("<figure><svg") == charts
        assert all(point in unescape(part) for point in drawn)

    # With a filter on, Export's files are of the filter's topics.
    for number in (1, 7):
        shown, drawn, _, files = screens[number]
        report, _, notes = files["run-1-report.html"]().partition("Decisions and notes")
        assert set(shown) <= set(figures(report)) and set(shown) <= set(figures(notes))
        assert drawn and all(point in unescape(report) for point in drawn)
    shown, _, _, files = screens[1]
    sales = {row["id"] for row in rows if row["team"] == "sales"}
    mean = fmean(
        float(row["recall"])
        for row in sumcurve("export", 1, "--format", "scores").rows
        if (row["system"], row["noise"], row["metric"]) == ("lead", "none", "ROUGE-2")
        if row["topic"] in sales
    )
    figure = f"{mean:.3f}".lstrip("0")
    assert any(each.startswith(f"Lead {figure}") for each in shown)
    assert re.search(rf"Lead & \S*{figure}", files["run-1-tables.tex"]())
    assert {line.split(",")[4] for line in files["run-1-values.csv"]().splitlines()[1:]} == sales

    # Each table and chart says what it is of.
    for number in (1, 3, 7):
        for name, make in screens[number][3].items():
            if name.endswith((".tex", ".csv", ".svg")) and not re.match(r"run-.*\.csv", name):
                made = str(make())
                assert "First" in made and "team is sales" in made and "lead" in made.lower(), name
