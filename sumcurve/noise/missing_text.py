"""Text that never arrives: a document loses its end, or passages of a few sentences."""

from random import Random

from sumcurve.noise.model import EDITED, NoisyTopic, Sentence, untouched
from sumcurve.noise.registry import SHARE_LOST
from sumcurve.topic import Topic
from summarizers.text.words import chunks, join_chunks, word_count

_LONGEST_PASSAGE = 4


def perturb(topic: Topic, share: float, chance: Random) -> NoisyTopic:
    language = topic.language
    documents = [_thinned(document, share, language, chance) for document in untouched(topic)]
    before = sum(word_count(text, language) for text in topic.sentences)
    after = sum(word_count(s.text, language) for document in documents for s in document)
    return NoisyTopic(documents, {SHARE_LOST: 1 - after / before})


def _thinned(
    document: list[Sentence], share: float, language: str, chance: Random
) -> list[Sentence]:
    """Sentences go until the share of words is reached, so the last one may only be cut short."""
    words = [chunks(sentence.text, language) for sentence in document]
    size = sum(map(len, words))
    to_lose = min(int(share * size + chance.random()), size - 1)
    left = dict(enumerate(document))
    for place in _order_of_loss(len(document), chance):
        if to_lose <= 0:
            break
        if start := words[place][:-to_lose]:
            left[place] = Sentence(join_chunks(start, language), EDITED, document[place].source)
        else:
            del left[place]
        to_lose -= len(words[place])
    return list(left.values())


def _order_of_loss(size: int, chance: Random) -> list[int]:
    places = list(range(size))[::-1]
    if chance.random() < 0.5:
        return places
    passages, start = [], 0
    while start < size:
        passages.append(places[start : start + chance.randint(1, _LONGEST_PASSAGE)])
        start += len(passages[-1])
    chance.shuffle(passages)
    return [place for passage in passages for place in passage]
