"""Whole documents about other events, several about each, as a search returns them."""

import itertools
import math
from collections.abc import Sequence
from random import Random

from sumcurve.noise.adding.donors import Donors
from sumcurve.noise.adding.growth import how_many_to_add, size_reached
from sumcurve.noise.model import INJECTED, NoisyTopic, Sentence, untouched
from sumcurve.topic import Topic
from summarizers.errors import InputError


def perturb(topic: Topic, multiple: float, chance: Random, donors: Sequence[Topic]) -> NoisyTopic:
    """Documents stay whole, so the size is the nearest that one or more of them reach."""
    pool = _pool(topic, Donors.of(donors), chance)
    if not pool:
        raise InputError(
            "other-stories draws on other topics' documents, and this corpus has none."
        )
    documents, missing = untouched(topic), how_many_to_add(topic, multiple)
    for number, stranger in enumerate(itertools.cycle(pool)):
        if missing <= (len(stranger) / 2 if number else 0):
            break
        place = chance.randint(0, len(documents))
        documents.insert(place, [Sentence(text, INJECTED, None) for text in stranger])
        missing -= len(stranger)
    return NoisyTopic(documents, size_reached(topic, documents))


def _pool(topic: Topic, donors: Donors, chance: Random) -> list[list[str]]:
    """Story by story, half as many documents as the topic has; then the next as many of each."""
    own, each = set(topic.sentences), math.ceil(len(topic.documents) / 2)
    others = [donor for donor in donors if donor.id != topic.id]
    ranked = []
    for story, donor in enumerate(chance.sample(others, len(others))):
        # A document that two topics share is about this one too.
        foreign = [d for d in donor.documents if len(own.intersection(d)) < len(set(d)) / 2]
        for number, document in enumerate(chance.sample(foreign, len(foreign))):
            ranked.append((number // each, story, number, document))
    return [document for *_, document in sorted(ranked)]
