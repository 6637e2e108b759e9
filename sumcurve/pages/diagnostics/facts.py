"""Which facts each noise destroys: those that a clean summary has and the noisy one lacks."""

from collections import Counter
from collections.abc import Iterator
from itertools import product

import numpy as np

from store.records import Place, unpack
from store.results import get_values
from sumcurve.analysis import figures
from sumcurve.analysis.compare import CLEAN
from sumcurve.analysis.frames import Level, at
from sumcurve.analysis.table import last_level
from sumcurve.metrics.detail import Detail
from sumcurve.pages.blocks import Block, Cell, Table, Text
from sumcurve.pages.overview.results import Results
from sumcurve.pages.query import Link, level_key

FACTS = "facts"
_MOST_TOPICS = 40
_MOST_ROWS = 15


def lost_facts(results: Results) -> Iterator[Block]:
    """The chosen noise is taken at the chosen level, and every other one at its last."""
    study, chosen_level = results.study, results.level
    if FACTS not in study.plan.metrics or chosen_level == CLEAN:
        return
    others = (last_level(study, n.name) for n in study.plan.noises if n.name != results.noise)
    levels, systems = [chosen_level, *others], [s for s in study.labels if s not in study.oracles]
    topics = _topics_that_lose_most(results, systems, levels)
    had, lost = Counter[tuple[int, int, Level]](), Counter[tuple[int, int, Level]]()
    losers: dict[tuple[int, int, Level], dict[str, None]] = {}
    for position, system, level in product(topics, systems, levels):
        for fact, is_lost in _kept_or_lost(results, position, system, level):
            had[position, fact, level] += 1
            if is_lost:
                lost[position, fact, level] += 1
                losers.setdefault((position, fact, level), {})[system] = None
    ranked = sorted({key[:2] for key in lost}, key=lambda f: ([-lost[*f, n] for n in levels], f))
    if not ranked:
        return

    def cell(position: int, fact: int, level: Level) -> Cell | Text:
        if (key := (position, fact, level)) not in lost:
            return "kept" if had[key] else figures.MISSING
        who = list(losers[key])
        link = Link.to(
            "topic",
            run=study.run.id,
            metric=FACTS,
            side=f"{study.run.id}:{who[0]}",
            at=[level_key(*CLEAN), level_key(*level)],
            topic=study.topics[position],
        )
        hover = ", ".join(study.labels[system] for system in who)
        return Cell(f"lost in {lost[key]} of {had[key]}", hover=hover, link=link)

    infos = study.topic_infos(results.library.db)
    rows = [
        [Cell(infos[n].facts[fact], note=study.topics[n]), *(cell(n, fact, at) for at in levels)]
        for n, fact in ranked[:_MOST_ROWS]
    ]
    key = "Counted over the summaries whose clean form has the fact."
    if len(ranked) > _MOST_ROWS:
        key += f" These are the worst {_MOST_ROWS} of {len(ranked):,}."
    if len(topics) < len(study.topics):
        key += f" Only the {_MOST_TOPICS} topics that lose most were searched."
    header = ["Fact", *(study.plan.condition_label(*level) for level in levels)]
    yield Table(header, rows, "Which facts the noise destroys", key)


def _topics_that_lose_most(results: Results, systems: list[str], levels: list[Level]) -> list[int]:
    metric = results.study.plan.metrics[FACTS]
    scores = results.library.scores(results.study, FACTS, metric.main_statistic)
    clean, *noisy = (at(scores, systems, *level).to_numpy() for level in (CLEAN, *levels))
    losses = np.nansum((clean - np.array(noisy)).clip(min=0), axis=(0, 1))
    return np.argsort(-losses, kind="stable")[:_MOST_TOPICS].tolist()


def _kept_or_lost(
    results: Results, position: int, system: str, level: Level
) -> Iterator[tuple[int, bool]]:
    """For each noisy summary: the number of each fact of the clean one, and whether it is lost."""
    plan = results.study.plan
    topic = results.chosen.whole.topics.index(results.study.topics[position])
    for sample in range(plan.samples_of(system)):
        clean = _ticks(results, Place(topic, system, *CLEAN, 0, sample))
        for seed in range(plan.seeds_of(level[0])):
            noisy = _ticks(results, Place(topic, system, *level, seed, sample))
            pairs = enumerate(zip(clean, noisy, strict=False))
            yield from ((fact, not after) for fact, (before, after) in pairs if before)


def _ticks(results: Results, place: Place) -> list[bool]:
    scorer = results.study.plan.scorer_of(FACTS).spec
    values = get_values(results.library.db, results.study.run.id, place, scorer)
    return list(Detail.read(unpack(values.detail)).ticks) if values and values.detail else []
