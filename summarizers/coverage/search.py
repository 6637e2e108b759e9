"""Beam search for the sentences with the most expected matches within the budget."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from summarizers.budget import Budget
from summarizers.coverage.concepts import Concepts, mention_ends
from summarizers.selection import best, settle
from summarizers.text.analysis import Analysis

WIDTH = 4
_CANDIDATES = 100
# The beam's cost grows with the square of the budget, so a longer summary starts greedily.
_BEAM_WORDS, _BEAM_SENTENCES = 250, 10
# Added to a sentence's words when ranking by density, so that fragments do not crowd out the rest.
_OVERHEAD = 5
_DECIMALS = 9


class Worth(NamedTuple):
    """A concept's first mention earns `value`; each later one `decay` times the one before."""

    value: np.ndarray
    decay: np.ndarray

    def after(self, mentions: np.ndarray) -> "Worth":
        value = self.value.copy()
        np.multiply.at(value, mentions, self.decay[mentions])
        return Worth(value, self.decay)


class _Pool(NamedTuple):
    """The beam's candidates, by the concepts that any of them has."""

    costs: np.ndarray
    earnings: sparse.csr_array
    """An entry for each mention: what it earns in an empty summary."""
    ends: np.ndarray
    """The budget that it takes to reach each of those entries."""
    fading: np.ndarray
    """The share of a concept's worth that is left once the candidate is chosen."""


def choose(
    distinct: Analysis,
    concepts: Concepts,
    worth: Worth,
    budget: Budget,
    whole: np.ndarray | None = None,
) -> list[int]:
    """Rows that reach the budget, or all that have a term if those fall short of it.

    Of the last row, only the part within a budget of words counts. If `whole` marks the rows
    to choose from, they stay within the budget instead.
    """
    costs = distinct.lengths if budget.words else np.ones(len(distinct), dtype=np.int64)
    left = budget.words or budget.sentences or 0
    is_free = np.diff(concepts.starts) > 0
    if whole is not None:
        is_free &= whole & (costs <= left)

    def densities() -> np.ndarray:
        return np.where(is_free, (worth.value @ concepts.holders) / (costs + _OVERHEAD), -np.inf)

    head = []
    while left > (_BEAM_WORDS if budget.words else _BEAM_SENTENCES) and is_free.any():
        head.append(row := best(densities()))
        worth = worth.after(concepts.of_row(row))
        is_free[row] = False
        left -= int(costs[row])
        if whole is not None:
            is_free &= costs <= left
    if left <= 0 or not is_free.any():
        return head
    order = np.argsort(-settle(densities()), kind="stable")[: is_free.sum()]
    rows = order[: np.searchsorted(costs[order].cumsum(), left) + _CANDIDATES]
    pool = _pool(rows, distinct, concepts, worth, budget)
    *others, last = _beam(pool, min(left, int(pool.costs.sum())), may_cut=whole is None)
    return head + rows[[*sorted(others), last]].tolist()


def _pool(
    rows: np.ndarray, distinct: Analysis, concepts: Concepts, worth: Worth, budget: Budget
) -> _Pool:
    stretches = list(map(concepts.of_row, rows))
    used, columns = np.unique(np.concatenate(stretches), return_inverse=True)
    starts = np.cumsum([0, *map(len, stretches)])
    places = np.repeat(np.arange(len(rows)), np.diff(starts))
    value, decay = worth.value[used][columns], worth.decay[used][columns]
    fading = np.ones((len(rows), len(used)))
    np.multiply.at(fading, (places, columns), decay)
    earned = value * decay ** _earlier(places * len(used) + columns)
    earnings = sparse.csr_array((earned, columns, starts), fading.shape)
    if not budget.words:
        return _Pool(np.ones_like(rows), earnings, np.ones_like(columns), fading)
    ends = np.concatenate([mention_ends(distinct.texts[row], distinct.language) for row in rows])
    return _Pool(distinct.lengths[rows], earnings, ends, fading)


def _earlier(keys: np.ndarray) -> np.ndarray:
    """How often each key has occurred before."""
    order = np.argsort(keys, kind="stable")
    counts = np.empty_like(order)
    counts[order] = np.arange(len(keys)) - np.searchsorted(keys[order], keys[order])
    return counts


def _beam(pool: _Pool, limit: int, may_cut: bool) -> tuple[int, ...]:
    """Summaries compete with those of the same length, and grow shortest first."""
    size = len(pool.costs)
    stacks: dict[int, list[tuple[int, ...]]] = {}
    # By length, summary of that length and candidate added to it.
    totals = np.full((limit, WIDTH, size), -np.inf)
    in_reach = pool.earnings.copy()
    for spent in range(limit):
        stack = _best_of_length(spent, pool.costs, stacks, totals) if spent else {(): 0.0}
        if not stack:
            continue
        stacks[spent] = list(stack)
        in_reach.data = pool.earnings.data * (pool.ends <= limit - spent)
        for rank, (chosen, total) in enumerate(stack.items()):
            gains = in_reach @ pool.fading[list(chosen)].prod(axis=0)
            gains[list(chosen)] = -np.inf
            totals[spent, rank] = (total + gains).round(_DECIMALS)
    lengths = np.arange(limit)[:, None, None] + pool.costs
    winner = np.where(lengths >= limit if may_cut else lengths <= limit, totals, -np.inf).argmax()
    spent, rank, last = map(int, np.unravel_index(winner, totals.shape))
    return (*stacks[spent][rank], last)


def _best_of_length(
    length: int, costs: np.ndarray, stacks: dict[int, list[tuple[int, ...]]], totals: np.ndarray
) -> dict[tuple[int, ...], float]:
    """The best ways to reach `length` with one more sentence, each set of sentences once."""
    fitting = np.flatnonzero(costs <= length)
    reached = totals[length - costs[fitting], :, fitting].ravel()
    stack: dict[tuple[int, ...], float] = {}
    for entry in np.argsort(-reached, kind="stable"):
        if len(stack) == WIDTH or reached[entry] == -np.inf:
            break
        place, rank = int(fitting[entry // WIDTH]), entry % WIDTH
        grown = tuple(sorted((*stacks[length - int(costs[place])][rank], place)))
        stack.setdefault(grown, float(reached[entry]))
    return stack
