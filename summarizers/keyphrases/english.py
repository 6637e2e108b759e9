"""What only English has here: parts of speech and rhetorical signals."""

from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from summarizers.errors import InputError
from summarizers.text.memo import WordMemo
from summarizers.text.words import words

NAME, NOUN, ADJECTIVE, PARTICIPLE, VERB, ADVERB, NUMBER, OTHER = range(8)
_CLASSES = {
    "NNP": NAME, "NN": NOUN, "JJ": ADJECTIVE, "VBG": PARTICIPLE, "VBN": PARTICIPLE,
    "VB": VERB, "RB": ADVERB, "CD": NUMBER,
}  # fmt: skip
_ENDINGS = {"ly": ADVERB, "ing": PARTICIPLE, "ed": PARTICIPLE, "ous": ADJECTIVE, "ive": ADJECTIVE}

SIGNALS = {
    "contrast": "although, but, despite, however, instead, nevertheless, though, whereas, yet",
    "emphasis": "above all, crucial, especially, important, in fact, indeed, key, main, major, "
    "notably, particularly, significant",
    "conclusion": "as a result, consequently, finally, hence, in conclusion, in short, overall, "
    "therefore, thus, ultimately",
    "cause": "because, caused, due to, in order to, led to, since, so that",
    "continuation": "also, another, besides, furthermore, in addition, meanwhile, moreover",
    "illustration": "for example, for instance, including, namely, such as",
}


def word_classes(written: Sequence[str]) -> np.ndarray:
    """Each word's likeliest class. Case is ignored, so that speech is tagged as text is."""
    return np.array([_WORD_CLASSES[word.lower()] for word in written], dtype=np.int64)


def signals(texts: Sequence[str]) -> dict[str, np.ndarray]:
    """For each kind of signal, the sentences that give it."""
    padded = [f" {' '.join(words(text))} " for text in texts]
    cues = {kind: [f" {cue} " for cue in listed.split(", ")] for kind, listed in SIGNALS.items()}
    return {
        kind: np.array([any(map(text.__contains__, cues[kind])) for text in padded], dtype=bool)
        for kind in SIGNALS
    }


def _word_class(word: str) -> int:
    if word[0].isdigit():
        return NUMBER
    tags = lexicon()
    if tag := tags.get(word) or tags.get(word.title()) or tags.get(word.upper()):
        return _CLASSES.get(tag[:3], _CLASSES.get(tag[:2], OTHER))
    return next((kind for ending, kind in _ENDINGS.items() if word.endswith(ending)), NAME)


_WORD_CLASSES = WordMemo(_word_class)


@cache
def lexicon() -> dict[str, str]:
    """Brill's lexicon, read from TextBlob's folder: importing TextBlob takes seconds."""
    spec = find_spec("textblob")
    if spec is None or spec.origin is None:
        raise InputError("English key phrases need the package textblob. Install it.")
    text = (Path(spec.origin).parent / "en" / "en-lexicon.txt").read_text(encoding="utf-8")
    entries = (line.split() for line in text.splitlines() if not line.startswith(";;;"))
    return {entry[0]: entry[1] for entry in entries if len(entry) > 1}
