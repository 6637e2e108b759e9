"""A bundle is data from elsewhere: all of it is checked, none of it is run, and none is reused."""

import gzip
import hashlib
import json
import zlib
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter, ValidationError

from store import filling, notes, runs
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
from sumcurve.engine.plan import Plan
from sumcurve.library.bundles import records
from sumcurve.library.corpora import save_corpus
from sumcurve.library.notes import RUN_PARAMETERS
from sumcurve.library.planning.proposal import check_plan
from sumcurve.library.planning.request import MAX_SEEDS
from sumcurve.noise.model import Sentence
from sumcurve.noise.packing import unpack_input
from sumcurve.summary import Summary
from sumcurve.topic import Topic, digest
from summarizers.errors import InputError

_DOCUMENTS = TypeAdapter(list[list[Sentence]])
_FAULTS = (ValueError, LookupError, TypeError, ArithmeticError, RecursionError, StopIteration)


class Loaded(NamedTuple):
    run: Run
    is_new: bool
    new_notes: int


class _Contents(NamedTuple):
    name: str
    run: records.RunRecord
    plan: Plan
    topics: list[Topic]
    notes: list[records.NoteRecord]
    fingerprint: str
    """Of all but the name and the notes."""


class _Refusal(Exception):
    pass


def load_bundle(db: Database, path: Path, shown_name: str | None = None) -> Loaded:
    """All of it or nothing. Of a run that was loaded before, only new notes are added."""
    try:
        contents = _contents(path)
        with writing(db):
            known = [run.id for run in runs.list_runs(db) if run.bundle == contents.fingerprint]
            run_id = known[0] if known else _store(db, path, contents)
            added = sum(_add_note(db, run_id, note) for note in contents.notes)
    except _Refusal as refusal:
        raise InputError(f"{shown_name or path} {refusal}. Nothing was loaded.") from None
    except (*_FAULTS, EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(
            f"{shown_name or path} is damaged or incomplete ({_cause(error)}). Nothing was "
            "loaded. Export the bundle again."
        ) from error
    keep_tallies(db, run := runs.get_run(db, run_id))
    return Loaded(run, not known, added)


def _cause(error: BaseException) -> str:
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        return f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
    return str(error)[:200].rstrip(".") or "it ends too soon"


def _lines(path: Path) -> Iterator[bytes]:
    size = 0
    with gzip.open(path) as file:
        for line in iter(partial(file.readline, records.MAX_LINE_BYTES + 1), b""):
            size += len(line)
            if size > records.MAX_BYTES or len(line) > records.MAX_LINE_BYTES:
                raise _Refusal(
                    f"is too large: unpacked, a bundle may have {records.MAX_BYTES / 1e9:g} GB, "
                    f"and {records.MAX_LINE_BYTES / 1e6:g} MB for one input with its summaries"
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


def _contents(path: Path) -> _Contents:
    header = _header(lines := _lines(path))
    fingerprint = hashlib.blake2b(first := next(lines), digest_size=16)
    run = records.RunRecord.model_validate(json.loads(first))
    plan = records.checked(Plan.from_settings(run.plan))
    _require(0 < plan.seeds <= MAX_SEEDS and "traits" in plan.all_metrics, "its plan is not valid")
    check_plan(plan)
    # Fields are the labels of controls, where a page would read Markdown.
    fields = (
        name for m in plan.metrics.values() for name in (*m.statistics, *(m.length_bias or ()))
    )
    _require(all(name.isidentifier() for name in fields), "a metric's field is not valid")
    topics, found = [], []
    for line in lines:
        record = records.RECORD.validate_python(json.loads(line))
        if isinstance(record, records.NoteRecord):
            found.append(record)
            continue
        fingerprint.update(line)
        if isinstance(record, records.TopicRecord):
            topics.append(Topic(**record.model_dump(exclude={"kind"})))
    _require(
        0 < len({topic.id for topic in topics}) == len(topics) == plan.topics, "topics are missing"
    )
    return _Contents(header.name, run, plan, topics, found, fingerprint.hexdigest())


def _store(db: Database, path: Path, contents: _Contents) -> int:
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
    _header(lines := _lines(path))
    position = -1
    for line in lines:
        each = records.RECORD.validate_python(json.loads(line))
        position += isinstance(each, records.TopicRecord)
        if isinstance(each, records.ConditionRecord):
            _store_condition(db, run_id, contents, position, each)
    return run_id


def _store_condition(
    db: Database, run_id: int, contents: _Contents, position: int, record: records.ConditionRecord
) -> None:
    plan, condition = contents.plan, Condition(record.noise, record.level, record.seed)
    _require(position >= 0 and condition in plan.conditions, "an input is not in its plan")
    own, imported, size = Results(), Results(), 0
    if record.input is not None:
        body, originals = pack(record.input), contents.topics[position].sentences
        documents = _DOCUMENTS.validate_python(unpack_input(body, originals).documents)
        sources = [sentence.source for document in documents for sentence in document]
        _require(
            all(n is None or 0 <= n < len(originals) for n in sources), "an input is not valid"
        )
        # No run of this home has such a key, so the input is never taken for one of its own.
        key, size = f"bundle {digest(contents.fingerprint, position, condition)}", len(sources)
        own.inputs[position, condition] = Input(key, record.achieved, body)
    planned, scorers = {s.spec for s in plan.systems}, {s.spec: s for s in plan.scorers}
    for system, summary in record.summaries.items():
        _require(
            system in planned or system in contents.run.imported, "a system is not in its plan"
        )
        results, place = own if system in planned else imported, Place(position, system, *condition)
        detail = None if summary.detail is None else pack(summary.detail)
        stored = StoredSummary(
            None, summary.text, summary.error, summary.seconds, summary.warnings, detail
        )
        read = Summary.read(stored)
        fits = read.indices is None or (
            len(read.indices) == len(read.sentences) and set(read.indices) <= set(range(size))
        )
        _require(fits, "a summary names sentences that its input lacks")
        results.summaries[place] = stored
        for name, values in summary.values.items():
            _require(len(values.numbers) <= len(scorers[name].layout), "there are too many values")
            detail = None if values.detail is None else pack(values.detail)
            results.values[place, name] = StoredValues(None, values.numbers, values.error, detail)
    filling.save_results(db, run_id, own)
    filling.save_results(db, run_id, imported, planned=False)


def _add_note(db: Database, run_id: int, note: records.NoteRecord) -> bool:
    held = [
        (n.page, n.title, n.text, n.created) for n in notes.list_notes(db) if n.run_id == run_id
    ]
    if (note.page, note.title, note.text, note.created) in held:
        return False
    ids = {
        name: [str(run_id) if n == records.THIS_RUN else n and records.ANOTHER_RUN for n in own]
        for name, own in note.view.items()
        if name in RUN_PARAMETERS
    }
    notes.add_note(db, run_id, note.page, note.view | ids, note.title, note.text, note.created)
    return True


def _require(condition: bool, otherwise: str) -> None:
    if not condition:
        raise ValueError(otherwise)
