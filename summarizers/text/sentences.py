"""Running text to sentences, with no downloaded model."""

import math
import re
import unicodedata
from collections.abc import Callable
from itertools import pairwise

from summarizers.text.blocks import blocks
from summarizers.text.boundaries import sentence_ends

_SPACE = re.compile(r"[^\S ]")
_CLOSERS = "\"'`“‘«([ )]”’»\n"

LONGEST_SENTENCE = 200
PASSAGE_WORDS = 20
CUT_WARNING = (
    f"Text without sentence punctuation was cut at its line breaks, and into passages of about "
    f"{PASSAGE_WORDS} words where lines were long."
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
                sentences += _passages(sentence)
            else:
                sentences.append(sentence)
    return [sentence for sentence in map(clean, sentences) if sentence]


def _punctuated(block: str, language: str) -> list[str]:
    # Same length as the block, so that offsets carry over and line breaks survive.
    ends = sentence_ends(_SPACE.sub(" ", block), language)
    return [block[start:end] for start, end in pairwise([0, *ends, len(block)])]


def _is_run_on(sentence: str) -> bool:
    length = len(sentence.split())
    has_end = sentence.rstrip(_CLOSERS)[-1:] in tuple(".!?:;…。")
    unmarked = not has_end and "," not in sentence
    return length > LONGEST_SENTENCE or (unmarked and length > 2 * PASSAGE_WORDS)


def _passages(run_on: str) -> list[str]:
    passages = []
    for line in run_on.split("\n"):
        chunks = line.split()
        count = 1 if len(chunks) <= 2 * PASSAGE_WORDS else math.ceil(len(chunks) / PASSAGE_WORDS)
        cuts = [len(chunks) * part // count for part in range(count + 1)]
        passages += [" ".join(chunks[start:end]) for start, end in pairwise(cuts)]
    return passages
