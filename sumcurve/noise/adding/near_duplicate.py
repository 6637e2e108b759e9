"""As `oversample`, but each copy loses or changes some of its words."""

from random import Random

from rapidfuzz.distance import Levenshtein

from sumcurve.noise.adding.growth import how_many_to_add, mix_in
from sumcurve.noise.adding.similarity import least_central
from sumcurve.noise.model import COPY, NoisyTopic, Sentence
from sumcurve.topic import Topic
from summarizers.text.source import Source
from summarizers.text.words import chunks, join_chunks

_ATTEMPTS = 10


def perturb(topic: Topic, multiple: float, chance: Random, changed: float) -> NoisyTopic:
    source = Source(topic.documents, topic.language)
    written = [chunks(sentence, topic.language) for sentence in source.sentences]
    vocabulary = [word for words in written for word in words]
    seen = set(source.sentences)
    copies, edits, length = [], 0, 0
    for index in source.indices_of(least_central(source, how_many_to_add(topic, multiple)).rows):
        # Two copies of a short sentence can come out alike, and an exact match would find them.
        for _ in range(_ATTEMPTS):
            words = _altered(written[index], changed, vocabulary, chance)
            text = join_chunks(words, topic.language)
            if text not in seen:
                break
        seen.add(text)
        copies.append(Sentence(text, COPY, index))
        edits += Levenshtein.distance(written[index], words)
        length += len(written[index])
    documents, achieved = mix_in(topic, copies, chance)
    if copies:
        achieved["words changed in copies"] = edits / length
    return NoisyTopic(documents, achieved)


def _altered(original: list[str], share: float, vocabulary: list[str], chance: Random) -> list[str]:
    """Half of the chosen words go; the others give way to a random word of the topic."""
    words = original.copy()
    count = max(1, round(share * len(words)))
    for place in chance.sample(range(len(words)), count):
        words[place] = "" if len(words) > 1 and chance.random() < 0.5 else chance.choice(vocabulary)
    return list(filter(None, words))
