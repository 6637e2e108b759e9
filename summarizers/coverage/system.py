"""Estimate what a reference will say, and cover as much of it as the budget allows."""

from itertools import chain
from pathlib import Path

import numpy as np

from summarizers.budget import Budget
from summarizers.coverage import model
from summarizers.coverage.concepts import Concepts, find_concepts
from summarizers.coverage.copies import votes
from summarizers.coverage.evidence import look_up
from summarizers.coverage.features import concept_features
from summarizers.coverage.focus import subject_features
from summarizers.coverage.reasons import reasons
from summarizers.coverage.search import Worth, choose
from summarizers.cpsum.background import open_background
from summarizers.extract import Extract
from summarizers.selection import take
from summarizers.text.source import Source

OTHER_LANGUAGE = "The background is in another language, so learned-coverage did not use it."
_WORD_WEIGHT = 0.5
# References repeat a concept about this many times as often as they have it at all.
_WORD_REPEATS, _PAIR_REPEATS = 0.75, 0.4


def summarize(source: Source, budget: Budget, background: Path | None) -> Extract:
    distinct, models = source.distinct, model.shipped()
    concepts = find_concepts(distinct)
    evidence, warnings = None, []
    if background:
        learned = open_background(background)
        if learned.language == distinct.language.code:
            evidence = look_up(learned, concepts)
        else:
            warnings.append(OTHER_LANGUAGE)
    say = votes(distinct)
    say *= model.membership(models, subject_features(distinct, say))
    features = concept_features(source, concepts, say, evidence)
    chances = model.chances(models, features, concepts.is_word, evidence is not None)
    indices = select(source, concepts, chances, budget)
    rows = source.rows[indices].tolist()
    return Extract(indices, reasons(rows, distinct, concepts, chances, budget), warnings=warnings)


def select(source: Source, concepts: Concepts, chances: np.ndarray, budget: Budget) -> list[int]:
    """Sentences without terms, and then copies, are taken only if the budget needs them."""
    worth = Worth(
        chances * np.where(concepts.is_word, _WORD_WEIGHT, 1),
        chances * np.where(concepts.is_word, _WORD_REPEATS, _PAIR_REPEATS),
    )
    chosen = source.indices_of(choose(source.distinct, concepts, worth, budget))
    spare = chain(source.first_index.tolist(), np.argsort(source.rows, kind="stable").tolist())
    return take(source, dict.fromkeys(chain(chosen, spare)), budget)
