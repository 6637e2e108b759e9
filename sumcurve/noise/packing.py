"""A noisy topic as stored: an untouched sentence is its index, and an exact copy that, negated."""

from typing import Any

from store.records import pack, unpack
from sumcurve.noise.model import COPY, KEPT, NoisyTopic, Sentence


def pack_input(noisy: NoisyTopic, originals: list[str]) -> bytes:
    def entry(sentence: Sentence) -> Any:
        text, origin, source, restored = sentence
        if source is None or restored or origin not in (KEPT, COPY) or text != originals[source]:
            return sentence
        return source if origin == KEPT else -source - 1

    return pack([list(map(entry, document)) for document in noisy.documents])


def unpack_input(body: bytes, originals: list[str]) -> NoisyTopic:
    def sentence(entry: Any) -> Sentence:
        if not isinstance(entry, int):
            return Sentence(*entry)
        source = entry if entry >= 0 else -entry - 1
        return Sentence(originals[source], KEPT if entry >= 0 else COPY, source)

    return NoisyTopic([list(map(sentence, document)) for document in unpack(body)])
