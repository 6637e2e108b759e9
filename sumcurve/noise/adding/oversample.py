"""Zopf §4: hide what is frequent by copying what is not. Level 1 only shuffles."""

from random import Random

from sumcurve.noise.adding.growth import how_many_to_add, mix_in
from sumcurve.noise.adding.similarity import MEAN_SIMILARITY, least_central
from sumcurve.noise.model import COPY, NoisyTopic, Sentence
from sumcurve.topic import Topic
from summarizers.text.source import Source


def perturb(topic: Topic, multiple: float, chance: Random) -> NoisyTopic:
    source = Source(topic.documents, topic.language)
    picks = least_central(source, how_many_to_add(topic, multiple))
    copy_of = [Sentence(source.sentences[i], COPY, i) for i in source.first_index.tolist()]
    documents, achieved = mix_in(topic, (copy_of[row] for row in picks.rows), chance)
    achieved[MEAN_SIMILARITY] = picks.mean_after
    achieved[f"{MEAN_SIMILARITY} before"] = picks.mean_before
    return NoisyTopic(documents, achieved)
