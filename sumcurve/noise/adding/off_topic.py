"""Sentences drawn from the corpus's other topics, then a shuffle."""

from collections.abc import Sequence
from random import Random

from sumcurve.noise.adding.donors import Donors
from sumcurve.noise.adding.growth import how_many_to_add, mix_in
from sumcurve.noise.model import INJECTED, NoisyTopic, Sentence
from sumcurve.topic import Topic


def perturb(topic: Topic, multiple: float, chance: Random, donors: Sequence[Topic]) -> NoisyTopic:
    drawn = Donors.of(donors).draw(how_many_to_add(topic, multiple), topic, chance)
    return NoisyTopic(*mix_in(topic, (Sentence(text, INJECTED, None) for text in drawn), chance))
