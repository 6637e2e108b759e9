"""Two sides' summaries of one input, as a voter or a judge reads them."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from store.connection import Database
from store.corpora import get_topic, topic_names
from store.records import Place
from store.results import get_summary, get_values
from store.runs import get_run
from store.votes import BallotSide, Question
from sumcurve.engine.plan import plan_of
from sumcurve.summary import Summary
from sumcurve.systems.long_input import pieces_of

Level = tuple[str, float]
TopicIds = tuple[str, str]
"""One topic's id in A's run, and in B's."""


class Pair(NamedTuple):
    source: list[str]
    """The topic's documents without noise, since that is what a summary must be true to."""
    a: str
    b: str
    """Empty if the system refused, or its answer held no summary."""


class Pairs:
    """The pairs that two sides have in one condition. Both runs must still exist."""

    def __init__(self, db: Database, a: BallotSide, b: BallotSide, level: Level) -> None:
        self._a, self._b = _Summaries(db, a, level), _Summaries(db, b, level)

    def questions(self, topic: TopicIds) -> list[Question]:
        """One for each seed and sample of which both have an answer."""
        found = []
        for seed in range(min(self._a.seeds, self._b.seeds)):
            ours, theirs = self._a.samples(topic[0], seed), self._b.samples(topic[1], seed)
            found += [Question(*topic, seed, *samples) for samples in _matched(ours, theirs)]
        return found

    def read(self, question: Question) -> Pair:
        a, b = self._places(question)
        return Pair(self._a.source(a), self._a.text(a) or "", self._b.text(b) or "")

    def values(self, question: Question) -> tuple[dict[str, float], dict[str, float]]:
        """For A's summary and for B's, each metric's main value."""
        a, b = self._places(question)
        return dict(self._a.values(a)), dict(self._b.values(b))

    def _places(self, question: Question) -> tuple[Place, Place]:
        return (
            self._a.place(question.a_topic, question.seed, question.a_sample),
            self._b.place(question.b_topic, question.seed, question.b_sample),
        )


def _running_text(sentences: list[str]) -> str:
    """In the lines that a model is sent: a turn, a bullet and a heading each begin one."""
    return "".join(pieces_of([sentences])).strip() if sentences else ""


def _matched(ours: list[int], theirs: list[int]) -> Iterable[tuple[int, int]]:
    """A system that never varies has one sample, which meets each of the other's."""
    if len(ours) == 1 or len(theirs) == 1:
        return [(a, b) for a in ours for b in theirs]
    return zip(ours, theirs, strict=False)


class _Summaries:
    def __init__(self, db: Database, side: BallotSide, level: Level) -> None:
        assert side.run_id is not None
        self._db, self._run, self._system = db, get_run(db, side.run_id), side.system
        self._level, self._plan = level, plan_of(self._run)
        self._positions = {name: n for n, name in enumerate(topic_names(db, self._run.corpus_id))}
        self.seeds = self._plan.seeds_of(level[0])

    def place(self, topic: str, seed: int, sample: int) -> Place:
        return Place(self._positions[topic], self._system, *self._level, seed, sample)

    def samples(self, topic: str, seed: int) -> list[int]:
        """Those that did not fail."""
        numbers = range(self._plan.samples_of(self._system))
        return [n for n in numbers if self.text(self.place(topic, seed, n)) is not None]

    def text(self, place: Place) -> str | None:
        stored = get_summary(self._db, self._run.id, place)
        if stored is None or stored.error is not None:
            return None
        return _running_text(Summary.read(stored).sentences)

    def values(self, place: Place) -> Iterator[tuple[str, float]]:
        for scorer in self._plan.scorers:
            if stored := get_values(self._db, self._run.id, place, scorer.spec):
                named = scorer.named(list(stored.numbers))
                for metric in scorer.metrics:
                    if metric.main_statistic in named.get(metric.name, {}):
                        yield metric.name, named[metric.name][metric.main_statistic]

    def source(self, place: Place) -> list[str]:
        topic = get_topic(self._db, self._run.corpus_id, place.topic)
        return list(map(_running_text, topic.documents))
