"""A segmenter's mistakes: missed and spurious sentence boundaries."""

import itertools
from random import Random

from sumcurve.noise.model import NoisyTopic
from sumcurve.noise.transcript import Slot, Transcript, passages, transcribe
from sumcurve.topic import Topic


def perturb(topic: Topic, rate: float, chance: Random) -> NoisyTopic:
    transcript = transcribe(topic)
    achieved = resegment(transcript, rate, chance)
    return NoisyTopic(passages(transcript, topic), achieved)


def resegment(transcript: Transcript, rate: float, chance: Random) -> dict[str, float]:
    """Half of the errors are misses, so passages keep their mean length.

    The end of a document is no boundary that a segmenter could miss.
    """
    true_ends: list[Slot] = []
    inner: list[Slot] = []
    for document in transcript:
        heard = [slot for slot in document if slot.heard]
        for slot, following in itertools.pairwise(heard):
            is_end = slot.sentence != following.sentence
            (true_ends if is_end else inner).append(slot)
    wanted = round(rate * len(true_ends))
    spurious = min(int(wanted / 2 + chance.random()), len(inner))
    missed = min(wanted - spurious, len(true_ends))
    spurious = min(wanted - missed, len(inner))
    cuts = chance.sample(true_ends, len(true_ends) - missed) + chance.sample(inner, spurious)
    for document in transcript:
        for slot in document:
            slot.ends_passage = slot is document[-1]
    for slot in cuts:
        slot.ends_passage = True
    errors = sum(not slot.ends_passage for slot in true_ends)
    errors += sum(slot.ends_passage for slot in inner)
    return {"slot error rate": errors / max(len(true_ends), 1)}
