"""How often each of a topic's bigrams beat each other one, counted when it is asked for."""

import numpy as np
from scipy import sparse

from summarizers.cpsum.background import Background, stretches
from summarizers.text.keys import find


class Contests:
    """Rows and columns are the bigrams at `places`."""

    def __init__(self, background: Background, places: np.ndarray) -> None:
        self._background, self._places, self._commons = background, places, background.commons
        self._columns = find(self._commons.places, places)
        self._common, self._rare = (
            np.flatnonzero(self._columns >= 0),
            np.flatnonzero(self._columns < 0),
        )
        self.kept = background.kept(places)
        self.was_kept = self.kept.sign()
        self.kept_by_pair = self.was_kept.T.tocsr()
        self._rare_kept = self.was_kept[self._rare]
        self._rare_left_by_pair = background.left(places[self._rare]).T.tocsr()

    def wins(self, rows: np.ndarray) -> np.ndarray:
        """Of those rows over every bigram, outside any context."""
        kept, columns = self.was_kept[rows], self._columns[rows]
        is_common = columns >= 0
        wins = self.left_out(kept, skip_common=is_common)
        wins[np.ix_(is_common, self._common)] = self._commons.wins[
            np.ix_(columns[is_common], self._columns[self._common])
        ]
        return wins

    def losses(self, rows: np.ndarray) -> np.ndarray:
        """Of those rows to every bigram, outside any context."""
        background, places, columns = self._background, self._places[rows], self._columns[rows]
        losses = np.empty((len(rows), len(self._places)), dtype=np.int32)
        losses[columns < 0] = (background.left(places[columns < 0]) @ self.kept_by_pair).toarray()
        common = np.flatnonzero(columns >= 0)
        for row, pairs in zip(common, background.left(places[common]).toarray(), strict=True):
            losses[row, self._rare] = self._rare_kept @ pairs
            losses[row, self._common] = self._commons.wins[
                self._columns[self._common], columns[row]
            ]
        return losses

    def left_out(
        self, pairs: sparse.csr_array, skip_common: np.ndarray | None = None
    ) -> np.ndarray:
        """For each row of ones and each bigram: how many of the row's pairs left it out."""
        size, width = pairs.shape[0], len(self._commons.places)
        counts = np.empty((size, len(self._places)), dtype=np.int32)
        counts[:, self._rare] = (pairs @ self._rare_left_by_pair).toarray()
        rows = np.repeat(np.arange(size), np.diff(pairs.indptr))
        wanted = slice(None) if skip_common is None else ~skip_common[rows]
        entries, starts = stretches(self._commons.starts, pairs.indices[wanted])
        cells = np.repeat(rows[wanted] * width, np.diff(starts)) + self._commons.columns[entries]
        common = np.bincount(cells, minlength=size * width).reshape(size, width)
        counts[:, self._common] = common[:, self._columns[self._common]]
        return counts

    def pairs_reaching(self, needed: np.ndarray) -> np.ndarray:
        """The pairs whose document has at least their `needed` number of the bigrams."""
        commons = self._commons
        needed = (
            needed - np.diff(self.kept_by_pair.indptr) - np.diff(self._rare_left_by_pair.indptr)
        )
        possible = np.flatnonzero(needed <= np.diff(commons.starts))
        entries, starts = stretches(commons.starts, possible)
        found = np.cumsum(np.append(0, np.isin(commons.columns[entries], self._columns)))
        return possible[np.diff(found[starts]) >= needed[possible]]
