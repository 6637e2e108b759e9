"""Terms and phrases as 64-bit numbers, so that arrays can count them and models hold no text."""

import hashlib
from collections.abc import Sequence

import numpy as np

from summarizers.text.memo import WordMemo

_ODD_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def _hash(term: str) -> int:
    return int.from_bytes(hashlib.blake2b(term.encode(), digest_size=8).digest(), "little")


_hashes = WordMemo(_hash)


def term_keys(terms: Sequence[str]) -> np.ndarray:
    return np.fromiter(map(_hashes.__getitem__, terms), dtype=np.uint64, count=len(terms))


def pair_keys(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The keys of terms or phrases with one more term each."""
    return first * _ODD_MULTIPLIER + second


def bigram_keys(keys: np.ndarray) -> np.ndarray:
    """The keys of neighbouring terms' bigrams, in order."""
    return pair_keys(keys[:-1], keys[1:])


def phrase_key(terms: Sequence[str]) -> int:
    key = np.zeros(1, dtype=np.uint64)
    for term in term_keys(terms):
        key = pair_keys(key, term)
    return int(key[0])


def find(sorted_keys: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """Each key's place in `sorted_keys`, or -1."""
    if not len(sorted_keys):
        return np.full(len(keys), -1)
    places = np.minimum(np.searchsorted(sorted_keys, keys), len(sorted_keys) - 1)
    return np.where(sorted_keys[places] == keys, places, -1)
