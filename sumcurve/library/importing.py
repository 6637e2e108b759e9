"""Summaries made elsewhere join a run: all of a file, or none of it."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from store.cells import save_cells
from store.connection import Database, writing
from store.corpora import get_topic, topic_names
from store.records import Cell, Condition, Place, Run
from store.results import count_by_condition, get_cell
from store.runs import get_run, set_imported
from store.tallies import keep_tallies
from sumcurve.corpora.summaries import OutsideSummary
from sumcurve.engine.plan import Plan
from sumcurve.engine.scoring import TopicScoring
from sumcurve.library.corpora import as_topic
from summarizers.errors import InputError

_GAPS_NAMED = 3


def import_summaries(
    db: Database, run: Run, summaries: Sequence[OutsideSummary], system: str | None = None
) -> list[tuple[str, list[str]]]:
    """Score and store them. Returns, for each system, what was stored and what is missing."""
    plan = Plan.from_settings(run.settings)
    names = topic_names(db, run.corpus_id)
    placed = _place(plan, names, summaries, (system or "").strip())
    beyond = Counter(place.system for place in placed if place.topic >= plan.topics)
    placed = {place: item for place, item in placed.items() if place.topic < plan.topics}
    if not placed:
        raise InputError("The file has no summary of any topic in this run.")
    cells = _score(db, run, plan, placed)
    systems = list(dict.fromkeys(place.system for place in placed))
    with writing(db):
        save_cells(db, run.id, _new_cells(db, run, cells, placed), planned=False)
        set_imported(db, run.id, list(dict.fromkeys([*get_run(db, run.id).imported, *systems])))
    keep_tallies(db, run.id, plan.metrics, plan.topics)
    counts = Counter(place.system for place in placed)
    reports = []
    for name in systems:
        gaps = _gaps(db, run, plan, name)
        if beyond[name]:
            gaps.append(f"{name}: left out {beyond[name]:,} for topics that this run does not use.")
        noun = "summary" if counts[name] == 1 else "summaries"
        reports.append((f"{name}: {counts[name]:,} {noun} scored.", gaps))
    return reports


def _place(
    plan: Plan, names: list[str], summaries: Sequence[OutsideSummary], system: str
) -> dict[Place, OutsideSummary]:
    positions = {name.casefold(): position for position, name in enumerate(names)}
    if len(positions) < len(names):
        positions = {}
    positions |= {name: position for position, name in enumerate(names)}
    conditions, planned = set(plan.conditions), {item.spec for item in plan.systems}
    if system and len(named := {item.system for item in summaries} - {None}) > 1:
        raise InputError(f"The file holds {len(named)} systems, so one name cannot stand for all.")
    placed: dict[Place, OutsideSummary] = {}
    for item in summaries:
        name, condition = system or item.system, Condition(item.noise, item.level, item.seed)
        position = positions.get(item.topic, positions.get(item.topic.casefold()))
        if not name:
            raise InputError(f"{item.where}: no system is named. Add the field, or use --system.")
        if name in planned:
            raise InputError(f"{item.where}: this run has its own '{name}'. Give another name.")
        if position is None:
            raise InputError(f"{item.where}: the corpus has no topic '{item.topic}'.")
        if condition not in conditions:
            raise InputError(
                f"{item.where}: this run has no {item.noise}={item.level:g} with seed {item.seed}."
            )
        first = placed.setdefault(Place(position, name, *condition), item)
        if first is not item:
            raise InputError(f"{item.where}: a second summary for the cell at {first.where}.")
    return placed


def _score(
    db: Database, run: Run, plan: Plan, placed: dict[Place, OutsideSummary]
) -> dict[Place, Cell]:
    cells = {}
    for position, places in groupby(sorted(placed), key=lambda place: place.topic):
        scoring = TopicScoring(as_topic(get_topic(db, run.corpus_id, position)), plan.scoring)
        for place in places:
            text = placed[place].summary
            measures = scoring.text_measures([line for line in text.split("\n") if line.strip()])
            cells[place] = Cell(None, text, scores=scoring.scores(text), measures=measures)
    return cells


def _new_cells(
    db: Database, run: Run, cells: dict[Place, Cell], placed: dict[Place, OutsideSummary]
) -> list[tuple[Place, Cell]]:
    """The same file may be imported again, but a stored summary is never replaced."""
    new = []
    for place, cell in cells.items():
        stored = get_cell(db, run.id, place)
        if stored is None:
            new.append((place, cell))
        elif stored.summary != cell.summary:
            raise InputError(
                f"{placed[place].where}: '{place.system}' has another summary for this cell "
                "already. Import these under a new name."
            )
    return new


def _gaps(db: Database, run: Run, plan: Plan, system: str) -> list[str]:
    present = count_by_condition(db, run.id, system)
    missing: Counter[str] = Counter()
    for condition in plan.conditions:
        missing[plan.condition_label(*condition[:2])] += plan.topics - present.get(condition, 0)
    gaps = [f"{count:,} at {label}" for label, count in missing.items() if count]
    if not gaps:
        return []
    more = f" and at {len(gaps) - _GAPS_NAMED} more levels" if len(gaps) > _GAPS_NAMED else ""
    return [f"{system} is missing {missing.total():,}: {', '.join(gaps[:_GAPS_NAMED])}{more}."]
