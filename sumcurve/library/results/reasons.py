"""What a judge said of the summaries that it liked least."""

import heapq
from collections.abc import Iterator
from typing import NamedTuple

from store.connection import Database
from store.corpora import topic_names
from store.records import unpack
from store.results import scorer_values
from sumcurve.engine.plan import PlannedScorer
from sumcurve.library.results.study import Study
from sumcurve.metrics.detail import Detail


class Reason(NamedTuple):
    system: str
    topic: str
    level: tuple[str, float]
    score: float
    reason: str


def lowest_with_reasons(
    db: Database, study: Study, judge: PlannedScorer, most: int
) -> Iterator[Reason]:
    """At most `most` for each system, among the study's topics."""
    names, shown = topic_names(db, study.run.corpus_id), set(study.topics)
    for system in study.labels:
        scored = (
            (score, place, values.detail)
            for place, values in scorer_values(db, study.run.id, judge.spec, system)
            if values.detail and names[place.topic] in shown
            if (score := values.numbers[0]) is not None
        )
        for score, place, detail in heapq.nsmallest(most, scored):
            reason = Detail.read(unpack(detail)).reason
            yield Reason(system, names[place.topic], (place.noise, place.level), score, reason)
