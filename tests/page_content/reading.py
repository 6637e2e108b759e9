"""A page's blocks, read as a user would read them."""

import json

from sumcurve.home import Home
from sumcurve.library.library import Library
from sumcurve.pages.blocks import Cell, Chart, Sentence, Span, Table, as_cell, plain, walk
from sumcurve.pages.query import Link
from sumcurve.pages.registry import view_of
from sumcurve.render.text import as_text, flat_header
from tests.support import TOWNS


def opened(link):
    home = Home.current()
    with home.open() as db:
        return view_of(Library(home, db), link)


def view(page, /, **parameters):
    return opened(Link.to(page, **parameters))


def said(shown):
    return as_text(shown.blocks)


def blocks(shown, kind):
    return [block for block in walk(shown.blocks) if isinstance(block, kind)]


def sentences(shown):
    return [plain(block.text) for block in blocks(shown, Sentence)]


def charts(shown):
    return {chart.name: chart.spec for chart in blocks(shown, Chart)}


def table(shown, title):
    """Its cells, by the first column's text and then by column. `title` may be a column's."""
    found = next(
        each
        for each in blocks(shown, Table)
        if each.title.startswith(title) or title in flat_header(each)
    )
    titles = flat_header(found)
    return {plain(r[0]): dict(zip(titles, map(as_cell, r), strict=True)) for r in found.rows}


def texts(rows):
    return {name: {title: plain(c) for title, c in row.items()} for name, row in rows.items()}


def spans(text):
    if isinstance(text, Span | Cell):
        return [text, *spans(text.text)]
    return [] if isinstance(text, str) else [span for part in text for span in spans(part)]


def toned(text, tone):
    return [plain(span) for span in spans(text) if getattr(span, "tone", None) == tone]


def link_in(text):
    return next(span.link for span in spans(text) if span.link)


def drawn(chart, kind):
    """The rows of a chart's marks of this kind."""
    layers = (layer for layer in chart["layer"] if layer["mark"]["type"] == kind)
    return [row for layer in layers for row in layer["data"]["values"]]


def write_lines(path, rows):
    path.write_text("\n".join(map(json.dumps, rows)))
    return path


def town_rows():
    return [json.loads(line) for line in TOWNS.read_text(encoding="utf-8").splitlines()]


def many_towns(copies):
    """The three towns several times over. Each copy's first sentence has its number."""
    rows = []
    for number in range(copies):
        for row in town_rows():
            row["documents"][0][0] = f"In {1900 + number} {row['documents'][0][0]}"
            rows.append(row | {"id": f"{row['id']}{number}"})
    return rows
