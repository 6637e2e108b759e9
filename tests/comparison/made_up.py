"""Small corpora and imported systems, of a size and a quality that a test chooses."""

import json
import random
import re
from html import unescape

from sumcurve.library.results.study import Study
from sumcurve.library.runs import get_run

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
    path = write_lines(folder / "s.jsonl", [row | {"system": name} for row in rows if row])
    imported = sumcurve("import", run, path)
    assert imported.code == 0, imported.err


def shortened(row, words=8):
    return row | {"summary": " ".join(row["summary"].split()[:words])}


def study(db, run):
    return Study.load(db, get_run(db, run))


def html_tables(html):
    def texts(pattern, within):
        return re.findall(f"(?s)<{pattern}[^>]*>(.*?)</{pattern}>", within)

    return [
        [[unescape(re.sub("<[^>]*>", "", cell)) for cell in texts("td", row)] for row in rows]
        for rows in (texts("tr", body) for body in texts("tbody", str(html)))
    ]


def page_tables(app):
    return html_tables("".join(element.proto.body for element in app.get("html")))


def chart_rows(spec):
    """The rows of all of a chart's layers that have a tooltip, each with its band."""
    tables = [layer.get("data", {}).get("values", []) for layer in spec["layer"]]
    tables += spec.get("datasets", {}).values()
    rows = {row["tip"]: row for table in tables for row in table if "tip" in row}
    bands = {
        (r.get("series"), r["x"]): r for table in tables for r in table if "low" in r and "x" in r
    }
    return [_with_its_run(bands.get((r.get("series"), r.get("x")), {}) | r) for r in rows.values()]


def _with_its_run(row):
    """A line over several runs is the series "RUN SYSTEM". A history has the runs along x."""
    run, _, system = row.get("series", "").partition(" ")
    if run.isdecimal():
        return row | {"run": int(run), "system": system}
    return row | ({"run": int(row["x"])} if row.get("x", "").isdecimal() else {})
