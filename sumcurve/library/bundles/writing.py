import gzip
import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, BinaryIO, TypeVar

from store.connection import Database, reading
from store.corpora import get_corpus, get_topic
from store.notes import list_notes
from store.records import Condition, Place, Run, unpack
from store.results import get_input, get_summary, get_values
from sumcurve.engine.plan import Plan, Planned, plan_of
from sumcurve.library.bundles import records
from sumcurve.library.notes import RUN_PARAMETERS
from sumcurve.sharing import shareable
from summarizers.errors import InputError

Part = TypeVar("Part", bound=Planned)


def write_bundle(file: BinaryIO, db: Database, run: Run) -> None:
    size = 0
    # With no name and no time in gzip's header, the same run gives the same file.
    with reading(db), gzip.GzipFile("", "wb", 6, file, mtime=0) as packed:
        for record in _records(db, run):
            size += (length := packed.write(json.dumps(record.model_dump()).encode() + b"\n"))
            if size > records.MAX_BYTES or length > records.MAX_LINE_BYTES:
                raise InputError(f"Run {run.id} is too large for a bundle. Send a backup instead.")


def _records(db: Database, run: Run) -> Iterator[records.Record]:
    plan = plan_of(run)
    yield records.Header(application=records.APPLICATION, format=records.FORMAT, name=run.name)
    yield records.RunRecord(
        plan=records.checked(_portable(plan)).to_settings(),
        imported=run.imported,
        is_finished=run.is_finished,
        created=run.created,
        credit=get_corpus(db, run.corpus_id).credit,
    )
    for position in range(plan.topics):
        topic = get_topic(db, run.corpus_id, position)
        yield records.TopicRecord.model_validate(vars(topic) | {"id": topic.name})
        for condition in plan.conditions_of(position):
            yield _condition(db, run, plan, position, condition)
    for note in (note for note in list_notes(db) if note.run_id == run.id):
        ids = {
            name: [records.THIS_RUN if n == str(run.id) else n and records.ANOTHER_RUN for n in own]
            for name, own in note.view.items()
            if name in RUN_PARAMETERS
        }
        yield records.NoteRecord.model_validate(vars(note) | {"view": note.view | ids})


def _portable(plan: Plan) -> Plan:
    """Without what means something only on this machine."""

    def bare(planned: Part) -> Part:
        return replace(planned, folder="", resolved={})

    noises = [
        replace(
            noise, component=noise.component and bare(noise.component), variant=noise.variant and 1
        )
        for noise in plan.noises
    ]
    return replace(
        plan, systems=[*map(bare, plan.systems)], scorers=[*map(bare, plan.scorers)], noises=noises
    )


def _condition(
    db: Database, run: Run, plan: Plan, position: int, condition: Condition
) -> records.ConditionRecord:
    summaries = {}
    for system in (*(each.spec for each in plan.systems), *run.imported):
        if summary := get_summary(db, run.id, place := Place(position, system, *condition)):
            found = {each.spec: get_values(db, run.id, place, each.spec) for each in plan.scorers}
            values = {name: _readable(own._asdict()) for name, own in found.items() if own}
            summaries[system] = _readable(summary._asdict()) | {"values": values}
    stored = get_input(db, run.id, position, condition)
    made = {"achieved": stored.achieved if stored else {}, "input": stored and unpack(stored.body)}
    return records.ConditionRecord.model_validate(
        condition._asdict() | made | {"summaries": summaries}
    )


def _readable(row: dict[str, Any]) -> dict[str, Any]:
    detail, error = row["detail"], row["error"]
    return row | {"detail": detail and unpack(detail), "error": error and shareable(error)}
