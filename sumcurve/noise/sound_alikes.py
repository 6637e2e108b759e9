"""Words that a recogniser might take for one another."""

import unicodedata
from collections import Counter
from functools import cache, cached_property

import jellyfish
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from summarizers.text.language import get_language
from summarizers.text.memo import WordMemo

_VOCABULARY = 20_000
_ALIKES = 4
_FILLERS = 100
_ENDINGS = 8


class SoundAlikes:
    """Neighbours among the language's common words: by Metaphone code first, then by spelling."""

    def __init__(self, language: str) -> None:
        frequencies = get_language(language).word_frequencies
        self._words = [word for word in frequencies if word.isalpha()][:_VOCABULARY]
        self.fillers = self._words[:_FILLERS]
        self._by_sound: dict[str, list[str]] = {}
        for word in self._words:
            self._by_sound.setdefault(_sound(word), []).append(word)
        self.of = WordMemo(self._nearest).__getitem__

    @cached_property
    def endings(self) -> list[str]:
        """The letters that most often make one common word of another, such as s and ing."""
        known = set(self._words)
        found = Counter(
            word[cut:]
            for word in self._words
            for cut in range(max(len(word) - 3, 4), len(word))
            if word[:cut] in known
        )
        return [ending for ending, _ in found.most_common(_ENDINGS)]

    def _nearest(self, word: str) -> list[str]:
        same_sound = self._by_sound.get(_sound(word), [])
        candidates = same_sound if len(same_sound) > 1 else self._words
        matches = process.extract(word, candidates, scorer=Levenshtein.distance, limit=_ALIKES + 1)
        return [match for match, _, _ in matches if match != word][:_ALIKES]


def _sound(word: str) -> str:
    return jellyfish.metaphone(unicodedata.normalize("NFKD", word))


sound_alikes = cache(SoundAlikes)
