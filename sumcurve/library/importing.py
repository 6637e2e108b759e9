"""Summaries made elsewhere join a run: all of a file, or none of it."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from store.connection import Database, writing
from store.corpora import get_topic, topic_names
from store.filling import save_results
from store.records import Condition, Place, Results, Run, StoredSummary, StoredValues
from store.results import count_by_condition, get_input, get_summary, get_values
from store.runs import get_run, set_imported, set_settings
from sumcurve.corpora.summaries import OutsideSummary
from sumcurve.corpora.tables.row import column_key
from sumcurve.engine.coordinator import Coordinator
from sumcurve.engine.execution import keep_tallies, outdated
from sumcurve.engine.plan import Plan, PlannedScorer, plan_of
from sumcurve.home import Home
from sumcurve.library.planning.scorers import with_scorer
from sumcurve.library.results.rows import input_hash
from sumcurve.metrics.metric import Metric
from sumcurve.noise.packing import unpack_input
from sumcurve.summary import Summary
from sumcurve.topic import Topic, as_topic
from summarizers.errors import InputError
from summarizers.text.words import words
from summarizers.text.written import written_sentences

_GAPS_NAMED = 3
_SHARE_OF_REFERENCES = 0.5
_RATING = "rating"


class ImportResult(NamedTuple):
    scored: list[str]
    """A sentence for each system."""
    warnings: list[str]
    awaits_scoring: bool
    """The run has slow metrics, which have not seen the new summaries yet."""


def import_summaries(
    home: Home,
    db: Database,
    run_id: int,
    summaries: Sequence[OutsideSummary],
    system: str | None = None,
    lower_is_better: Sequence[str] = (),
) -> ImportResult:
    """Store them, with their ratings, and score them with the run's quick metrics."""
    with writing(db):
        run = get_run(db, run_id)
        if run.bundle:
            raise InputError(
                f"Run {run.id} was loaded from a bundle, so nothing can be added to it."
            )
        plan = _with_ratings(plan_of(run), summaries, lower_is_better)
        placed = _place(plan, topic_names(db, run.corpus_id), summaries, (system or "").strip())
        beyond = Counter(place.system for place in placed if place.topic >= plan.topics)
        placed = {place: item for place, item in placed.items() if place.topic < plan.topics}
        if not placed:
            raise InputError("The file has no summary of any topic in this run.")
        results, warnings = _new_results(db, run, plan, placed)
        save_results(db, run.id, results, planned=False)
        counts = Counter(place.system for place in placed)
        outside = [name for name in counts if name not in {each.spec for each in plan.systems}]
        set_imported(db, run.id, list(dict.fromkeys([*run.imported, *outside])))
        if plan != plan_of(run):
            set_settings(db, run.id, plan.to_settings(), plan.cells)
    coordinator = Coordinator(home, db, run := get_run(db, run_id), None, {})
    coordinator.score_quickly(sorted({place.topic for place in placed}))
    keep_tallies(db, run)
    for name in outside:
        warnings += _gaps(db, run, plan, name)
    for name, count in beyond.items():
        warnings.append(f"{name}: left out {count:,} for topics that this run does not use.")
    scored = [
        f"{name}: {count:,} {'summary' if count == 1 else 'summaries'} "
        + ("scored." if name in outside else "rated.")
        for name, count in counts.items()
    ]
    awaits_scoring = bool(plan.slow_scorers and results.summaries)
    return ImportResult(scored, [*warnings, *outdated(coordinator)], awaits_scoring)


def _with_ratings(plan: Plan, summaries: Sequence[OutsideSummary], lower: Sequence[str]) -> Plan:
    columns = list(dict.fromkeys(name for item in summaries for name in item.ratings))
    falling = set(map(column_key, lower))
    for name in columns:
        about = "Ratings that were imported with the summaries."
        metric = Metric(
            name,
            about,
            _RATING,
            higher_is_better=column_key(name) not in falling,
            lowest=None,
            highest=None,
        )
        plan = with_scorer(
            plan, PlannedScorer(spec=name, typed="", name=_RATING, identity="", metrics=[metric])
        )
    return plan


def _place(
    plan: Plan, names: list[str], summaries: Sequence[OutsideSummary], system: str
) -> dict[Place, OutsideSummary]:
    positions = {_loosely(name): position for position, name in enumerate(names)}
    if len(positions) < len(names):
        positions = {}
    positions |= {name: position for position, name in enumerate(names)}
    conditions, planned = set(plan.conditions), {item.spec for item in plan.systems}
    if system and len(named := {item.system for item in summaries} - {None}) > 1:
        raise InputError(f"The file holds {len(named)} systems, so one name cannot stand for all.")
    # The reader gives a noise in lower case, and a variant's label may have capitals.
    noises = {each.name.lower(): each.name for each in plan.noises}
    noises |= {each.name: each.name for each in plan.noises}
    placed: dict[Place, OutsideSummary] = {}
    for item in summaries:
        name, noise = system or item.system, noises.get(item.noise, item.noise)
        condition = Condition(noise, item.level, item.seed)
        position = positions.get(item.topic, positions.get(_loosely(item.topic)))
        if not name:
            raise InputError(f"{item.where}: no system is named. Add the field, or use --system.")
        if name in planned and not item.ratings:
            raise InputError(f"{item.where}: this run has its own '{name}'. Give another name.")
        if position is None:
            raise InputError(
                f"{item.where}: the corpus has no topic '{item.topic}'. "
                "If another column holds the ids, choose it with --id-column."
            )
        if condition not in conditions or (condition.level and plan.noise(noise).lacks(position)):
            raise InputError(
                f"{item.where}: this run has no {item.noise}={item.level:g} with seed {item.seed}."
            )
        first = placed.setdefault(Place(position, name, *condition), item)
        if first is not item:
            raise InputError(f"{item.where}: a second summary for the cell at {first.where}.")
    return placed


def _loosely(topic: str) -> str:
    """pandas writes the id 7 as 7.0 where its column once had a gap."""
    return re.sub(r"^(\d+)\.0$", r"\1", topic.casefold())


def _new_results(
    db: Database, run: Run, plan: Plan, placed: dict[Place, OutsideSummary]
) -> tuple[Results, list[str]]:
    """The same file may be imported again, but nothing that is stored is replaced."""
    results, notices = Results(), list[str]()
    planned = {system.spec for system in plan.systems}
    echoes: Counter[str] = Counter()
    for position, places in groupby(sorted(placed), key=lambda place: place.topic):
        topic = as_topic(get_topic(db, run.corpus_id, position))
        references = [words(text, topic.language) for text in topic.references]
        for place in places:
            item, own = placed[place], list[str]()
            _check_hash(db, run, topic, place, item)
            summary = Summary(
                written_sentences(item.summary, topic.language, own.append), warnings=own
            )
            notices += own
            echoes[place.system] += words(summary.text, topic.language) in references
            stored = get_summary(db, run.id, place)
            if stored is None and place.system not in planned:
                results.summaries[place] = summary.stored(None)
            elif not _is_same(stored, summary, topic.language):
                raise InputError(
                    f"{item.where}: '{place.system}' has another summary for this cell already. "
                    "Import these under a new name."
                )
            for name, rating in item.ratings.items():
                held = get_values(db, run.id, place, name)
                if held is None:
                    results.values[place, name] = StoredValues(None, [rating])
                elif held.numbers != [rating]:
                    raise InputError(
                        f"{item.where}: this summary has another '{name}' already. "
                        "Give the new ratings' column another name."
                    )
    return results, list(dict.fromkeys([*notices, *_echo_warnings(echoes, placed)]))


def _echo_warnings(echoes: Counter[str], placed: dict[Place, OutsideSummary]) -> list[str]:
    """`echoes` counts each system's summaries that equal a reference."""
    counts = Counter(place.system for place in placed)
    echoing = [name for name in counts if echoes[name] > _SHARE_OF_REFERENCES * counts[name]]
    first = next(iter(placed.values()))
    if len(echoing) == len(counts) and len(first.possible_columns) > 1:
        guessed, *others = (f"'{column}'" for column in first.possible_columns)
        raise InputError(
            f"{first.where}: {guessed} holds the corpus's references, so the summaries may be "
            f"in {' or '.join(others)}. Choose with --summary-column."
        )
    return [
        f"{name}: {echoes[name]:,} of its {counts[name]:,} summaries equal a reference. If the "
        "file's references were read as its summaries, remove the system and give --summary-column."
        for name in echoing
    ]


def _is_same(stored: StoredSummary | None, summary: Summary, language: str) -> bool:
    """In their words, since an earlier release split the same file's summaries otherwise."""
    if stored is None or stored.error is not None:
        return False
    return " ".join(written_sentences(stored.text, language)).split() == summary.text.split()


def _check_hash(db: Database, run: Run, topic: Topic, place: Place, item: OutsideSummary) -> None:
    if not item.hash:
        return
    stored = get_input(db, run.id, place.topic, place.condition)
    if (
        not stored
        or input_hash(unpack_input(stored.body, topic.sentences).texts) != item.hash.lower()
    ):
        raise InputError(
            f"{item.where}: its hash is not that of this run's input for '{topic.id}', so it "
            "summarizes another text. Export this run's inputs, and summarize those."
        )


def _gaps(db: Database, run: Run, plan: Plan, system: str) -> list[str]:
    present = count_by_condition(db, run.id, system)
    missing: Counter[str] = Counter()
    for condition in plan.conditions:
        lacking = plan.topics_at(condition.noise) - present.get(condition, 0)
        missing[plan.condition_label(*condition[:2])] += lacking
    gaps = [f"{count:,} at {label}" for label, count in missing.items() if count]
    if not gaps:
        return []
    more = f" and at {len(gaps) - _GAPS_NAMED} more levels" if len(gaps) > _GAPS_NAMED else ""
    return [f"{system} is missing {missing.total():,}: {', '.join(gaps[:_GAPS_NAMED])}{more}."]
