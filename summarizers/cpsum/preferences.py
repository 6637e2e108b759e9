"""Equations 3, 4 and 8 for one topic's bigrams, exact in any context."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from summarizers.cpsum.background import Background
from summarizers.cpsum.contests import Contests
from summarizers.cpsum.tournament import split_by_context
from summarizers.text.keys import find


class Values(NamedTuple):
    importance: np.ndarray
    """v(bigram | context), or 0 where it is unobserved."""
    observed: np.ndarray
    """Whether the bigram takes part in any preference."""


class _Record(NamedTuple):
    """A bigram in a context of some copies of itself, against each contender outside contexts."""

    wins: np.ndarray
    losses: np.ndarray


class Preferences:
    """Starts from the sums that training stored, and corrects them for the context.

    A context changes only the contests in which one of its bigrams takes part, and of those only
    ones that some summary kept: the *contenders*. Any other bigram has the value 0.
    """

    def __init__(self, background: Background, keys: np.ndarray) -> None:
        self._background = background
        places = find(background.keys, keys)
        self._size = len(keys)
        known = np.flatnonzero(places >= 0)
        contends = np.diff(background.kept_starts[np.add.outer(places[known], [0, 1])])[:, 0] > 0
        self._contenders, self._losers = known[contends], known[~contends]
        self._places = places[self._contenders]
        self._contests = Contests(background, self._places)
        self._losers_left = background.left(places[self._losers])
        self._victories = self._contests.was_kept @ background.left_sizes
        self._stored = background.score_starts[self._places]
        self._most_repeats = background.score_starts[self._places + 1] - self._stored
        self._records: dict[tuple[int, int], _Record] = {}
        self._corrections: dict[tuple[int, int], np.ndarray] = {}

    def values(self, context: np.ndarray) -> Values:
        """`context` counts the copies of each bigram in the summary so far."""
        copies = context[self._contenders]
        # Any other contender is outside the context, and beats some bigram whatever that holds.
        changing = np.flatnonzero((copies > 0) | (self._victories == 0))
        still_kept, spent = split_by_context(self._contests.kept[changing], copies[changing])
        inside = np.flatnonzero(copies)
        players = list(zip(inside.tolist(), copies[inside].tolist(), strict=True))
        self._play([player for player in players if player not in self._records])

        background = self._background
        can_win = self._most_repeats > copies
        stored = self._stored + copies * can_win
        scores = np.array([background.score_sums[stored], background.score_opponents[stored]])
        if players:
            corrections = sum(self._corrections[player] for player in players)
            scores += np.where(copies == 0, corrections, 0)
            among = np.flatnonzero(copies[changing])
            new_wins = (spent @ still_kept.T).T.toarray()[np.ix_(among, among)]
            scores[:, inside] += self._corrections_inside(players, new_wins)
        sums, opponents = scores
        importance = np.zeros(self._size)
        importance[self._contenders] = can_win * sums.clip(min=0) / opponents.clip(min=1)
        return Values(importance, self._observed(changing, still_kept, spent))

    def is_thin(self, limit: int) -> np.ndarray:
        """Whether each bigram takes part in fewer preferences than that, outside any context."""
        background = self._background
        counts = np.zeros(self._size, dtype=np.int64)
        few = self._victories < limit
        counts[self._contenders] = self._victories
        counts[self._contenders[few]] += background.left(self._places[few]) @ background.kept_sizes
        counts[self._losers] = self._losers_left @ background.kept_sizes
        return counts < limit

    def _play(self, players: list[tuple[int, int]]) -> None:
        """Note each new player's record, and what it changes for the bigrams outside."""
        if not players:
            return
        rows, copies = np.array(players).T
        still_kept, spent = split_by_context(self._contests.kept[rows], copies)
        wins_before, losses_before = self._contests.wins(rows), self._contests.losses(rows)
        wins = self._contests.left_out(still_kept)
        losses = losses_before + self._contests.kept_by_pair.counts_in(spent)
        corrections = _contest(losses, wins) - _contest(losses_before, wins_before)
        for number, player in enumerate(players):
            self._records[player] = _Record(wins[number], losses[number])
            self._corrections[player] = corrections[:, number]

    def _corrections_inside(
        self, players: list[tuple[int, int]], new_wins: np.ndarray
    ) -> np.ndarray:
        """The stored sums take no account of wins over the context's other, spent bigrams."""
        inside = np.array([row for row, _ in players])
        wins_before = np.array([self._records[player].wins[inside] for player in players])
        losses_before = np.array([self._records[player].losses[inside] for player in players])
        wins = wins_before + new_wins
        corrections = _contest(wins, wins.T) - _contest(wins_before, losses_before)
        return (corrections * (1 - np.eye(len(players)))).sum(axis=2)

    def _observed(
        self, changing: np.ndarray, still_kept: sparse.csr_array, spent: sparse.csr_array
    ) -> np.ndarray:
        background = self._background
        moved = np.bincount(spent.indices, minlength=len(background)).astype(np.int32)
        winners = background.kept_sizes - moved
        meetings = still_kept @ (background.left_sizes + moved) + spent @ winners
        doubtful = changing[meetings == 0]
        observed = np.zeros(self._size, dtype=bool)
        observed[self._contenders] = True
        observed[self._contenders[doubtful]] = background.left(self._places[doubtful]) @ winners > 0
        observed[self._losers] = self._losers_left @ winners > 0
        return observed


def _contest(wins: np.ndarray, losses: np.ndarray) -> np.ndarray:
    """Equation 4 (0 where never observed), above whether it was observed."""
    meetings = wins + losses
    return np.array([wins / meetings.clip(min=1), meetings > 0])
