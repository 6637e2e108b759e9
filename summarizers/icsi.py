"""ICSI: the sentences that cover the greatest weight of bigrams, by integer program."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import sparse
from scipy.optimize import Bounds, LinearConstraint, linprog, milp

from summarizers.budget import Budget
from summarizers.extract import Extract, Weighted
from summarizers.selection import rank, take
from summarizers.text.source import Source

MIN_WORDS = 10
MIN_FREQUENCY = 3
FEW_DOCUMENTS = 4
MAX_CANDIDATES = 100
_RELAXED_CANDIDATES = 3000
_ROUNDING = 1e-6
BOUND_WARNING = "ICSI's solver reached its bound, so the summary may not be the best one."


@dataclass(frozen=True)
class Concepts:
    bigrams: list[tuple[str, str]]
    weights: np.ndarray
    holds: sparse.csr_array
    """Rows by concepts, 0 or 1."""


def summarize(source: Source, budget: Budget, nodes: int) -> Extract:
    lengths = source.distinct.lengths
    costs = lengths if budget.words else np.ones_like(lengths)
    capacity = budget.words or budget.sentences or 0
    concepts = find_concepts(source, costs, capacity)
    rows = np.flatnonzero(_is_candidate(source, concepts.holds) & (costs <= capacity))
    places, is_optimal = solve(concepts.holds[rows], concepts.weights, costs[rows], capacity, nodes)
    indices = take(source, _in_order(source, concepts, rows[places], costs), budget)
    return Extract(
        indices,
        reasons=_new_concepts(source, concepts, indices),
        warnings=[] if is_optimal else [BOUND_WARNING],
    )


def find_concepts(source: Source, costs: np.ndarray, capacity: int) -> Concepts:
    """The least frequency gives way until the sentences with a concept can fill the budget."""
    stop_words = source.distinct.language.stop_words
    columns: dict[tuple[str, str], int] = {}
    held = [
        [
            columns.setdefault(bigram, len(columns))
            for bigram in dict.fromkeys(pairwise(terms))
            if not stop_words.issuperset(bigram)
        ]
        for terms in source.distinct.terms
    ]
    indices = np.array([column for row in held for column in row], dtype=np.int64)
    holds = sparse.csr_array(
        (np.ones(len(indices)), indices, np.cumsum([0, *map(len, held)])),
        shape=(len(held), len(columns)),
    )
    frequencies, weights = _count(source, holds)
    for least in range(MIN_FREQUENCY, 0, -1):
        kept = np.flatnonzero(frequencies >= least)
        if costs[_is_candidate(source, holds[:, kept])].sum() >= capacity:
            break
    bigrams = list(columns)
    return Concepts([bigrams[column] for column in kept], weights[kept], holds[:, kept])


def solve(
    holds: sparse.csr_array, weights: np.ndarray, costs: np.ndarray, capacity: int, nodes: int
) -> tuple[np.ndarray, bool]:
    """The rows that cover most weight within the capacity, and whether that is proved."""
    if costs.sum() <= capacity:
        return np.arange(len(costs)), True

    def value(rows: np.ndarray) -> float:
        return weights[np.unique(holds[rows].indices)].sum()

    ceilings = _ceilings(holds, weights, costs, capacity)
    by_promise = np.argsort(-ceilings.round(6), kind="stable")
    chosen = _greedy(holds, weights, costs, capacity)
    searched = 0
    for size in (MAX_CANDIDATES // 4, MAX_CANDIDATES):
        # Weights are whole, so a better summary is better by 1 at least.
        hopeful = int((ceilings > value(chosen) + 1 - _ROUNDING).sum())
        if hopeful <= searched:
            break
        rows = by_promise[: min(size, hopeful)]
        objective, matrix, limits = _program(holds[rows], weights, costs[rows], capacity)
        result = milp(
            objective,
            integrality=np.arange(len(objective)) < len(rows),
            bounds=Bounds(0, 1),
            constraints=LinearConstraint(matrix, ub=limits),
            options={"node_limit": nodes, "mip_rel_gap": 0},
        )
        if result.x is not None:
            chosen = max(chosen, rows[result.x[: len(rows)] > 0.5], key=value)
        searched = len(rows) if result.success else searched
    return chosen, bool((ceilings > value(chosen) + 1 - _ROUNDING).sum() <= searched)


def _is_candidate(source: Source, holds: sparse.csr_array) -> np.ndarray:
    return (source.distinct.lengths >= MIN_WORDS) & (np.diff(holds.indptr) > 0)


def _count(source: Source, holds: sparse.csr_array) -> tuple[np.ndarray, np.ndarray]:
    """The documents that hold each bigram, and the same with first sentences counting double."""
    is_first = source.positions == 0
    openings = np.bincount(source.rows, is_first) @ holds
    if len(source.documents) <= FEW_DOCUMENTS:
        frequencies = source.copies @ holds
    else:
        documents = sparse.csr_array((np.ones(len(source)), (source.document_numbers, source.rows)))
        frequencies = (documents @ holds).sign().sum(axis=0)
    return frequencies, frequencies + openings


def _program(
    holds: sparse.csr_array, weights: np.ndarray, costs: np.ndarray, capacity: int
) -> tuple[np.ndarray, sparse.csr_array, np.ndarray]:
    """Minimise `objective @ x` with `matrix @ x <= limits`; x is sentences, then concepts."""
    holders = holds.sum(axis=0)
    # A concept of one sentence needs no variable: its weight goes to the sentence.
    shared = np.flatnonzero(holders > 1)
    objective = -np.concatenate([holds @ (weights * (holders == 1)), weights[shared]])
    covering = sparse.hstack([-holds[:, shared].T, sparse.eye_array(len(shared))])
    spending = sparse.csr_array([np.pad(costs, (0, len(shared)))])
    limits = np.append(np.zeros(len(shared)), capacity)
    return objective, sparse.vstack([covering, spending], format="csr"), limits


def _ceilings(
    holds: sparse.csr_array, weights: np.ndarray, costs: np.ndarray, capacity: int
) -> np.ndarray:
    """For each row, a weight that no summary with that row exceeds.

    Any prices on concepts and on length give such a bound. The best come from the program
    without whole numbers, solved on the densest rows.
    """
    rows = np.argsort(-(holds @ weights) / costs, kind="stable")[:_RELAXED_CANDIDATES]
    objective, matrix, limits = _program(holds[rows], weights, costs[rows], capacity)
    duals = -linprog(objective, matrix, limits, bounds=(0, 1)).ineqlin.marginals
    prices = weights.astype(float)
    is_shared = holds[rows].sum(axis=0) > 1
    prices[is_shared] = np.clip(duals[:-1], 0, weights[is_shared])
    profits = holds @ prices - duals[-1] * costs
    ceiling = (weights - prices).sum() + duals[-1] * capacity + np.maximum(profits, 0).sum()
    return ceiling + np.minimum(profits, 0)


def _greedy(
    holds: sparse.csr_array, weights: np.ndarray, costs: np.ndarray, capacity: int
) -> np.ndarray:
    uncovered = weights.copy()
    chosen: list[int] = []
    while (gains := holds @ uncovered / costs * (costs <= capacity)).any():
        chosen.append(int(gains.argmax()))
        capacity -= costs[chosen[-1]]
        uncovered[holds[chosen[-1:]].indices] = 0
    return np.array(chosen, dtype=np.int64)


def _in_order(
    source: Source, concepts: Concepts, solution: np.ndarray, costs: np.ndarray
) -> Iterator[int]:
    """The solution, then the rest to reach the budget; each by new weight for its cost."""
    uncovered = concepts.weights.copy()
    is_free = np.ones(len(source), dtype=bool)
    is_unused = np.ones(len(costs), dtype=bool)
    is_solution = np.isin(np.arange(len(costs)), solution)
    is_long = source.distinct.lengths >= MIN_WORDS
    while is_free.any():
        gains = concepts.holds @ uncovered / np.maximum(costs, 1)
        keys = (is_unused, is_solution, is_long, gains)
        index = rank(source, is_free, *(key[source.rows] for key in keys))[0]
        yield index
        row = source.rows[index]
        is_free[index] = is_unused[row] = False
        uncovered[concepts.holds[[row]].indices] = 0


def _new_concepts(source: Source, concepts: Concepts, indices: list[int]) -> list[list[Weighted]]:
    """What each chosen sentence is the first to cover, in its own words, heaviest first."""
    uncovered = dict(zip(concepts.bigrams, concepts.weights.tolist(), strict=True))
    reasons = []
    for index in indices:
        stemmed = pairwise(source.distinct.terms[source.rows[index]])
        written = pairwise(source.distinct.language.words(source.sentences[index]))
        covered = [
            (" ".join(pair), uncovered.pop(bigram))
            for bigram, pair in zip(stemmed, written, strict=True)
            if bigram in uncovered
        ]
        reasons.append(sorted(covered, key=lambda reason: -reason[1]))
    return reasons
