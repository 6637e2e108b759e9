from dataclasses import dataclass

from summarizers.errors import InputError

_WORDS_A_SENTENCE = 25


@dataclass(frozen=True, kw_only=True)
class Budget:
    """How long a summary is: sentences are added until `words` is reached, or `sentences` of them.

    >>> Budget(words=100).is_reached(words=104, sentences=4)
    True
    """

    words: int | None = None
    sentences: int | None = None

    def __post_init__(self) -> None:
        limits = [limit for limit in (self.words, self.sentences) if limit is not None]
        if len(limits) != 1:
            raise InputError("Give a budget in words or in sentences, and only one of the two.")
        if limits[0] < 1:
            raise InputError(f"A budget must be at least 1, not {limits[0]}.")

    @property
    def rough_words(self) -> int:
        return self.words or _WORDS_A_SENTENCE * (self.sentences or 0)

    def is_reached(self, *, words: int, sentences: int) -> bool:
        if self.words is not None:
            return words >= self.words
        return sentences >= (self.sentences or 0)
