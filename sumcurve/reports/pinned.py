"""A note with its pinned view, drawn again from the view's parameters."""

from urllib.parse import urlencode

from store.connection import Database
from store.records import Note
from sumcurve.library import notes
from sumcurve.reports import markup
from sumcurve.reports.agreement import agreement_pin
from sumcurve.reports.charts.images import chart_image
from sumcurve.reports.comparison.compare_view import compare_pin
from sumcurve.reports.comparison.side_by_side_view import side_by_side_pin
from sumcurve.reports.diagnostics.page import diagnostics_pin
from sumcurve.reports.markup import Html, tag
from sumcurve.reports.overview import overview_pin
from sumcurve.reports.pin import Block, Drawer, Gone, Pin
from sumcurve.reports.topic.pinned import topic_pin
from summarizers.errors import InputError

DRAWERS: dict[str, Drawer] = {
    "overview": overview_pin,
    "compare": compare_pin,
    "agreement": agreement_pin,
    "side_by_side": side_by_side_pin,
    "topic": topic_pin,
    "diagnostics": diagnostics_pin,
}
"""By page. A page with a Pin button has a line here."""
_CHANGED = "The run has changed since this was pinned. The view is drawn from what it holds now."


def note_html(db: Database, note: Note) -> Html:
    address = f"/{note.page}?{urlencode(notes.link(note), doseq=True)}".replace("/overview?", "/?")
    return tag(
        "article",
        tag("h3", note.title),
        tag("p.sc-text", note.text),
        *_view(db, note),
        markup.caption(f"Pinned on {note.created[:10]}. In the dashboard: {address}"),
    )


def block_html(block: Block) -> Html:
    return block if isinstance(block, Html) else Html(chart_image(block, "svg").decode())


def _view(db: Database, note: Note) -> list[Html]:
    if not note.view or note.page not in DRAWERS:
        return []
    pin = Pin(db, notes.link(note))
    try:
        changed = [markup.notice(_CHANGED, "warning")] * notes.has_changed(note, pin.study.run)
        return [*changed, *map(block_html, DRAWERS[note.page](pin))]
    except Gone as what:
        return [markup.notice(f"{what} that this view showed was deleted.", "warning")]
    except InputError as error:
        return [markup.notice(f"This view cannot be drawn again. {error}", "warning")]
