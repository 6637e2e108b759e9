"""Estimate what a reference will say, and cover as much of it as the budget allows."""

from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from summarizers.budget import Budget
from summarizers.coverage import model
from summarizers.coverage.concepts import Concepts, find_concepts
from summarizers.coverage.copies import votes
from summarizers.coverage.evidence import Evidence, look_up
from summarizers.coverage.features import concept_features
from summarizers.coverage.focus import membership
from summarizers.coverage.readable import readable_summary
from summarizers.coverage.reasons import reasons
from summarizers.coverage.search import Worth, choose
from summarizers.cpsum.background import open_background
from summarizers.denoise.survey import Survey, survey
from summarizers.extract import Extract
from summarizers.selection import take
from summarizers.text.source import Source

OTHER_LANGUAGE = "The background is in another language, so learned-coverage did not use it."
OTHER_STORIES = "Some documents seem to be about another story, so learned-coverage left them out."
OVER_BUDGET = "No whole sentence fits the budget, so the summary is longer."
_WORD_WEIGHT = 0.5
# References repeat a concept about this many times as often as they have it at all.
_WORD_REPEATS, _PAIR_REPEATS = 0.75, 0.4


class Estimate(NamedTuple):
    found: Survey
    belongs: np.ndarray
    """For each row of the story."""
    concepts: Concepts
    chances: np.ndarray
    warnings: list[str]


def estimate(source: Source, background: Path | None) -> Estimate:
    found = survey(source)
    concepts = find_concepts(found.story.distinct)
    evidence, warnings = _consult(background, concepts, source.language)
    belongs = membership(found)
    say = votes(found.story.distinct) * belongs
    features = concept_features(found.story, concepts, say, evidence)
    chances = model.chances(model.shipped(), features, concepts.is_word, evidence is not None)
    return Estimate(found, belongs, concepts, chances, warnings)


def summarize(source: Source, budget: Budget, background: Path | None, readable: bool) -> Extract:
    found, belongs, concepts, chances, warnings = estimate(source, background)
    story, distinct = found.story, found.story.distinct
    if readable:
        chosen = readable_summary(found, belongs, concepts, worth_of(concepts, chances), budget)
        if budget.words and distinct.lengths[story.rows[chosen]].sum() > budget.words:
            warnings.append(OVER_BUDGET)
    else:
        chosen = select(story, concepts, chances, budget)
    why = reasons(story.rows[chosen].tolist(), distinct, concepts, chances, budget)
    indices = found.indices[chosen].tolist()
    if not readable:
        # As with every system, the budget is filled while there is text.
        indices = take(source, dict.fromkeys(chain(indices, range(len(source)))), budget)
    if len(story) < len(source) and len(indices) == len(chosen):
        warnings.append(OTHER_STORIES)
    return Extract(indices, why + [[] for _ in indices[len(chosen) :]], warnings=warnings)


def select(source: Source, concepts: Concepts, chances: np.ndarray, budget: Budget) -> list[int]:
    """Sentences without terms, and then copies, are taken only if the budget needs them."""
    rows = choose(source.distinct, concepts, worth_of(concepts, chances), budget)
    spare = chain(source.first_index.tolist(), np.argsort(source.rows, kind="stable").tolist())
    return take(source, dict.fromkeys(chain(source.indices_of(rows), spare)), budget)


def worth_of(concepts: Concepts, chances: np.ndarray) -> Worth:
    return Worth(
        chances * np.where(concepts.is_word, _WORD_WEIGHT, 1),
        chances * np.where(concepts.is_word, _WORD_REPEATS, _PAIR_REPEATS),
    )


def _consult(
    background: Path | None, concepts: Concepts, language: str
) -> tuple[Evidence | None, list[str]]:
    if background is None:
        return None, []
    learned = open_background(background)
    if learned.language != language:
        return None, [OTHER_LANGUAGE]
    return look_up(learned, concepts), []
