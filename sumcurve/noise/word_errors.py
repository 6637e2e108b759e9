"""A recogniser's mistakes: similar-sounding words, deletions and insertions."""

from random import Random

from sumcurve.noise.model import NoisyTopic
from sumcurve.noise.sound_alikes import sound_alikes
from sumcurve.noise.spoken import CORE, WORD_ERROR_RATE, spoken_word, word_errors
from sumcurve.noise.transcript import Slot, Transcript, passages, transcribe
from sumcurve.topic import Topic

# The shares in Kaldi's English broadcast-news results; insertions are the other 11%.
_SUBSTITUTIONS, _DELETIONS = 0.66, 0.23


def perturb(topic: Topic, rate: float, chance: Random) -> NoisyTopic:
    transcript = transcribe(topic)
    achieved = mishear(transcript, rate, topic.language, chance)
    return NoisyTopic(passages(transcript, topic), achieved)


def mishear(transcript: Transcript, rate: float, language: str, chance: Random) -> dict[str, float]:
    """Edit words until the measured word error rate is `rate`.

    An alignment can explain a deletion beside an insertion as one substitution, so the edits made
    are no measure of the rate: it is measured, and topped up.
    """
    slots = [slot for document in transcript for slot in document if spoken_word(slot.said)]
    waiting = chance.sample(slots, len(slots))
    fillers = sound_alikes(language).fillers or [spoken_word(slot.said) for slot in slots]
    wanted, errors = round(rate * len(slots)), 0
    while errors < wanted and waiting:
        for _ in range(min(wanted - errors, len(waiting))):
            _edit(waiting.pop(), language, fillers, chance)
        errors = sum(map(_errors, transcript))
    return {WORD_ERROR_RATE: errors / max(len(slots), 1)}


def _errors(slots: list[Slot]) -> int:
    heard = [word for slot in slots for word in slot.heard]
    return word_errors([slot.said for slot in slots], heard)


def _edit(slot: Slot, language: str, fillers: list[str], chance: Random) -> None:
    draw = chance.random()
    if draw < _SUBSTITUTIONS:
        slot.heard = [substitute(slot.said, language, fillers, chance)]
    elif draw < _SUBSTITUTIONS + _DELETIONS:
        slot.heard = []
    else:
        slot.heard = [chance.choice(fillers), slot.said]


def substitute(word: str, language: str, fillers: list[str], chance: Random) -> str:
    """Keeps the word's punctuation and its capital."""
    core = CORE.search(word)
    assert core
    if core[0].isdecimal():
        place = chance.randrange(len(core[0]))
        digit = (int(core[0][place]) + chance.randrange(1, 10)) % 10
        other = f"{core[0][:place]}{digit}{core[0][place + 1 :]}"
    else:
        other = chance.choice(sound_alikes(language).of(core[0].casefold()) or fillers)
    cased = other.capitalize() if core[0][0].isupper() else other
    return word[: core.start()] + cased + word[core.end() :]
