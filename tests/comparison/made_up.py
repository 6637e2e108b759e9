"""Small corpora and imported systems, of a size and a quality that a test chooses."""

import json
import random

from sumcurve.home import Home
from sumcurve.library.library import Library
from sumcurve.library.results.study import Study
from sumcurve.library.runs import get_run
from sumcurve.pages import registry
from sumcurve.pages.blocks import Chart, Sentence, Table, plain, walk
from sumcurve.pages.query import Link
from sumcurve.render.text import as_text, flat_header

_WORDS = [a + b + c for a in ("ba", "ke", "mi", "to", "ru") for b in "dlnpv" for c in "aeiou"]


def topic(number, sentences=8, **fields):
    """Its reference is its first two sentences, less a few words."""
    chance = random.Random(number)
    text = [" ".join(chance.sample(_WORDS, 8)).capitalize() + "." for _ in range(sentences)]
    reference = [word for word in " ".join(text[:2]).split() if chance.random() < 0.8]
    other = chance.sample(" ".join(text[2:]).split(), 4)
    row = {"id": f"t{number}", "text": " ".join(text), "reference": " ".join(reference + other)}
    return row | fields


def write_lines(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


def add_corpus(sumcurve, folder, name, rows):
    added = sumcurve("corpus", "add", name, write_lines(folder / "c.jsonl", rows), "--words", 16)
    assert added.code == 0, added.err


def import_copy(sumcurve, folder, run, system, name, change=lambda row: row):
    """Imports a system's summaries under another name. `change` may return None to drop one."""
    lines = sumcurve("export", run, "--format", "summaries").out.splitlines()
    rows = [change(r) for r in map(json.loads, lines) if r["system"] == system]
    columns = "noise", "level", "seed", "topic", "summary"
    copies = [{"system": name} | {key: row[key] for key in columns} for row in rows if row]
    path = write_lines(folder / "s.jsonl", copies)
    imported = sumcurve("import", run, path)
    assert imported.code == 0, imported.err


def shortened(row, words=8):
    return row | {"summary": " ".join(row["summary"].split()[:words])}


def study(db, run):
    return Study.load(db, get_run(db, run))


def view_of(page="compare", **parameters):
    """A page's view, without Streamlit. The parameters are those of its URL."""
    with (home := Home.current()).open() as db:
        return registry.view_of(Library(home, db), Link.to(page, **parameters))


def head_of(run, **parameters):
    """The Overview's sentences and tables, of which the scorecard's come first."""
    return blocks_of(view_of("overview", run=run, **parameters), Sentence | Table)


def blocks_of(view, kind):
    return [block for block in walk(view.blocks) if isinstance(block, kind)]


def table_of(view, name):
    """The table that has this name, or whose title begins so."""
    return next(t for t in blocks_of(view, Table) if t.name == name or t.title.startswith(name))


def texts(table):
    return [[plain(cell) for cell in row] for row in table.rows]


def scorecard_of(view):
    """Each side's cells, by the titles of their columns."""
    table = table_of(view, "scorecard")
    return {
        plain(row[0][0]): dict(zip(flat_header(table)[1:], row[1:], strict=True))
        for row in table.rows
    }


def said(view):
    return as_text(view.blocks)


def chart_rows(view, name):
    """The chart's points, each with its band."""
    (spec,) = (chart.spec for chart in blocks_of(view, Chart) if chart.name == name)
    rows = [row for layer in spec["layer"] for row in layer.get("data", {}).get("values", [])]
    bands = {(row.get("series"), row["x"]): row for row in rows if "low" in row and "x" in row}
    points = {row["tip"]: row for row in rows if "tip" in row}
    return [bands.get((row.get("series"), row.get("x")), {}) | row for row in points.values()]
