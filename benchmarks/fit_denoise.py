"""Refit the weights with which the denoiser judges sentences."""

import argparse
import json
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler

from benchmarks.mixtures import Mixer, Mixture, articles
from sumcurve.corpora.reading import read_corpus
from sumcurve.topic import Topic
from summarizers.denoise import belonging
from summarizers.denoise.belonging import BIAS, Round
from summarizers.denoise.clues import REPEATED, Clues
from summarizers.denoise.survey import survey
from summarizers.text.source import Source

ROUNDS, UNITS, ARTICLES = 3, 12, 1000
# Each noise, and its weight. Copies and garbled text are there to show what is not a stray.
NOISES: list[tuple[Callable[[Mixer], Mixture], float]] = [
    (Mixer.clean, 4),
    (lambda mixer: mixer.stray_sentences(0.3), 1),
    (lambda mixer: mixer.stray_sentences(1), 2),
    (lambda mixer: mixer.stray_sentences(1, topics=6), 0.5),
    (lambda mixer: mixer.stray_sentences(4), 1),
    (lambda mixer: mixer.repeated_lines(0.4), 1),
    (lambda mixer: mixer.repeated_lines(2), 1),
    (lambda mixer: mixer.near_copies(1), 1),
    (lambda mixer: mixer.simulated("near-duplicate", 3), 0.5),
    (lambda mixer: mixer.simulated("speech", 1), 0.5),
]
# A repeated line stands for many sentences.
_REPEATED_STRAY_WEIGHT = 5


class Example(NamedTuple):
    clues: Clues
    is_own: np.ndarray
    weights: np.ndarray


def example(mixture: Mixture, language: str, weight: float) -> Example:
    story, indices, _, _, family = survey(Source(mixture.documents, language))
    clues = Clues(story, family, story.copies)
    own = np.bincount(clues.line_of_row[story.rows], np.array(mixture.is_own)[indices])
    is_own = own >= clues.repeats / 2
    extra = np.where(~is_own & (clues.repeats >= REPEATED), _REPEATED_STRAY_WEIGHT, 1)
    return Example(clues, is_own, weight * extra / len(is_own))


def examples(clusters: list[Topic], singles: list[Topic]) -> Iterator[Example]:
    """Topics of many documents and single articles weigh the same in all."""
    chance = Random(0)
    for seed, (noise, weight) in enumerate(NOISES):
        for topic in clusters:
            for donors in (clusters, singles):
                mixture = noise(Mixer(topic, donors, 2 * seed + (donors is singles)))
                yield example(mixture, topic.language, weight / len(clusters) / 2)
        sample = chance.sample(singles, min(len(singles), round(250 * weight)))
        for topic in sample:
            yield example(noise(Mixer(topic, singles, seed)), topic.language, weight / len(sample))
    for topic in singles:
        for text, weight in _loose_texts(topic, chance.choice(singles), chance):
            clean = Mixture([text], [True] * len(text))
            yield example(clean, topic.language, weight / len(singles))


def _loose_texts(topic: Topic, other: Topic, chance: Random) -> Iterator[tuple[list[str], float]]:
    """Texts whose sentences have little in common, and of which none may go for that."""
    own = topic.sentences
    yield own[: chance.randint(4, 10)], 1
    if len(own) >= 30:
        yield chance.sample(own, len(own) // 2), 4
    if (size := min(len(own), len(other.sentences))) >= 15:
        yield own[:size] + other.sentences[:size], 1


def fit(cases: list[Example]) -> list[Round]:
    """Each round learns from the chances that the one before gives."""
    is_own = np.concatenate([case.is_own for case in cases])
    weights = np.concatenate([case.weights for case in cases])
    # Light rows are many, so a sample of them stands for all.
    odds = (weights / weights.mean()).clip(max=1)
    rows = np.random.default_rng(0).random(len(odds)) < odds
    weights = (weights / odds)[rows]
    chances, rounds = [case.clues.first_guess() for case in cases], []
    for _ in range(ROUNDS):
        features = [case.clues.given(each) for case, each in zip(cases, chances, strict=True)]
        table = {name: np.concatenate([f[name] for f in features])[rows] for name in features[0]}
        rounds.append(_network(table, is_own[rows], weights / weights.mean()))
        chances = [belonging.refined(rounds[-1], each) for each in features]
    return rounds


def _network(features: dict[str, np.ndarray], is_own: np.ndarray, weights: np.ndarray) -> Round:
    scaler = StandardScaler()
    table = scaler.fit_transform(np.column_stack(list(features.values())))
    network = MLPClassifier([UNITS], "tanh", solver="lbfgs", alpha=15, max_iter=200, random_state=0)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        network.fit(table, is_own, weights)
    hidden = network.coefs_[0] / scaler.scale_[:, None]
    hidden = np.vstack([hidden, network.intercepts_[0] - scaler.mean_ @ hidden])
    return {
        "hidden": dict(zip([*features, BIAS], hidden.round(3).tolist(), strict=True)),
        "output": network.coefs_[1].ravel().round(3).tolist(),
        "bias": network.intercepts_[1].round(3).item(),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="DUC 2003, or other topics of many documents")
    parser.add_argument("articles", type=Path, help="a Parquet file of CNN/DailyMail")
    given = parser.parse_args()
    cases = examples(read_corpus(given.corpus).topics, articles(given.articles, ARTICLES))
    rounds = ",\n".join(map(json.dumps, fit(list(cases))))
    belonging.WEIGHTS.write_text(f"[\n{rounds}\n]\n".replace("], ", "],\n "), encoding="utf-8")


if __name__ == "__main__":
    main()
