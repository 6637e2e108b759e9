"""Where each sentence came from, for noise that kept no record: a user's function, or a variant."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from sumcurve.backends.component import library_versions
from sumcurve.noise.adding.growth import size_reached
from sumcurve.noise.alignment.by_order import trace_by_order
from sumcurve.noise.alignment.by_text import trace_by_text
from sumcurve.noise.detokenizing import detokenized
from sumcurve.noise.model import EDITED, INJECTED, KEPT, NoisyTopic
from sumcurve.noise.spoken import WORD_ERROR_RATE
from sumcurve.topic import Topic, digest
from summarizers.text.sentences import clean

_VERSION = 1


def alignment_version() -> str:
    """Part of such an input's key. Raise `_VERSION` when provenance changes."""
    return digest(_VERSION, library_versions("rapidfuzz"))


def aligned(topic: Topic, documents: Sequence[Sequence[str]]) -> NoisyTopic:
    """`documents` rewrite `detokenized(topic)`, and may move, repeat, drop, cut, edit and add."""
    return _aligned(detokenized(topic), _tidied(topic, documents))[0]


def aligned_variant(topic: Topic, documents: Sequence[Sequence[str]]) -> NoisyTopic:
    """`documents` are a second version of the topic, such as a recogniser's transcript."""
    noisy, rate = _aligned(detokenized(topic), detokenized(_tidied(topic, documents)))
    return replace(noisy, achieved={WORD_ERROR_RATE: rate} | noisy.achieved)


def _tidied(topic: Topic, documents: Sequence[Sequence[str]]) -> Topic:
    """No sentence is empty or holds a line break."""
    return replace(topic, documents=[list(filter(None, map(clean, d))) for d in documents])


def _aligned(topic: Topic, rewritten: Topic) -> tuple[NoisyTopic, float]:
    in_place, word_error_rate = trace_by_order(topic, rewritten)
    sentences = trace_by_text(topic, rewritten.sentences, in_place)
    remaining = iter(sentences)
    documents = [list(islice(remaining, len(document))) for document in rewritten.documents]
    origins = Counter(sentence.origin for sentence in sentences)
    shares = {f"share {o}": origins[o] / max(len(sentences), 1) for o in (KEPT, EDITED, INJECTED)}
    return NoisyTopic(documents, size_reached(topic, documents) | shares), word_error_rate
