"""Running text to sentences, with no downloaded model."""

import re
import unicodedata
from collections.abc import Callable
from itertools import pairwise

from summarizers.text.blocks import blocks
from summarizers.text.boundaries import sentence_ends

_SPACE = re.compile(r"[^\S ]")
_CLOSERS = "\"'`“‘«([ )]”’»\n"

LONGEST_SENTENCE = 200
_LONGEST_CLAUSE = 75
_CLAUSE_END = re.compile(r"[,;:.!?)—–]\s|--")
LONGEST_LINE = 40
"""Without punctuation, a line of more words than this is cut into passages."""
CUT_WARNING = (
    "Text without sentence punctuation was cut at its line breaks, and long lines where a "
    "sentence seems to end."
)


def clean(sentence: str) -> str:
    """One line, single spaces, composed accents."""
    return " ".join(unicodedata.normalize("NFC", sentence).split())


def split_sentences(
    text: str, language: str = "en", warn: Callable[[str], object] = lambda _: None
) -> list[str]:
    """A line break is a space, except at a blank line, a heading, a list's item or a new speaker.

    >>> split_sentences("Rain fell. Roads shut.")
    ['Rain fell.', 'Roads shut.']
    """
    sentences = []
    for block in blocks(text):
        for sentence in _punctuated(block, language):
            if _is_run_on(sentence):
                warn(CUT_WARNING)
                sentences += _passages(sentence, language)
            else:
                sentences.append(sentence)
    return [sentence for sentence in map(clean, sentences) if sentence]


def split_given(
    given: str, language: str, warn: Callable[[str], object] = lambda _: None
) -> list[str]:
    """What was given as a sentence stays whole, unless it would overrun any budget."""
    if (length := given.count(" ") + 1) <= LONGEST_LINE:
        return [given]
    cuts: list[str] = []
    parts = split_sentences(given, language, cuts.append)
    if not cuts and length <= LONGEST_SENTENCE:
        return [given]
    warn(cuts[0] if cuts else f"A sentence given has over {LONGEST_SENTENCE} words, and was split.")
    return parts


def _punctuated(block: str, language: str) -> list[str]:
    # Same length as the block, so that offsets carry over and line breaks survive.
    ends = sentence_ends(_SPACE.sub(" ", block), language)
    return [block[start:end] for start, end in pairwise([0, *ends, len(block)])]


def _is_run_on(sentence: str) -> bool:
    length = len(sentence.split())
    has_end = sentence.rstrip(_CLOSERS)[-1:] in tuple(".!?:;…。")
    unmarked = not has_end and "," not in sentence
    if length > LONGEST_SENTENCE or (unmarked and length > LONGEST_LINE):
        return True
    # A recogniser may give a whole turn one full stop, or one comma.
    return length > _LONGEST_CLAUSE and any(
        len(clause.split()) > _LONGEST_CLAUSE for clause in _CLAUSE_END.split(sentence)
    )


def _passages(run_on: str, language: str) -> list[str]:
    # It needs NumPy, which punctuated text does without.
    from summarizers.text.unpunctuated import passage_ends

    passages = []
    for line in run_on.split("\n"):
        chunks = line.split()
        ends = [len(chunks)] if len(chunks) <= LONGEST_LINE else passage_ends(chunks, language)
        passages += [" ".join(chunks[start:end]) for start, end in pairwise([0, *ends])]
    return passages
