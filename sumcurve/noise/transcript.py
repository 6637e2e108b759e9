"""A topic as running words, which the speech noises edit and cut anew."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from sumcurve.noise.model import EDITED, KEPT, Sentence
from sumcurve.topic import Topic
from summarizers.text.words import chunks, join_chunks


@dataclass
class Slot:
    """One word of the original, and what is heard in its place."""

    said: str
    heard: list[str]
    sentence: int
    ends_passage: bool


Transcript = list[list[Slot]]


def transcribe(topic: Topic, words_of: Callable[[str, str], list[str]] = chunks) -> Transcript:
    """An error-free transcript. Empty sentences keep their index, but have no slot."""
    transcript: Transcript = []
    index = 0
    for document in topic.documents:
        transcript.append([])
        for sentence in document:
            words = words_of(sentence, topic.language)
            transcript[-1] += [
                Slot(word, [word], index, place == len(words))
                for place, word in enumerate(words, 1)
            ]
            index += 1
    return transcript


def passages(transcript: Transcript, topic: Topic) -> list[list[Sentence]]:
    originals = topic.sentences
    documents: list[list[Sentence]] = []
    for slots in transcript:
        documents.append([])
        start = 0
        for end, slot in enumerate(slots, 1):
            if slot.ends_passage:
                documents[-1].append(_passage(slots[start:end], originals, topic.language))
                start = end
    return [[passage for passage in document if passage.text] for document in documents]


def _passage(slots: list[Slot], originals: list[str], language: str) -> Sentence:
    heard = join_chunks((word for slot in slots for word in slot.heard), language)
    said = join_chunks((slot.said for slot in slots), language)
    source = Counter(slot.sentence for slot in slots).most_common(1)[0][0]
    origin = KEPT if heard == originals[source] else EDITED
    return Sentence(heard, origin, source, None if said == heard else said)
