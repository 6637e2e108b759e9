"""A recogniser's transcript: word and boundary errors, without case or punctuation."""

from random import Random

from sumcurve.noise.boundary_errors import resegment
from sumcurve.noise.model import NoisyTopic
from sumcurve.noise.spoken import spoken_chunks
from sumcurve.noise.transcript import passages, transcribe
from sumcurve.noise.word_errors import mishear
from sumcurve.topic import Topic

# Ribeiro's broadcast news, §3.1.
_WORD_ERRORS, _BOUNDARY_ERRORS = 0.165, 0.815


def perturb(topic: Topic, multiple: float, chance: Random) -> NoisyTopic:
    transcript = transcribe(topic, spoken_chunks)
    achieved = mishear(transcript, multiple * _WORD_ERRORS, topic.language, chance)
    achieved |= resegment(transcript, multiple * _BOUNDARY_ERRORS, chance)
    return NoisyTopic(passages(transcript, topic), achieved)
