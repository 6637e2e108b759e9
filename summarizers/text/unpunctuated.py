"""Where sentences end in text without punctuation.

For English, a logistic regression scores each gap by the words around it. Its weights are
indexed by hashes, and `benchmarks/fit_boundaries.py` fits them. Other languages get even windows.
"""

import math
import re
import zlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from summarizers.text.memo import WordMemo

MODEL_FILE = Path(__file__).with_name("boundary_weights.npz")
WEIGHTS = 2**18
WINDOW = 20
# A summary ends with the passage that reaches its budget, so it overruns by less than this.
LONGEST_PASSAGE = 36
_SHORTEST_PASSAGE = 4

_WORD, _ENDING = 0, 1
# Each feature is made of words, or of their last letters, by their distance from the gap: 0 is the
# word after it.
_FEATURES = (
    *([(_WORD, n)] for n in range(-3, 4)),
    *([(_WORD, n), (_WORD, n + 1)] for n in range(-2, 2)),
    *([(_ENDING, n)] for n in range(-2, 3)),
    [(_ENDING, -1), (_WORD, 0)],
    [(_WORD, 0), (_ENDING, 1)],
)
_REACH = 4
_NOT_IN_A_WORD = re.compile(r"[^a-z0-9']")
_NUMBER = re.compile(
    r".*\d.*|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|"
    r"(?:twen|thir|for|fif|six|seven|eigh|nine)ty\w*|hundred|thousand"
)
_BESIDE_NUMBERS = {"one", "zero", "point", "million", "billion", "percent", "dollars", "cents"}
_NEARLY_NEVER = -100


def passage_ends(words: Sequence[str], language: str) -> list[int]:
    """After how many words each passage ends. The last one ends the text."""
    if language != "en":
        return window_ends(len(words))
    weights, bias = _model()
    odds = weights[features(words)].sum(axis=1) + bias
    odds[_inside_numbers(words)] = _NEARLY_NEVER
    return best_ends(odds)


def window_ends(size: int) -> list[int]:
    count = math.ceil(size / WINDOW)
    return [size * part // count for part in range(1, count + 1)]


def best_ends(odds: np.ndarray) -> list[int]:
    """The cuts with the highest summed log odds that keep every passage within its limits."""
    gains = [*odds[1:].tolist(), 0.0]
    best, starts = [0.0], [0]
    for end, gain in enumerate(gains, 1):
        possible = range(max(end - LONGEST_PASSAGE, 0), max(end - _SHORTEST_PASSAGE + 1, 0))
        start = max(possible, key=best.__getitem__, default=None)
        best.append(-math.inf if start is None else best[start] + gain)
        starts.append(start or 0)
    ends = [len(gains)]
    while starts[ends[-1]]:
        ends.append(starts[ends[-1]])
    return ends[::-1]


def features(words: Sequence[str]) -> np.ndarray:
    """For the gap before each word, the indices of its weights."""
    edge = [(0, 0)] * _REACH
    hashes = np.array([*edge, *map(_hashes, words), *edge], np.int64)
    found = np.empty((len(words), len(_FEATURES)), np.int32)
    for number, parts in enumerate(_FEATURES):
        mixed = np.full(len(words), number + 1, np.int64)
        for kind, distance in parts:
            own = hashes[_REACH + distance :][: len(words), kind]
            mixed = (mixed * 1_000_003 + own) % 2_147_483_647
        found[:, number] = mixed % WEIGHTS
    return found


def _inside_numbers(words: Sequence[str]) -> list[int]:
    """A cut in "ninety | two percent" would have a summary say another figure."""
    is_part = list(map(_in_a_number, words))
    return [gap for gap in range(1, len(words)) if is_part[gap - 1] and is_part[gap]]


def _is_part_of_number(word: str) -> bool:
    return word.lower() in _BESIDE_NUMBERS or bool(_NUMBER.fullmatch(word.lower()))


def _hashes_of(written: str) -> tuple[int, int]:
    word = _NOT_IN_A_WORD.sub("", written.lower().replace("’", "'")).strip("'")
    word = "0" if _NUMBER.fullmatch(word) else word
    return zlib.crc32(word.encode()), zlib.crc32(word[-3:].encode())


_hashes = WordMemo(_hashes_of).__getitem__
_in_a_number = WordMemo(_is_part_of_number).__getitem__


@cache
def _model() -> tuple[np.ndarray, float]:
    with np.load(MODEL_FILE) as model:
        return model["weights"] * model["scale"], float(model["bias"])
