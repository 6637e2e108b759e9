"""Summaries made elsewhere, and ratings, join a run: all of a file, or none of it."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import NamedTuple

from store.connection import Database, writing
from store.corpora import get_topic, topic_names
from store.filling import forget_summaries, forget_values, save_results
from store.records import Condition, Place, Results, Run, StoredSummary
from store.results import count_by_condition, get_input, get_summary, get_values
from store.runs import get_run, set_imported, set_settings
from sumcurve.backends.answer import read_answer
from sumcurve.backends.component import Workspace
from sumcurve.corpora.account import some
from sumcurve.corpora.entry import as_it_looks
from sumcurve.corpora.summaries import OutsideSummary
from sumcurve.corpora.tables.responses import Response
from sumcurve.engine.coordinator import Coordinator
from sumcurve.engine.execution import keep_tallies, outdated
from sumcurve.engine.plan import Plan, plan_of
from sumcurve.home import Home
from sumcurve.library.planning.scorers import with_new_defaults
from sumcurve.library.ratings import by_rater, stored_ratings, with_ratings
from sumcurve.library.results.rows import input_hash
from sumcurve.noise.packing import unpack_input
from sumcurve.summary import Outcome
from sumcurve.topic import Topic, as_topic
from summarizers.errors import InputError
from summarizers.text.words import words

Placed = dict[Place, list[OutsideSummary]]
"""A file's rows by their cell. A cell has several where each rater has a row."""

_NAMED = 3
_LONGEST_ERROR = 300
_SHARE_OF_REFERENCES = 0.5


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
    replace_ratings: bool = False,
) -> ImportResult:
    """Store them, with their ratings, and score them with the run's quick metrics."""
    with writing(db):
        run = get_run(db, run_id)
        if run.bundle:
            raise InputError(
                f"Run {run.id} was loaded from a bundle, so nothing can be added to it."
            )
        plan = plan_of(run)
        placed = _place(plan, topic_names(db, run.corpus_id), summaries, (system or "").strip())
        beyond = Counter(place.system for place in placed if place.topic >= plan.topics)
        placed = {place: rows for place, rows in placed.items() if place.topic < plan.topics}
        if not placed:
            raise InputError("The file has no summary of any topic in this run.")
        new = _new_summaries(db, run, placed)
        rated = dict.fromkeys(name for row in summaries for name, r in row.ratings.items() if r)
        plan, warnings = with_ratings(plan, rated, lower_is_better)
        warnings += _remarks(db, run, placed, new)
        # What a failed request left behind gives way to its answer.
        forget_summaries(db, run.id, new)
        save_results(db, run.id, Results(summaries=new), planned=False)
        failed = {place for place, summary in new.items() if summary.error}
        answered = {place: rows for place, rows in placed.items() if place not in failed}
        for name in rated:
            _save_ratings(db, run, answered, name, replace_ratings)
        if new:
            set_imported(db, run.id, list(dict.fromkeys([*run.imported, *(p.system for p in new)])))
            with closing(Workspace(home)) as workspace:
                plan = with_new_defaults(
                    plan, _with_samples(plan, new), workspace, has_imports=True
                )
        if plan != plan_of(run):
            set_settings(db, run.id, plan.to_settings(), plan.cells)
    coordinator = Coordinator(home, db, run := get_run(db, run_id), None, {})
    # The run's own summaries lack any metric that came with the import.
    coordinator.score_quickly(range(plan.topics))
    keep_tallies(db, run)
    scored = []
    for name in dict.fromkeys(place.system for place in placed):
        has_summaries = any(rows[0].response for at, rows in placed.items() if at.system == name)
        count = sum(place.system == name for place in answered)
        counted = f"{name}: {count:,} {'summary' if count == 1 else 'summaries'}"
        if name in run.imported and has_summaries:
            scored.append(f"{counted} scored.")
            warnings += _gaps(db, run, plan, name)
        else:
            scored.append(f"{counted} rated.")
    for name, count in beyond.items():
        warnings.append(f"{name}: left out {count:,} for topics that this run does not use.")
    awaits_scoring = bool(plan.slow_scorers and new)
    return ImportResult(scored, [*warnings, *outdated(coordinator)], awaits_scoring)


def _place(
    plan: Plan, names: list[str], summaries: Sequence[OutsideSummary], system: str
) -> Placed:
    positions = {_loosely(name): position for position, name in enumerate(names)}
    if len(positions) < len(names):
        positions = {}
    positions |= {name: position for position, name in enumerate(names)}
    if system and len(named := {row.system for row in summaries} - {None}) > 1:
        raise InputError(f"The file holds {len(named)} systems, so one name cannot stand for all.")
    placed: Placed = {}
    for row in summaries:
        position = positions.get(row.topic, positions.get(_loosely(row.topic)))
        if not (name := system or row.system):
            raise InputError(f"{row.where}: no system is named. Add the field, or use --system.")
        if position is None:
            raise InputError(
                f"{row.where}: the corpus has no topic '{row.topic}'. "
                "If another column holds the ids, choose it with --id-column."
            )
        place = Place(position, name, *_condition(plan, row, position), row.sample)
        rows = placed.setdefault(place, [])
        rows.append(row)
        if len(rows) > 1 and not (row.ratings and len(set(map(_text, rows)) - {""}) <= 1):
            raise InputError(
                f"{row.where}: a second summary for the input at {rows[0].where}. Number repeats "
                "in a column 'sample'. If each rater has a row, name the ratings with "
                "--score-column."
            )
        # One rater's row may give the summary for all.
        rows.sort(key=lambda each: not _text(each))
    return placed


def _loosely(topic: str) -> str:
    """pandas writes the id 7 as 7.0 where its column once had a gap."""
    return re.sub(r"^(\d+)\.0$", r"\1", topic.casefold())


def _text(row: OutsideSummary) -> str:
    return " ".join(row.response.text.split()) if row.response else ""


def _condition(plan: Plan, row: OutsideSummary, position: int) -> Condition:
    """A level that was computed, or kept in 32 bits, is not exactly the run's."""
    near = [
        each
        for each in plan.conditions_of(position)
        if (each.noise.lower(), each.seed) == (row.noise, row.seed)
        and math.isclose(each.level, row.level, rel_tol=1e-6)
    ]
    if not near:
        raise InputError(
            f"{row.where}: this run has no {row.noise}={row.level:g} with seed {row.seed}."
        )
    return min(near, key=lambda each: abs(each.level - row.level))


def _new_summaries(db: Database, run: Run, placed: Placed) -> dict[Place, StoredSummary]:
    """The same file may be imported again, but no answer that is stored is replaced."""
    new, own = {}, [system.spec for system in plan_of(run).systems]
    for topic, place in _with_topics(db, run, placed):
        row, stored = placed[place][0], get_summary(db, run.id, place)
        read = partial(_read, language=topic.language, source=_input(db, run, topic, place, row))
        if place.system in own and not row.ratings:
            raise InputError(
                f"{row.where}: this run has its own '{place.system}'. Give another name."
            )
        if stored and stored.error is None:
            is_given = _text(row) or not row.ratings
            if is_given and row.response and not _is_same(stored, row.response, read):
                raise InputError(
                    f"{row.where}: '{place.system}' has another summary for this input already. "
                    "Import these under a new name."
                )
        elif row.response and place.system not in own:
            whole = row.whole_answer and read(row.whole_answer)
            is_unchanged = whole and whole.text.split() == row.response.text.split()
            new[place] = whole if whole and is_unchanged else read(row.response)
        elif any(any(each.ratings.values()) for each in placed[place]):
            raise InputError(
                f"{row.where}: the run has no summary by '{place.system}' here to rate. "
                f"Its systems are: {', '.join([*own, *run.imported])}."
            )
    return new


def _with_topics(db: Database, run: Run, places: Iterable[Place]) -> Iterator[tuple[Topic, Place]]:
    for position, group in groupby(sorted(places), key=lambda place: place.topic):
        topic = as_topic(get_topic(db, run.corpus_id, position))
        yield from ((topic, place) for place in group)


def _input(db: Database, run: Run, topic: Topic, place: Place, row: OutsideSummary) -> str:
    """The text that the row summarizes, which must be the one that its hash names."""
    stored = get_input(db, run.id, place.topic, place.condition)
    documents = unpack_input(stored.body, topic.sentences).texts if stored else topic.documents
    if row.hash and not (stored and input_hash(documents) == row.hash):
        raise InputError(
            f"{row.where}: its hash is not that of this run's input for '{topic.id}', so it "
            "summarizes another text. Export this run's inputs, and summarize those."
        )
    return " ".join(sentence for document in documents for sentence in document)


def _read(response: Response, language: str, source: str) -> StoredSummary:
    error = response.error
    if not error:
        try:
            # ROUGE cuts at ASCII spaces, so no-break spaces would let a summary escape its budget.
            tidy = as_it_looks(response.text)
            summary = read_answer(tidy, language, response.finish_reason, source)
        except InputError as problem:
            error = str(problem)
        else:
            if summary.outcome != Outcome.FAILED:
                return replace(summary, answer=response.text).stored(None)
    cause = as_it_looks(error or response.text or response.finish_reason)[:_LONGEST_ERROR]
    return StoredSummary(None, error=f"The request failed: {cause}", outcome=Outcome.FAILED.value)


def _is_same(
    stored: StoredSummary, response: Response, read: Callable[[Response], StoredSummary]
) -> bool:
    """In their words, since a spreadsheet may change spaces. A failure contradicts nothing."""
    held = [text.split() for text in (stored.text, stored.answer or stored.text)]
    if response.text.split() in held:
        return True
    given = read(response)
    return bool(given.error) or given.text.split() in [
        *held,
        read(Response(stored.text)).text.split(),
    ]


def _remarks(db: Database, run: Run, placed: Placed, new: dict[Place, StoredSummary]) -> list[str]:
    """What is amiss with the new answers, each with the first topics that it concerns."""
    concerned: dict[tuple[str, str], list[str]] = {}
    echoes, counts = Counter[str](), Counter(place.system for place in new)
    for topic, place in _with_topics(db, run, new):
        summary = new[place]
        references = (words(text, topic.language) for text in topic.references)
        echoes[place.system] += words(summary.text, topic.language) in references
        for remark in [summary.error] if summary.error else summary.warnings:
            concerned.setdefault((place.system, remark), []).append(topic.id)
    echoing = [name for name in counts if echoes[name] > _SHARE_OF_REFERENCES * counts[name]]
    first = next(iter(placed.values()))[0]
    if echoing and len(echoing) == len(counts) and len(first.possible_columns) > 1:
        guessed, *others = (f"'{column}'" for column in first.possible_columns)
        raise InputError(
            f"{first.where}: {guessed} holds the corpus's references, so the summaries may be "
            f"in {' or '.join(others)}. Choose with --summary-column."
        )
    return [
        f"{name}, {len(topics):,} of {counts[name]:,} ({some(topics)}): {remark}"
        for (name, remark), topics in concerned.items()
    ] + [
        f"{name}: {echoes[name]:,} of its {counts[name]:,} summaries equal a reference. If the "
        "file's references were read as its summaries, remove the system and give --summary-column."
        for name in echoing
    ]


def _save_ratings(db: Database, run: Run, placed: Placed, name: str, replaces: bool) -> None:
    """Another rater's ratings join those that are stored. Changing one needs `replaces`."""
    results = Results()
    for place, rows in placed.items():
        raters: dict[str, float] = {}
        for row in rows:
            for rating in row.ratings[name]:
                rater = row.rater if len(row.ratings[name]) == 1 else ""
                if raters.setdefault(rater or str(len(raters) + 1), rating) != rating:
                    raise InputError(f"{row.where}: '{rater}' has rated this summary otherwise.")
        stored = get_values(db, run.id, place, name)
        held = by_rater(stored) if stored else {}
        if not replaces and any(held.get(rater, value) != value for rater, value in raters.items()):
            raise InputError(
                f"{rows[0].where}: this summary has another '{name}' already. To correct it, use "
                "--replace. To add another rater's, name the raters in a column 'rater'."
            )
        if raters:
            kept = {} if replaces and not rows[0].rater else held
            results.values[place, name] = stored_ratings(kept | raters)
    forget_values(db, run.id, name, [place for place, _ in results.values])
    save_results(db, run.id, results, planned=False)


def _with_samples(plan: Plan, new: dict[Place, StoredSummary]) -> Plan:
    samples = dict(plan.imported_samples)
    for place in new:
        if place.sample >= samples.get(place.system, 1):
            samples[place.system] = place.sample + 1
    return replace(plan, imported_samples=samples)


def _gaps(db: Database, run: Run, plan: Plan, system: str) -> list[str]:
    present = count_by_condition(db, run.id, system)
    missing: Counter[str] = Counter()
    for condition in plan.conditions:
        planned = plan.topics_at(condition.noise) * plan.samples_of(system)
        missing[plan.condition_label(*condition[:2])] += planned - present.get(condition, 0)
    gaps = [f"{count:,} at {label}" for label, count in missing.items() if count]
    if not gaps:
        return []
    more = f" and at {len(gaps) - _NAMED} more levels" if len(gaps) > _NAMED else ""
    return [f"{system} is missing {missing.total():,}: {', '.join(gaps[:_NAMED])}{more}."]
