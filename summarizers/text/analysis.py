"""Terms and vectors of a topic's distinct sentences."""

from functools import cached_property, lru_cache
from itertools import chain

import numpy as np
from scipy import sparse

from summarizers.text.language import Language, get_language
from summarizers.text.words import word_count


class Analysis:
    """One row for each distinct text, in sorted order.

    Nothing here depends on where or how often a sentence occurs. So one analysis serves every
    shuffled or oversampled form of a topic, and a tie broken by row is broken by content.
    Its arrays are shared between systems: do not change them.
    """

    def __init__(self, texts: tuple[str, ...], language: Language) -> None:
        self.texts = texts
        self.language = language

    def __len__(self) -> int:
        return len(self.texts)

    @cached_property
    def lengths(self) -> np.ndarray:
        """Words of each row, as the budget counts them."""
        return np.array(
            [word_count(text, self.language.code) for text in self.texts], dtype=np.int64
        )

    @cached_property
    def terms(self) -> list[list[str]]:
        """Each row's stemmed words in order, stop words included."""
        return [self.language.terms(text) for text in self.texts]

    @cached_property
    def vocabulary(self) -> dict[str, int]:
        """Term to column."""
        distinct = dict.fromkeys(chain.from_iterable(self.terms))
        return dict(zip(distinct, range(len(distinct)), strict=True))

    @cached_property
    def is_stop(self) -> np.ndarray:
        return np.array([term in self.language.stop_words for term in self.vocabulary], dtype=bool)

    @cached_property
    def idf(self) -> np.ndarray:
        """From the language's background frequencies, so that noise cannot move it."""
        return np.array(list(map(self.language.idf, self.vocabulary)), dtype=float)

    @cached_property
    def counts(self) -> sparse.csr_array:
        """Rows by terms."""
        columns = np.fromiter(
            map(self.vocabulary.__getitem__, chain.from_iterable(self.terms)), dtype=np.int32
        )
        starts = np.cumsum([0, *map(len, self.terms)], dtype=np.int32)
        counts = sparse.csr_array(
            (np.ones(len(columns)), columns, starts), shape=(len(self), len(self.vocabulary))
        )
        counts.sum_duplicates()
        return counts

    @cached_property
    def content_counts(self) -> sparse.csr_array:
        """`counts` without stop words, in the same columns."""
        return scale_columns(self.counts, ~self.is_stop)

    @cached_property
    def vectors(self) -> sparse.csr_array:
        """TF-IDF rows of unit length: their products are IDF cosines."""
        return unit_rows(scale_columns(self.counts, self.idf))

    def cosines(self, row: int) -> np.ndarray:
        """The IDF cosine of one row with every row."""
        vectors = self.vectors
        span = slice(vectors.indptr[row], vectors.indptr[row + 1])
        dense = np.zeros(vectors.shape[1])
        dense[vectors.indices[span]] = vectors.data[span]
        return vectors @ dense


def scale_columns(matrix: sparse.csr_array, weights: np.ndarray) -> sparse.csr_array:
    scaled = matrix.copy()
    scaled.data *= weights[scaled.indices]
    scaled.eliminate_zeros()
    return scaled


def unit_rows(matrix: sparse.csr_array) -> sparse.csr_array:
    rows = np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))
    norms = np.sqrt(np.bincount(rows, matrix.data**2, matrix.shape[0]))
    scaled = matrix.copy()
    scaled.data /= norms[rows]
    return scaled


@lru_cache(maxsize=3)
def analyse(texts: tuple[str, ...], language: str, segmented: bool = True) -> Analysis:
    return Analysis(texts, get_language(language) if segmented else get_language(language, False))
