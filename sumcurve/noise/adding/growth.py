"""What the noises that add sentences share."""

from collections.abc import Iterable
from random import Random

from sumcurve.noise.model import Sentence, untouched
from sumcurve.noise.registry import SIZE_MULTIPLE
from sumcurve.topic import Topic


def how_many_to_add(topic: Topic, multiple: float) -> int:
    return round((multiple - 1) * len(topic.sentences))


def mix_in(
    topic: Topic, additions: Iterable[Sentence], chance: Random
) -> tuple[list[list[Sentence]], dict[str, float]]:
    """Put each addition in a random document, then shuffle each. Also gives the size reached."""
    documents = untouched(topic)
    for sentence in additions:
        chance.choice(documents).append(sentence)
    for document in documents:
        chance.shuffle(document)
    return documents, size_reached(topic, documents)


def size_reached(topic: Topic, documents: list[list[Sentence]]) -> dict[str, float]:
    return {SIZE_MULTIPLE: sum(map(len, documents)) / len(topic.sentences)}
