"""The sides of a comparison, from what a user types, and the topics that two of them share."""

from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from store.connection import Database
from sumcurve.analysis.frames import Level
from sumcurve.engine.plan import PlannedSystem
from sumcurve.library.results.slices import subset
from sumcurve.library.results.study import Study
from sumcurve.metrics.metric import Metric
from summarizers.errors import InputError, unknown


@dataclass(frozen=True, eq=False)
class Side:
    """One system of one run."""

    study: Study
    system: str

    @cached_property
    def key(self) -> str:
        """As URLs have it."""
        return f"{self.study.run.id}:{self.system}"

    @property
    def label(self) -> str:
        return self.study.labels[self.system]

    @property
    def is_oracle(self) -> bool:
        return self.system in self.study.oracles

    @property
    def planned(self) -> PlannedSystem | None:
        """None if its summaries were imported."""
        return next((each for each in self.study.plan.systems if each.spec == self.system), None)

    def answers_at(self, level: Level) -> int:
        """How many it should have for each topic: its seeds times its samples."""
        return self.study.plan.seeds_of(level[0]) * self.study.plan.samples_of(self.system)

    @property
    def age_order(self) -> tuple[str, int, str]:
        """Older runs sort first. Ids alone would not do, since a loaded run gets a new one."""
        return self.study.run.created, self.study.run.id, self.system

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Side) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)


def sides_of(study: Study) -> list[Side]:
    return [Side(study, system) for system in study.labels]


def side_names(sides: Sequence[Side]) -> dict[Side, str]:
    """Where the sides come from several runs, each also has its run's name."""
    runs = run_names([side.study for side in sides])
    if len(runs) == 1:
        return {side: side.label for side in sides}
    return {side: f"{side.label} ({runs[side.study.run.id]})" for side in sides}


def run_names(studies: Sequence[Study]) -> dict[int, str]:
    """By id. A name that two of the runs have is followed by the id."""
    names = {study.run.id: study.run.name for study in studies}
    taken = list(names.values())
    return {n: name if taken.count(name) == 1 else f"{name}, run {n}" for n, name in names.items()}


def find_side(study: Study, typed: str) -> Side:
    """A system by the name that its results carry, or by its label on the pages."""
    by_label = {label.lower(): system for system, label in study.labels.items()}
    system = typed.strip() if typed.strip() in study.labels else by_label.get(typed.strip().lower())
    if system is None:
        raise InputError(f"In run {study.run.id}: {unknown('system', typed, study.labels)}")
    return Side(study, system)


def find_levels(study: Study, typed: Sequence[str]) -> list[Level]:
    """`speech` is all of the run's levels of it; `speech=0.5,1` and `ocr=5%` are some."""
    found: list[Level] = []
    for text in typed:
        noise, _, listed = (part.strip() for part in text.partition("="))
        spellings = {
            spelling: (noise, level)
            for name, level in study.levels
            if name == noise
            for spelling in (f"{level:g}", str(level), study.plan.level_label(name, level))
        }
        if not spellings:
            raise unknown("noise", noise, dict.fromkeys(name for name, _ in study.levels))
        for part in listed.replace("x", "×").split(",") if listed else spellings:
            if part.strip() not in spellings:
                levels = ", ".join(dict.fromkeys(f"{n:g}" for _, n in spellings.values()))
                raise InputError(f"Run {study.run.id} has {noise} at {levels}, not at '{part}'.")
            found.append(spellings[part.strip()])
    return list(dict.fromkeys(found))


def find_metrics(
    known: dict[str, Metric], typed: Sequence[str], statistic: str | None = None
) -> list[Metric]:
    """The metrics with these names, in any case, or else all. One of them must have `statistic`."""
    folded = {name.lower(): name for name in known}
    names = [name if name in known else folded.get(name.strip().lower(), name) for name in typed]
    for name in names:
        if name not in known:
            raise unknown("metric", name, known)
    metrics = [known[name] for name in dict.fromkeys(names or known)]
    offered = list(dict.fromkeys(name for metric in metrics for name in metric.statistics))
    if statistic is not None and statistic not in offered:
        raise unknown("field", statistic, offered)
    return metrics


def partners(db: Database, ours: Study, theirs: Study) -> np.ndarray:
    """For each of our topics, the position of theirs with the same text, or -1. One to one.

    A topic is known by its documents and references, whatever it is called.
    """
    if ours.run.corpus_id == theirs.run.corpus_id and ours.topics == theirs.topics:
        return np.arange(len(ours.topics))
    own_keys, their_keys = (
        [(topic.documents_hash + topic.references_hash, topic.name) for topic in s.topic_infos(db)]
        for s in (ours, theirs)
    )
    unclaimed = {key: position for position, key in enumerate(their_keys)}
    # Among topics with one text, those with the same id also had the same noise.
    found = [unclaimed.pop(key, -1) for key in own_keys]
    spare: dict[str, deque[int]] = defaultdict(deque)
    for (text, _), position in unclaimed.items():
        spare[text].append(position)
    for number, (text, _) in enumerate(own_keys):
        if found[number] < 0 and spare[text]:
            found[number] = spare[text].popleft()
    return np.array(found, dtype=int)


def filtered_like(db: Database, study: Study, filtered: Study) -> Study:
    """Another run's topics under a filter. The filtered run's corpus decides which pass."""
    if not filtered.where:
        return study
    if study.run.id == filtered.run.id:
        return filtered
    positions = partners(db, filtered, study)
    return subset(study, sorted(positions[positions >= 0].tolist()), filtered.where)
