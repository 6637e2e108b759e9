"""A bundle is data from elsewhere: all of it is checked, none of it is run, and none is reused."""

import gzip
import hashlib
import json
import math
import zlib
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter, ValidationError

from store import filling, runs
from store.connection import Database, writing
from store.records import (
    CANCELLED,
    FINISHED,
    Condition,
    Input,
    Place,
    Results,
    Run,
    StoredSummary,
    StoredValues,
    pack,
)
from sumcurve.engine.execution import keep_tallies
from sumcurve.engine.plan import Plan, PlannedScorer
from sumcurve.library.bundles import format_1, meeting, records
from sumcurve.library.corpora import save_corpus
from sumcurve.library.options import MAX_SAMPLES, MAX_SEEDS
from sumcurve.library.planning.proposal import check_plan
from sumcurve.metrics.metric import RESTORED
from sumcurve.noise.model import Sentence
from sumcurve.noise.packing import unpack_input
from sumcurve.summary import Summary
from sumcurve.topic import Topic, digest
from summarizers.errors import InputError

_DOCUMENTS = TypeAdapter(list[list[Sentence]])
_FAULTS = (
    ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError,
    StopIteration, EOFError, zlib.error, gzip.BadGzipFile,
)  # fmt: skip
# A model's similarity of two equal texts can come out a little above 1.
_ROUNDING = 1e-3


class Loaded(NamedTuple):
    run: Run
    is_new: bool
    additions: int
    """The notes, ballots and decisions that were new."""


class _Contents(NamedTuple):
    name: str
    run: records.RunRecord
    plan: Plan
    topics: list[Topic]
    meeting: list[records.MeetingRecord]
    fingerprint: str
    """Of all but `name` and `meeting`."""


class _Refusal(Exception):
    pass


def load_bundle(db: Database, path: Path, shown_name: str | None = None) -> Loaded:
    """All of it or nothing. A run that was loaded before gains only what meetings have added."""
    name = shown_name or path
    try:
        contents = _contents(path)
        with writing(db):
            known = [run for run in runs.list_runs(db) if run.bundle == contents.fingerprint]
            run = known[0] if known else _store(db, path, contents)
            additions = sum(meeting.add_once(db, run, record) for record in contents.meeting)
    except _Refusal as refusal:
        raise InputError(f"{name} {refusal}. Nothing was loaded.") from None
    except MemoryError:
        raise InputError(f"{name} is too large for this memory. Nothing was loaded.") from None
    except _FAULTS as error:
        raise InputError(
            f"{name} is damaged or incomplete ({_cause(error)}). Nothing was loaded. Export the "
            "bundle again."
        ) from error
    keep_tallies(db, run)
    return Loaded(run, not known, additions)


def _cause(error: BaseException) -> str:
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        is_size = first["type"] in ("less_than_equal", "greater_than_equal")
        said = f"{first['input']} is out of range" if is_size else first["msg"]
        return f"{'.'.join(map(str, first['loc']))}: {said}"[:300]
    return str(error)[:200].rstrip(".") or "it ends too soon"


def _lines(path: Path) -> Iterator[bytes]:
    size = 0
    with gzip.open(path) as file:
        for line in iter(partial(file.readline, records.MAX_LINE_BYTES + 1), b""):
            size += len(line)
            if size > records.MAX_BYTES or records.is_too_large(line):
                raise _Refusal(
                    f"is too large: unpacked, a bundle may have {records.MAX_BYTES / 1e9:g} GB, "
                    f"and one input with its summaries {records.MAX_LINE_BYTES / 1e6:g} MB or "
                    f"{records.MAX_LINE_VALUES:,} values"
                )
            yield line


def _header(lines: Iterator[bytes]) -> records.Header:
    try:
        header = records.Header.model_validate_json(next(lines, b""))
    except (ValidationError, gzip.BadGzipFile):
        raise _Refusal("is not a sumcurve bundle, or its start is damaged") from None
    if header.format > records.FORMAT:
        raise _Refusal(
            f"was made by a newer sumcurve (bundle format {header.format}; this one reads up to "
            f"{records.FORMAT}). Upgrade sumcurve to load it"
        )
    return header


def _read(path: Path) -> tuple[records.Header, Iterator[tuple[bytes, records.AnyRecord]]]:
    """Each line after the header, with its record in today's format."""
    header = _header(lines := _lines(path))
    upgrade = format_1.Upgrade() if header.format == 1 else lambda record: record
    return header, (
        (line, records.RECORD.validate_python(upgrade(json.loads(line)))) for line in lines
    )


def _contents(path: Path) -> _Contents:
    """All but the cells, which may not fit in memory and are read again when they are stored."""
    header, lines = _read(path)
    first, run = next(lines)
    if not isinstance(run, records.RunRecord):
        raise ValueError("its run is missing")
    plan, fingerprint = _checked_plan(run), hashlib.blake2b(first, digest_size=16)
    topics, added, counted, stated = [], [], records.CountRecord(), None
    for line, record in lines:
        if isinstance(record, records.MeetingRecord):
            added.append(record)
            continue
        fingerprint.update(line)
        match record:
            case records.TopicRecord():
                topics.append(Topic(**record.model_dump(exclude={"kind"})))
            case records.ConditionRecord():
                counted.add(record)
            case records.CountRecord():
                stated = record
    ids = {topic.id for topic in topics}
    _require(0 < len(ids) == len(topics) == plan.topics, "topics are missing")
    # Format 1 states no count, so only a finished run's plan can tell what it lacks.
    _require(stated == counted or header.format == 1, "summaries or values are missing")
    return _Contents(header.name, run, plan, topics, added, fingerprint.hexdigest())


def _checked_plan(run: records.RunRecord) -> Plan:
    plan = records.checked(Plan.from_settings(run.plan))
    samples = (plan.samples, *plan.imported_samples.values())
    is_in_bounds = 0 < plan.seeds <= MAX_SEEDS and all(0 < n <= MAX_SAMPLES for n in samples)
    _require(is_in_bounds and "traits" in plan.all_metrics, "its plan is not valid")
    check_plan(plan)
    for metric in plan.metrics.values():
        # They are the labels of controls, where a page would read Markdown.
        names = (*metric.statistics, *(metric.length_bias or ()))
        _require(all(name.isidentifier() for name in names), "a metric's field is not valid")
    for planned in (*plan.systems, *plan.scorers):
        records.Resolved.model_validate(planned.resolved)
    return plan


def _store(db: Database, path: Path, contents: _Contents) -> Run:
    plan, record = contents.plan, contents.run
    corpus = save_corpus(db, None, contents.topics, credit=record.credit)
    noises = [replace(noise, variant=noise.variant and corpus.id) for noise in plan.noises]
    settings = replace(plan, noises=noises).to_settings()
    status = FINISHED if record.is_finished else CANCELLED
    run_id = runs.add_run(
        db, contents.name.strip() or plan.corpus, corpus.id, settings, plan.cells, status
    )
    runs.set_imported(db, run_id, record.imported)
    runs.set_origin(db, run_id, contents.fingerprint, record.created)
    cells = _Cells(db, run_id, contents)
    for _, each in _read(path)[1]:
        if isinstance(each, records.TopicRecord):
            cells.next_topic()
        elif isinstance(each, records.ConditionRecord):
            cells.store(each)
    run = runs.get_run(db, run_id)
    _require(run.done == plan.cells or not run.is_finished, "summaries are missing")
    return run


class _Cells:
    """Checks each condition's input, summaries and values, and stores them."""

    def __init__(self, db: Database, run_id: int, contents: _Contents) -> None:
        self._db, self._run_id, self._contents = db, run_id, contents
        self._plan = plan = contents.plan
        self._scorers = {scorer.spec: scorer for scorer in plan.scorers}
        self._planned = {system.spec for system in plan.systems}
        self._samples = {
            name: plan.samples_of(name) for name in (*self._planned, *contents.run.imported)
        }
        self._position = -1
        self._sizes: dict[Condition, int] = {}
        """For each of this topic's conditions, the sentences in its input."""

    def next_topic(self) -> None:
        self._position += 1
        self._sizes = dict.fromkeys(self._plan.conditions_of(self._position), 0)

    def store(self, record: records.ConditionRecord) -> None:
        condition = Condition(record.noise, record.level, record.seed)
        _require(condition in self._sizes, "an input is not in its plan")
        own, imported = Results(), Results()
        if record.input is not None:
            _require(not self._sizes[condition], "an input comes twice")
            own.inputs[self._position, condition] = self._input(condition, record)
        for system, summary in record.summaries.items():
            _require(record.sample < self._samples.get(system, 0), "a system is not in its plan")
            results = own if system in self._planned else imported
            place = Place(self._position, system, *condition, record.sample)
            results.summaries[place] = _summary(summary, self._sizes[condition])
            for scorer, values in summary.values.items():
                _require(scorer in self._scorers, "a metric is not in its plan")
                results.values[place, scorer] = _values(values, self._scorers[scorer])
        filling.save_results(self._db, self._run_id, own)
        filling.save_results(self._db, self._run_id, imported, planned=False)

    def _input(self, condition: Condition, record: records.ConditionRecord) -> Input:
        body, originals = pack(record.input), self._contents.topics[self._position].sentences
        documents = _DOCUMENTS.validate_python(unpack_input(body, originals).documents)
        sources = [sentence.source for document in documents for sentence in document]
        is_valid = all(n is None or 0 <= n < len(originals) for n in sources)
        _require(is_valid, "an input is not valid")
        self._sizes[condition] = len(sources)
        # No run of this home has such a key, so the input is never taken for one of its own.
        key = f"bundle {digest(self._contents.fingerprint, self._position, condition)}"
        return Input(key, record.achieved, body)


def _summary(record: records.SummaryRecord, input_size: int) -> StoredSummary:
    detail = None if record.detail is None else pack(record.detail)
    stored = StoredSummary(None, detail=detail, **record.model_dump(exclude={"detail", "values"}))
    summary = Summary.read(stored)
    if summary.indices is not None:
        fits = all(type(index) is int and 0 <= index < input_size for index in summary.indices)
        is_whole = len(summary.indices) == len(summary.sentences)
        _require(fits and is_whole, "a summary names sentences that its input lacks")
    return stored


def _values(record: records.ValuesRecord, scorer: PlannedScorer) -> StoredValues:
    _require(len(record.numbers) <= len(scorer.layout), "there are too many values")
    named = scorer.named(record.numbers)
    for metric in scorer.metrics:
        # The other diagnostic metrics mix counts with shares, and declare no true range.
        if metric.is_diagnostic and not metric.name.endswith(RESTORED):
            continue
        lowest = -math.inf if metric.lowest is None else metric.lowest - _ROUNDING
        highest = math.inf if metric.highest is None else metric.highest + _ROUNDING
        for number in named.get(metric.name, {}).values():
            _require(lowest <= number <= highest, f"{metric.name} cannot be {number:g}")
    detail = None if record.detail is None else pack(record.detail)
    return StoredValues(None, record.numbers, record.error, detail)


def _require(condition: bool, otherwise: str) -> None:
    if not condition:
        raise ValueError(otherwise)
