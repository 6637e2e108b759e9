"""What a summary can cover: stemmed words, and pairs of neighbouring ones."""

from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
from scipy import sparse

from summarizers.text.analysis import Analysis
from summarizers.text.keys import pair_keys, term_keys
from summarizers.text.language import Language


@dataclass(frozen=True, eq=False)
class Concepts:
    """Concepts are numbered words first, as in the analysis's vocabulary, and then pairs."""

    word_count: int
    first: np.ndarray
    last: np.ndarray
    """The words at each concept's two ends. A single word is at both."""
    keys: np.ndarray
    """As a background knows them."""
    starts: np.ndarray
    """Cuts `mentions` into one stretch a row: its words in order, then its pairs in order."""
    mentions: np.ndarray

    def __len__(self) -> int:
        return len(self.keys)

    def of_row(self, row: int) -> np.ndarray:
        return self.mentions[self.starts[row] : self.starts[row + 1]]

    @property
    def is_word(self) -> np.ndarray:
        return np.arange(len(self)) < self.word_count

    @cached_property
    def holders(self) -> sparse.csr_array:
        """Concepts by rows, 1 where the row has the concept."""
        shape = (len(self.starts) - 1, len(self))
        ones = np.ones(len(self.mentions))
        counts = sparse.csr_array((ones, self.mentions, self.starts), shape).T.tocsr()
        counts.sum_duplicates()
        return counts.sign()


def find_concepts(distinct: Analysis) -> Concepts:
    size = len(distinct.vocabulary)
    terms = chain.from_iterable(distinct.terms)
    words = np.fromiter(map(distinct.vocabulary.__getitem__, terms), dtype=np.int64)
    rows = np.repeat(np.arange(len(distinct)), list(map(len, distinct.terms)))
    in_one_row = rows[:-1] == rows[1:]
    codes, pairs = np.unique((words[:-1] * size + words[1:])[in_one_row], return_inverse=True)
    first, last = np.divmod(codes, max(size, 1))
    word_keys = term_keys(list(distinct.vocabulary))
    mention_rows = np.concatenate([rows, rows[1:][in_one_row]])
    order = np.argsort(mention_rows, kind="stable")
    return Concepts(
        word_count=size,
        first=np.concatenate([np.arange(size), first]),
        last=np.concatenate([np.arange(size), last]),
        keys=np.concatenate([word_keys, pair_keys(word_keys[first], word_keys[last])]),
        starts=np.searchsorted(mention_rows[order], np.arange(len(distinct) + 1)),
        mentions=np.concatenate([words, size + pairs])[order],
    )


def mention_ends(text: str, language: Language) -> np.ndarray:
    """The words of budget that it takes to reach the end of each mention in `Concepts.of_row`."""
    ends = np.array(language.word_places(text), dtype=np.int64) + 1
    return np.concatenate([ends, ends[1:]])
