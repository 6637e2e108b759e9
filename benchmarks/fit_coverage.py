"""Refit learned-coverage's weights on a corpus, or cross-validate its parts there."""

import argparse
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from sumcurve.corpora.reading import read_corpus
from sumcurve.metrics.rouge.scorer import RougeScorer
from sumcurve.metrics.rouge.settings import PAPER_FLAGS, parse_flags
from sumcurve.noise.registry import ORIGINAL, perturb
from sumcurve.topic import Topic
from summarizers.budget import Budget
from summarizers.coverage import model
from summarizers.coverage.concepts import find_concepts
from summarizers.coverage.copies import votes
from summarizers.coverage.evidence import look_up
from summarizers.coverage.features import concept_features
from summarizers.coverage.focus import membership
from summarizers.coverage.model import Features, Models, Weights
from summarizers.coverage.system import select
from summarizers.cpsum.background import Background, open_background
from summarizers.denoise.survey import survey
from summarizers.text.keys import bigram_keys, term_keys
from summarizers.text.source import Source

Noise = tuple[str, float]

CLEAN: Noise = (ORIGINAL, 0)
TESTED_NOISES = [CLEAN, ("oversample", 5), ("near-duplicate", 5), ("off-topic", 5), ("speech", 1)]
FOLDS = 5
TEST_SEEDS = (1,)
BUDGET = Budget(words=100)


@dataclass(frozen=True)
class Parts:
    collapsing: bool = True
    gate: bool = True
    background: bool = True


ABLATIONS = {
    "Whole system": Parts(),
    "No background": Parts(background=False),
    "No collapsing of near-copies": Parts(collapsing=False),
    "No gate against intruders": Parts(gate=False),
}


class Example:
    """A topic under one noise, with all that the weights do not change."""

    def __init__(
        self, topic: Topic, noise: Noise, seed: int, corpus: Sequence[Topic], background: Background
    ) -> None:
        noisy = perturb(topic, *noise, seed, corpus)
        self.references = topic.references
        found = survey(Source(noisy.texts, topic.language))
        self.source = found.story
        self.concepts = find_concepts(self.source.distinct)
        self.evidence = look_up(background, self.concepts)
        self.votes, self.belongs = votes(self.source.distinct), membership(found)

    def features(self, parts: Parts) -> Features:
        say = self.votes if parts.collapsing else np.ones_like(self.votes)
        if parts.gate:
            say = say * self.belongs
        evidence = self.evidence if parts.background else None
        return concept_features(self.source, self.concepts, say, evidence)

    def shares(self) -> np.ndarray:
        """The share of the references that have each concept."""
        keys = map(term_keys, map(self.source.distinct.language.terms, self.references))
        held = [np.isin(self.concepts.keys, np.append(each, bigram_keys(each))) for each in keys]
        return np.mean(held, axis=0)

    def recalls(self, models: Models, parts: Parts) -> list[float]:
        features = self.features(parts)
        chances = model.chances(models, features, self.concepts.is_word, parts.background)
        chosen = select(self.source, self.concepts, chances, BUDGET)
        scorer = RougeScorer(self.references, parse_flags(PAPER_FLAGS))
        scores = scorer.score("\n".join(self.source.sentences[index] for index in chosen))
        return [score.recall for score in scores.values()]


def fit(clean: Sequence[Example], parts: Parts) -> Models:
    models = {}
    features = _joined([example.features(parts) for example in clean])
    shares = np.concatenate([example.shares() for example in clean])
    is_word = np.concatenate([example.concepts.is_word for example in clean])
    for kind, rows in (("words", is_word), ("pairs", ~is_word)):
        own = {name: values[rows] for name, values in features.items()}
        models[model.model_name(kind, parts.background)] = _regress(own, shares[rows])
    return models


def _joined(tables: list[Features]) -> Features:
    return {name: np.concatenate([table[name] for table in tables]) for name in tables[0]}


def _regress(features: Features, shares: np.ndarray) -> Weights:
    # A single word is both of its own ends, so some of its features repeat others.
    kept: Features = {}
    for name, values in features.items():
        if not any(np.array_equal(values, other) for other in kept.values()):
            kept[name] = values
    table = np.column_stack(list(kept.values()))
    # A share is one positive and one negative example, weighted.
    weights = np.concatenate([shares, 1 - shares])
    rows = np.flatnonzero(weights)
    fitted = LogisticRegression(solver="newton-cholesky", tol=1e-8).fit(
        table[rows % len(table)], rows < len(table), weights[rows]
    )
    found = np.append(fitted.coef_, fitted.intercept_).round(3).tolist()
    return dict(zip([*kept, model.BIAS], found, strict=True))


def ablation(corpus: list[Topic], topics: list[Example], background: Background) -> Iterator[str]:
    """A Markdown table. Each topic is scored by weights that were fitted without it."""
    models = {
        (parts, fold): fit([each for n, each in enumerate(topics) if n % FOLDS != fold], parts)
        for parts, fold in product(ABLATIONS.values(), range(FOLDS))
    }
    yield "| Noise | " + " | ".join(ABLATIONS) + " |"
    yield "|---" * (len(ABLATIONS) + 1) + "|"
    for noise in TESTED_NOISES:
        recalls = []
        for seed, (n, topic) in product([0] if noise == CLEAN else TEST_SEEDS, enumerate(corpus)):
            example = Example(topic, noise, seed, corpus, background)
            recalls.append([example.recalls(models[p, n % FOLDS], p) for p in ABLATIONS.values()])
        cells = [f"{one:.3f} / {two:.3f}" for one, two in np.mean(recalls, axis=0)]
        label = "Original" if noise == CLEAN else "`{}={}`".format(*noise)
        yield "| " + " | ".join([label, *cells]).replace("0.", ".") + " |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="DUC 2003, or any corpus that sumcurve reads")
    parser.add_argument("background", type=Path, help="the folder of a trained background")
    parser.add_argument("--ablate", action="store_true", help="print a table; leave the weights")
    arguments = parser.parse_args()
    corpus, background = read_corpus(arguments.corpus).topics, open_background(arguments.background)
    topics = [Example(topic, CLEAN, 0, corpus, background) for topic in corpus]
    if arguments.ablate:
        print(*ablation(corpus, topics, background), sep="\n")
    else:
        models = fit(topics, Parts(background=False)) | fit(topics, Parts())
        model.WEIGHTS.write_text(json.dumps(models, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
