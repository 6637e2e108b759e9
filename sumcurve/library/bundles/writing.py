import gzip
import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, BinaryIO, TypeVar

from store import votes
from store.connection import Database, reading
from store.corpora import get_corpus, get_topic
from store.decisions import list_decisions
from store.records import Condition, Place, Run, StoredSummary, unpack
from store.results import get_input, get_summary, get_values
from store.votes import BallotSide
from sumcurve.backends.prompts import without_prompts
from sumcurve.engine.plan import Plan, Planned, plan_of
from sumcurve.library import notes
from sumcurve.library.bundles import records
from sumcurve.library.bundles.redaction import Redaction
from sumcurve.library.decisions import CHANGES
from sumcurve.library.voting.preferences import anonymous_votes, closed_ballots
from summarizers.errors import InputError

Part = TypeVar("Part", bound=Planned)
_PROMPTS = ("prompt", "rubric")
"""Asked for by name, so they go to the character."""


def write_bundle(file: BinaryIO, db: Database, run: Run, with_prompts: bool = False) -> None:
    size = 0
    # With no name and no time in gzip's header, the same run gives the same file.
    with reading(db), gzip.GzipFile("", "wb", 6, file, mtime=0) as packed:
        for record in _Writer(db, run, with_prompts).all_records():
            line = json.dumps(record.model_dump()).encode() + b"\n"
            size += packed.write(line)
            if size > records.MAX_BYTES or records.is_too_large(line):
                raise InputError(f"Run {run.id} is too large for a bundle. Send a backup instead.")


def bundle_warnings(run: Run) -> list[str]:
    """What its bundle holds that the sender may not expect."""
    return [
        f"The noisy inputs of {noise.name} hold words of the texts that this noise was fitted to."
        for noise in plan_of(run).noises
        if noise.is_fitted
    ]


class _Writer:
    def __init__(self, db: Database, run: Run, with_prompts: bool) -> None:
        self._db, self._run, self._with_prompts = db, run, with_prompts
        self._plan = plan_of(run)
        self._systems = [*(each.spec for each in self._plan.systems), *run.imported]
        self._redacted = Redaction(self._plan, run.imported)

    def all_records(self) -> Iterator[records.Record]:
        db, run, plan = self._db, self._run, self._plan
        name = self._redacted(run.name)
        yield records.Header(application=records.APPLICATION, format=records.FORMAT, name=name)
        yield records.RunRecord(
            plan=self._portable_plan().to_settings(),
            imported=self._redacted(run.imported),
            is_finished=run.is_finished and run.done == plan.cells,
            created=run.created,
            credit=get_corpus(db, run.corpus_id).credit,
        )
        count = records.CountRecord()
        for position in range(plan.topics):
            topic = get_topic(db, run.corpus_id, position)
            yield records.TopicRecord.model_validate(vars(topic) | {"id": topic.name})
            for condition in plan.conditions_of(position):
                for sample in range(max(map(plan.samples_of, self._systems), default=1)):
                    count.add(record := self._condition(position, condition, sample))
                    yield record
        yield count
        yield from (*self._ballots(), *self._decisions(), *self._notes())

    def _portable_plan(self) -> Plan:
        """Without what means something only on this machine."""

        def portable(planned: Part, redacted: Part) -> Part:
            resolved = without_prompts(redacted.resolved)
            if self._with_prompts:
                texts = {name: text for name, text in planned.resolved.items() if name in _PROMPTS}
                resolved = redacted.resolved | texts
            # Even as a hash, an address could be guessed.
            resolved.pop("address", None)
            return replace(redacted, folder="", resolved=resolved)

        own = self._plan
        plan = Plan.from_settings(self._redacted(own.to_settings()))
        noises = [
            replace(
                noise,
                component=old.component
                and noise.component
                and portable(old.component, noise.component),
                variant=noise.variant and 1,
            )
            for old, noise in zip(own.noises, plan.noises, strict=True)
        ]
        systems = list(map(portable, own.systems, plan.systems))
        scorers = list(map(portable, own.scorers, plan.scorers))
        return records.checked(
            replace(plan, systems=systems, scorers=scorers, noises=noises, scope="")
        )

    def _condition(
        self, position: int, condition: Condition, sample: int
    ) -> records.ConditionRecord:
        summaries = {}
        for system in self._systems:
            place = Place(position, system, *condition, sample)
            if summary := get_summary(self._db, self._run.id, place):
                summaries[self._redacted.renamed(system)] = self._summary(place, summary)
        stored = None if sample else get_input(self._db, self._run.id, position, condition)
        return records.ConditionRecord(
            noise=self._redacted.renamed(condition.noise),
            level=condition.level,
            seed=condition.seed,
            sample=sample,
            achieved=stored.achieved if stored else {},
            input=stored and unpack(stored.body),
            summaries=summaries,
        )

    def _summary(self, place: Place, summary: StoredSummary) -> records.SummaryRecord:
        values = {
            self._redacted.renamed(scorer.spec): self._readable(found._asdict())
            for scorer in self._plan.scorers
            if (found := get_values(self._db, self._run.id, place, scorer.spec))
        }
        own = {"warnings": list(map(self._redacted.message, summary.warnings)), "values": values}
        return records.SummaryRecord.model_validate(self._readable(summary._asdict()) | own)

    def _readable(self, row: dict[str, Any]) -> dict[str, Any]:
        detail = row["detail"] and unpack(row["detail"])
        return row | {
            "detail": detail,
            "error": row["error"] and self._redacted.message(row["error"]),
        }

    def _ballots(self) -> Iterator[records.BallotRecord]:
        def side(own: BallotSide) -> dict[str, Any]:
            return self._redacted(own._asdict()) | {"is_here": own.run_id == self._run.id}

        for ballot in closed_ballots(self._db, self._run.id):
            portable = {
                "a": side(ballot.a),
                "b": side(ballot.b),
                "noise": self._redacted(ballot.noise),
                "judge": self._redacted(ballot.judge),
                "questions": [each._asdict() for each in votes.list_questions(self._db, ballot.id)],
                "votes": [each._asdict() for each in anonymous_votes(self._db, ballot)],
            }
            yield records.BallotRecord.model_validate(vars(ballot) | portable)

    def _decisions(self) -> Iterator[records.DecisionRecord]:
        for decision in reversed(list_decisions(self._db)):
            if decision.run_id == self._run.id:
                figures = {
                    name: blocks
                    for name, blocks in decision.figures.items()
                    if self._with_prompts or name != CHANGES or not blocks
                }
                portable = self._redacted({"title": decision.title, "figures": figures})
                yield records.DecisionRecord.model_validate(vars(decision) | portable)

    def _notes(self) -> Iterator[records.NoteRecord]:
        def portable_id(run_id: int) -> int:
            return records.THIS_RUN if run_id == self._run.id else notes.NOT_BUNDLED

        for note in notes.list_notes(self._db):
            if note.run_id == self._run.id:
                view = {
                    name: list(map(self._redacted.renamed, values))
                    for name, values in notes.with_run_ids(note.view, portable_id).items()
                }
                portable = {"view": view, "title": self._redacted(note.title)}
                yield records.NoteRecord.model_validate(vars(note) | portable)
