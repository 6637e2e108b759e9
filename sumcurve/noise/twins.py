"""Whether two texts with one id really are versions of each other."""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from sumcurve.topic import Topic
from summarizers.errors import InputError
from summarizers.text.words import words

# A transcript with half of its words wrong still shares about a quarter of its word pairs.
_LEAST_OVERLAP, _FEWEST_SHARED_PAIRS = 0.2, 6
# Long texts of one kind share a quarter too, so a rival must also be clearly nearer than the twin.
_CLEARLY_NEARER = 1.5
# Laid along each other, unrelated texts have about a tenth of their words in the same places.
_LEAST_IN_PLACE = 0.17
_MOST_SUSPECTS = 20
_IDS_NAMED = 3


class Pair(NamedTuple):
    clean: Topic
    noisy: Topic


def check_ids(name: str, pairs: Iterable[Pair], every_clean: Callable[[], Iterable[Topic]]) -> None:
    """Refuses noisy texts that belong to other topics than their ids say."""
    suspects = []
    for clean, noisy in pairs:
        own = _overlap(_word_pairs(clean), found := _word_pairs(noisy))
        if own * _CLEARLY_NEARER < 1:
            suspects.append((own, noisy.id, found))
    suspects = sorted(suspects, key=lambda suspect: suspect[0])[:_MOST_SUSPECTS]
    best: dict[str, tuple[float, str]] = {}
    for clean in every_clean() if suspects else []:
        theirs = _word_pairs(clean)
        for own, topic_id, found in suspects:
            least = max(_CLEARLY_NEARER * own, _LEAST_OVERLAP, best.get(topic_id, (0, ""))[0])
            overlap = _overlap(theirs, found)
            if overlap > least and len(theirs & found) >= _FEWEST_SHARED_PAIRS:
                best[topic_id] = overlap, clean.id
    if best:
        examples = [
            f"its '{wrong}' has the text of '{right}'" for wrong, (_, right) in best.items()
        ]
        raise InputError(
            f"The ids of {name} do not match the clean texts: {_listed(examples)}. "
            "Correct the ids, or choose their column with --id-column."
        )


def check_related(name: str, pairs: Sequence[Pair]) -> None:
    """Refuses pairs with so little in common that no errors can be learned from them."""
    strangers = [
        f"'{clean.id}'"
        for clean, noisy in pairs
        if Levenshtein.normalized_similarity(_words(clean), _words(noisy)) < _LEAST_IN_PLACE
    ]
    if strangers:
        raise InputError(
            f"In {name}, the noisy text is no version of the clean text for {_listed(strangers)}: "
            "hardly a word is in its place. Mend those pairs, or leave them out."
        )


def _words(topic: Topic) -> list[str]:
    return words(" ".join(topic.sentences), topic.language)


def _word_pairs(topic: Topic) -> set[tuple[str, str]]:
    return set(pairwise(["", *_words(topic)]))


def _overlap(one: set[tuple[str, str]], other: set[tuple[str, str]]) -> float:
    return 2 * len(one & other) / max(len(one) + len(other), 1)


def _listed(items: Sequence[str]) -> str:
    more = " and more" if len(items) > _IDS_NAMED else ""
    return ", ".join(items[:_IDS_NAMED]) + more
