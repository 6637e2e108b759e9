"""A noisy topic as stored: an untouched sentence is its index, and an exact copy that, negated.

Untouched sentences that differ from the corpus's, since they were detokenized, are listed once.
"""

from typing import Any

from store.records import pack, unpack
from sumcurve.noise.model import COPY, KEPT, NoisyTopic, Sentence


def pack_input(noisy: NoisyTopic, originals: list[str]) -> bytes:
    kept = {s.source: s.text for s in noisy.sentences if s.origin == KEPT and s.source is not None}
    respelled = {index: text for index, text in kept.items() if text != originals[index]}

    def entry(sentence: Sentence) -> Any:
        text, origin, source, restored = sentence
        if source is None or restored or origin not in (KEPT, COPY):
            return sentence
        if text != respelled.get(source, originals[source]):
            return sentence
        return source if origin == KEPT else -source - 1

    documents = [list(map(entry, document)) for document in noisy.documents]
    return pack({"documents": documents, "respelled": respelled} if respelled else documents)


def unpack_input(body: bytes, originals: list[str]) -> NoisyTopic:
    stored = unpack(body)
    documents, respelled = stored, {}
    if isinstance(stored, dict):
        documents, respelled = stored["documents"], stored["respelled"]

    def sentence(entry: Any) -> Sentence:
        if not isinstance(entry, int):
            return Sentence(*entry)
        source = entry if entry >= 0 else -entry - 1
        text = respelled.get(str(source), originals[source])
        return Sentence(text, KEPT if entry >= 0 else COPY, source)

    return NoisyTopic([list(map(sentence, document)) for document in documents])
