"""Which facts each noise destroys: those that a clean summary has and the noisy one lacks."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import compress

import numpy as np

from store.records import Place
from sumcurve.analysis import figures
from sumcurve.analysis.frames import CLEAN, Level, at
from sumcurve.analysis.table import last_level
from sumcurve.library.results.case import detail_at
from sumcurve.library.results.study import Study
from sumcurve.pages.blocks import Block, Cell, Table
from sumcurve.pages.overview.results import Results
from sumcurve.pages.query import Link, level_key

FACTS = "facts"
_MOST_TOPICS = 40
_MOST_ROWS = 15


@dataclass
class _Count:
    """Of one fact in one condition."""

    summaries: int = 0
    """The noisy ones whose clean form has the fact."""
    losers: list[str] = field(default_factory=list)
    """The system of each of those that lacks it."""


def lost_facts(results: Results) -> Iterator[Block]:
    """The chosen noise is taken at the chosen level, and every other one at its last."""
    study = results.study
    if FACTS not in study.plan.metrics or results.level == CLEAN:
        return
    others = (last_level(study, n.name) for n in study.plan.noises if n.name != results.noise)
    levels, systems = [results.level, *others], [s for s in study.labels if s not in study.oracles]
    topics = _topics_that_lose_most(results, systems, levels)
    lost = [
        (topic, fact, counts)
        for topic in topics
        for fact, counts in _counts(results, topic, systems, levels).items()
        if any(count.losers for count in counts)
    ]
    if not lost:
        return
    lost.sort(key=lambda row: [len(count.losers) for count in row[2]], reverse=True)
    infos, rows = study.topic_infos(results.library.db), []
    for topic, fact, counts in lost[:_MOST_ROWS]:
        name = study.topics[topic]
        cells = (_cell(study, name, *each) for each in zip(levels, counts, strict=True))
        rows.append([Cell(infos[topic].facts[fact], note=name), *cells])
    key = "Counted over the summaries whose clean form has the fact."
    if len(lost) > _MOST_ROWS:
        key += f" These are the worst {_MOST_ROWS} of {len(lost):,}."
    if len(topics) < len(study.topics):
        key += f" Only the {_MOST_TOPICS} topics that lose most were searched."
    header = ["Fact", *(study.plan.condition_label(*level) for level in levels)]
    yield Table(header, rows, "Which facts the noise destroys", key, is_prose=True)


def _cell(study: Study, topic: str, level: Level, count: _Count) -> Cell:
    if not count.losers:
        return Cell("kept" if count.summaries else figures.MISSING)
    run, at_both = study.run.id, [level_key(*CLEAN), level_key(*level)]
    side = f"{run}:{count.losers[0]}"
    return Cell(
        f"lost in {len(count.losers)} of {count.summaries}",
        hover=", ".join(study.labels[system] for system in dict.fromkeys(count.losers)),
        link=Link.to("topic", run=run, metric=FACTS, side=side, at=at_both, topic=topic),
    )


def _topics_that_lose_most(results: Results, systems: list[str], levels: list[Level]) -> list[int]:
    metric = results.study.plan.metrics[FACTS]
    scores = results.library.scores(results.study, FACTS, metric.main_statistic)
    clean, *noisy = (at(scores, systems, *level).to_numpy() for level in (CLEAN, *levels))
    losses = np.nansum((clean - np.array(noisy)).clip(min=0), axis=(0, 1))
    return np.argsort(-losses, kind="stable")[:_MOST_TOPICS].tolist()


def _counts(
    results: Results, position: int, systems: list[str], levels: list[Level]
) -> dict[int, list[_Count]]:
    """For each fact of one topic, by its number: a count for each level."""
    plan = results.study.plan
    topic = results.chosen.whole.topics.index(results.study.topics[position])
    counts: dict[int, list[_Count]] = defaultdict(lambda: [_Count() for _ in levels])
    draws = [(n, seed) for n, level in enumerate(levels) for seed in range(plan.seeds_of(level[0]))]
    for system in systems:
        for sample in range(plan.samples_of(system)):
            clean = _ticks(results, Place(topic, system, *CLEAN, 0, sample))
            for column, seed in draws if any(clean) else ():
                noisy = _ticks(results, Place(topic, system, *levels[column], seed, sample))
                for fact in compress(range(len(noisy)), clean):
                    counts[fact][column].summaries += 1
                    if not noisy[fact]:
                        counts[fact][column].losers.append(system)
    return counts


def _ticks(results: Results, place: Place) -> list[bool]:
    return list(detail_at(results.library.db, results.study, place, FACTS).ticks)
