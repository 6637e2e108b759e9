"""A run's topics, grouped by the corpus's other columns and by the length of their documents."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from store.connection import Database
from store.records import TopicInfo
from store.tallies import Query
from sumcurve.engine.plan import Plan
from sumcurve.library.results.study import Study
from summarizers.errors import InputError, unknown

_LENGTH = "length"
_VALUES_LISTED = 20
_UNLIKE_LENGTHS = 1.2


class Slice(NamedTuple):
    column: str
    value: str
    about: str
    """For a third by length, its range of words."""
    positions: list[int]
    """Among the study's topics."""

    @property
    def key(self) -> str:
        """As `--where` and the URL have it."""
        return f"{self.column}={self.value}"

    @property
    def label(self) -> str:
        return f"{self.column}: {self.value or '(empty)'}{self.about}"


@dataclass(frozen=True, eq=False, kw_only=True)
class SlicedStudy(Study):
    """Some of a run's topics, as if it had no others."""

    whole: Study
    positions: list[int] = field(repr=False)

    @cached_property
    def plan(self) -> Plan:
        def absent(positions: list[int]) -> list[int]:
            return np.flatnonzero(np.isin(self.positions, positions)).tolist()

        noises = [replace(noise, absent=absent(noise.absent)) for noise in self.whole.plan.noises]
        return replace(self.whole.plan, topics=len(self.positions), noises=noises)

    def topic_infos(self, db: Database) -> list[TopicInfo]:
        infos = self.whole.topic_infos(db)
        return [infos[position] for position in self.positions]

    def outcomes(self, db: Database) -> pd.DataFrame:
        by_topic = self.outcomes_by_topic(db)
        return pd.DataFrame({n: each.sum(axis=1) for n, each in by_topic.items()}).astype(int)

    def scored_cells(
        self, db: Database, metric: str, system: str, level: tuple[str, float], position: int
    ) -> set[tuple[int, int]]:
        return self.whole.scored_cells(db, metric, system, level, self.positions[position])

    def _frames(self, db: Database, query: Query, *columns: str) -> list[pd.DataFrame]:
        frames = self.whole._frames(db, query, *columns)
        return [frame.iloc[:, self.positions].dropna(how="all") for frame in frames]


def telling_slices(db: Database, study: Study) -> list[Slice]:
    """`slices_of`, without the thirds by length where all topics are about as long."""
    slices = slices_of(db, study)
    short, long = np.quantile([topic.words for topic in study.topic_infos(db)], [1 / 6, 5 / 6])
    return slices if long >= _UNLIKE_LENGTHS * short else [s for s in slices if not s.about]


def slices_of(db: Database, study: Study) -> list[Slice]:
    """Column by column, the largest first. The thirds by length are those of the whole run."""
    if isinstance(study, SlicedStudy):
        numbers = {position: number for number, position in enumerate(study.positions)}
        found = (
            each._replace(positions=[numbers[n] for n in each.positions if n in numbers])
            for each in slices_of(db, study.whole)
        )
        return [each for each in found if each.positions]
    infos, slices = study.topic_infos(db), []
    columns = dict.fromkeys(column for topic in infos for column in topic.fields)
    for column in columns:
        groups = defaultdict(list)
        for position, topic in enumerate(infos):
            groups[topic.fields.get(column, "")].append(position)
        by_size = sorted(groups.items(), key=lambda group: -len(group[1]))
        slices += [Slice(column, value, "", positions) for value, positions in by_size]
    name = f"document {_LENGTH}" if _LENGTH in columns else _LENGTH
    return [*_thirds(name, np.array([topic.words for topic in infos])), *slices]


def sliced(db: Database, study: Study, where: Sequence[str]) -> Study:
    """The topics that have, in each column named, one of the values named for it."""
    if not where:
        return study
    slices = slices_of(db, study)
    by_column: dict[str, dict[str, Slice]] = defaultdict(dict)
    for each in (_find(slices, text) for text in where):
        by_column[each.column][each.value] = each
    allowed = [{n for each in own.values() for n in each.positions} for own in by_column.values()]
    about = ", and ".join(
        f"{column} is "
        + " or ".join(each.label.removeprefix(f"{column}: ") for each in own.values())
        for column, own in by_column.items()
    )
    if not (positions := sorted(set.intersection(*allowed))):
        raise InputError(f"Run {study.run.id} has no topic where {about}.")
    return subset(study, positions, about)


def subset(study: Study, positions: list[int], where: str) -> Study:
    topics = [study.topics[position] for position in positions]
    return SlicedStudy(study.run, topics, where, whole=study, positions=positions)


def _thirds(column: str, words: np.ndarray) -> list[Slice]:
    """Topics of one length stay together, so a third may be larger than another, or empty."""
    thirds = np.searchsorted(np.quantile(words, [1 / 3, 2 / 3]), words)
    slices = []
    for number, value in enumerate(("short", "medium", "long")):
        if len(own := words[thirds == number]):
            about = f" ({own.min():,} to {own.max():,} words)"
            slices.append(Slice(column, value, about, np.flatnonzero(thirds == number).tolist()))
    return slices


def _find(slices: list[Slice], typed: str) -> Slice:
    column, has_value, value = (part.strip() for part in typed.partition("="))
    found = [each for each in slices if each.key == typed]
    found = found or [each for each in slices if each.key.lower() == f"{column}={value}".lower()]
    if len(found) == 1:
        return found[0]
    if not has_value:
        raise InputError(f"Write '{typed}' as FIELD=VALUE, such as '{slices[0].key}'.")
    values = [each.value for each in found or slices if each.column.lower() == column.lower()]
    if not values:
        raise unknown("column", column, dict.fromkeys(each.column for each in slices))
    listed = ", ".join(values[:_VALUES_LISTED])
    if len(values) > _VALUES_LISTED:
        listed += f", and {len(values) - _VALUES_LISTED:,} more"
    raise InputError(f"No topic's {column} is '{value}'. Choose from: {listed}.")
