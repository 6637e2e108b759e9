"""Sentences drawn from the corpus's other topics, then a shuffle."""

from random import Random

from sumcurve.noise.adding.growth import how_many_to_add, mix_in
from sumcurve.noise.model import INJECTED, Donors, NoisyTopic, Sentence
from sumcurve.topic import Topic
from summarizers.errors import InputError


def perturb(topic: Topic, multiple: float, chance: Random, donors: Donors) -> NoisyTopic:
    own = set(topic.sentences)
    lent = (text for donor in donors if donor.id != topic.id for text in donor.sentences)
    pool = [text for text in lent if text not in own]
    if not pool:
        raise InputError("off-topic draws on other topics' sentences, and this corpus has none.")
    wanted = how_many_to_add(topic, multiple)
    # Nothing is drawn twice until the pool is used up.
    rounds, rest = divmod(wanted, len(pool))
    drawn = pool * rounds + chance.sample(pool, rest)
    return NoisyTopic(*mix_in(topic, (Sentence(text, INJECTED, None) for text in drawn), chance))
