"""A pinned view, drawn again from its URL's parameters for the minutes."""

from urllib.parse import urlencode

from store.connection import Database
from store.records import Condition, Note
from sumcurve.analysis.comparison import Comparison, Side, changes
from sumcurve.analysis.table import results_table
from sumcurve.analysis.verdict import Mention, verdict
from sumcurve.library.case import Case
from sumcurve.library.runs import list_runs
from sumcurve.library.study import Study
from sumcurve.noise.registry import ORIGINAL
from sumcurve.reports import comparison_text as text
from sumcurve.reports import markup
from sumcurve.reports.markup import Html, tag
from sumcurve.reports.topic_cards import topic_cards


def note_html(db: Database, note: Note) -> Html:
    studies = {str(run.id): Study.load(db, run) for run in list_runs(db) if _names(note, run.id)}
    address = f"/{note.page}?{urlencode(note.view, doseq=True)}".replace("/overview?", "/?")
    return tag(
        "article",
        tag("h3", note.title),
        tag("p.sc-text", note.text),
        _view(db, note, studies),
        markup.caption(f"Pinned on {note.created[:10]}. In the dashboard: {address}"),
    )


def _names(note: Note, run_id: int) -> bool:
    return str(run_id) in [*note.view.get("run", []), *note.view.get("other", [])]


def _view(db: Database, note: Note, studies: dict[str, Study]) -> Html:
    view = {name: values[0] for name, values in note.view.items() if values}
    study, other = studies.get(view.get("run", "")), studies.get(view.get("other", ""))
    if study is None or ("other" in view and other is None):
        return markup.caption("A run that it showed was deleted.") if "run" in view else Html()
    metric, measure = (
        view.get("metric", next(iter(study.plan.metrics))),
        view.get("measure", "recall"),
    )
    if note.page == "topic" and "topic" in view:
        condition = Condition(*_level(view.get("at")), int(view.get("seed", 0)))
        systems = [system for system in note.view.get("system", []) if system in study.labels]
        return topic_cards(Case(db, study, view["topic"], condition), systems, metric, measure)
    if note.page == "overview":
        scores = study.scores(db, metric, measure)
        return markup.findings(
            verdict(study, results_table(study, scores, view.get("noise", ORIGINAL)))
        )
    if note.page == "compare" and other and "b" in view:
        if any(change.bars_tests for change in changes(study, other)):
            return text.changes_table(changes(study, other), (study.run.name, other.run.name))
        a = Side(study, study.scores(db, metric, measure), view["a"])
        b = Side(other, other.scores(db, metric, measure), view["b"])
        return _comparison(Comparison.of(a, b), _level(view.get("level")), *text.mentions(a, b))
    return Html()


def _comparison(comparison: Comparison, level: tuple[str, float], a: Mention, b: Mention) -> Html:
    gaps, losses = comparison.differences(), comparison.loss_differences()
    found = text.findings(gaps, losses, comparison.levels.index(level), a, b)
    return markup.join([markup.findings(found), text.both_tables(gaps, losses, a, b)])


def _level(written: str | None) -> tuple[str, float]:
    noise, _, level = (written or ORIGINAL).partition("=")
    return noise, float(level or 0)
