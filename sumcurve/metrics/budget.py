"""Where a summary's budget ends. Credit is earned inside it, and errors count anywhere."""

from collections.abc import Sequence

from summarizers.budget import Budget
from summarizers.text.words import chunks, join_chunks, word_count

# Under a budget in sentences, leaving out the full stops must not buy unlimited room.
_MOST_WORDS_A_SENTENCE = 60
TOO_LONG = 2
"""Times the budget. A last sentence that runs past a small budget is no fault."""


def within_budget(sentences: Sequence[str], budget: Budget, language: str) -> list[str]:
    """The sentences that begin inside the budget. The last is cut where the budget ends.

    >>> within_budget(["Rain fell.", "Roads were shut.", "It ended."], Budget(words=4), "en")
    ['Rain fell.', 'Roads were']
    """
    left = budget.words or _MOST_WORDS_A_SENTENCE * (budget.sentences or 0)
    inside: list[str] = []
    for sentence in sentences[: budget.sentences]:
        length = word_count(sentence, language)
        if length > left:
            sentence = join_chunks(chunks(sentence, language)[:left], language)
        inside.append(sentence)
        left -= length
        if left <= 0:
            break
    return inside
