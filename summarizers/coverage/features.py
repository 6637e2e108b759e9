"""What the topic, and a background if there is one, say about each concept. Never position."""

import numpy as np
from scipy import sparse

from summarizers.coverage.concepts import Concepts
from summarizers.coverage.dangling import QUOTATION_MARK
from summarizers.coverage.evidence import Evidence
from summarizers.coverage.focus import closeness
from summarizers.coverage.model import Features
from summarizers.text.source import Source

# Added to a topic's size, so that weights fitted on ten articles also hold for a single one.
_EXTRA_SENTENCES, _EXTRA_DOCUMENTS = 50, 5
# A topic larger than any that the weights were fitted on is counted as a sample of this size.
_MOST_VOTES = 500
# One sentence of middling closeness is nearly enough for its document to count.
_SATURATION = 3


def concept_features(
    source: Source, concepts: Concepts, votes: np.ndarray, evidence: Evidence | None
) -> Features:
    distinct, holders = source.distinct, concepts.holders
    close = closeness(distinct, votes)
    documents = _documents(source, concepts, votes * close)
    documents /= len(source.documents) + _EXTRA_DOCUMENTS
    votes = votes * min(1, _MOST_VOTES / votes.sum())
    focused = votes * close
    sentences, close_sentences = holders @ votes, holders @ focused
    features = {
        "sentences": np.log(sentences + 0.1),
        "close sentences": np.log(close_sentences + 0.01),
        "documents": documents,
        "log documents": np.log(documents + 0.01),
        "closeness": close_sentences / sentences,
        "topic size": np.full(len(concepts), np.log(focused.sum() + _EXTRA_SENTENCES)),
    }
    of_words = {
        "stop": distinct.is_stop.astype(float),
        "idf": distinct.idf,
        "close sentences": features["close sentences"],
    }
    for name, values in of_words.items():
        ends = values[concepts.first], values[concepts.last]
        features[f"least {name}"], features[f"most {name}"] = np.minimum(*ends), np.maximum(*ends)

    def mean_of_pairs(values: np.ndarray) -> np.ndarray:
        return (values * ~concepts.is_word) @ holders / (distinct.counts.sum(axis=1) + 1)

    of_sentences = {
        "in quotations": np.array([bool(QUOTATION_MARK.search(text)) for text in distinct.texts]),
        "among repeated pairs": mean_of_pairs(np.log(sentences.clip(min=1))),
    }
    if evidence:
        features |= {"lift": evidence.lift, "familiarity": evidence.familiarity}
        of_sentences["among lifted pairs"] = mean_of_pairs(evidence.lift)
    for name, values in of_sentences.items():
        features[name] = holders @ (focused * values) / close_sentences
    return features


def _documents(source: Source, concepts: Concepts, weights: np.ndarray) -> np.ndarray:
    """How many documents hold each concept. A sentence found in several is shared out."""
    places = sparse.csr_array((np.ones(len(source)), (source.rows, source.document_numbers))).sign()
    shares = places * (weights / places.sum(axis=1))[:, None]
    held = concepts.holders @ shares.tocsr()
    held.data = -np.expm1(-_SATURATION * held.data)
    return held.sum(axis=1)
