"""`readable=true`: an opening that stands alone, then whole sentences that can follow it."""

import numpy as np

from summarizers.budget import Budget
from summarizers.coverage.concepts import Concepts
from summarizers.coverage.dangling import Leaning, leanings
from summarizers.coverage.search import Worth, choose
from summarizers.denoise.survey import Survey
from summarizers.selection import settle
from summarizers.text.source import Source

_OPENINGS_TRIED = 4
# A document's first sentence was written to open it.
_FIRST_SENTENCE_BONUS = 0.25
# A reader minds a repeat more than ROUGE does.
_REPEAT_SHARE = 0.5
_LEAST_MEMBERSHIP = 0.5
_FULL_ENOUGH = 0.75


def readable_summary(
    found: Survey, belongs: np.ndarray, concepts: Concepts, worth: Worth, budget: Budget
) -> list[int]:
    """Indices in `found.story`: the opening's document first, each document in its own order.

    Only if no sentence fits the budget is it passed, by the shortest that could open.
    """
    source = found.story
    places, costs = source.first_index, _costs(source, budget)
    limit = budget.words or budget.sentences or 0
    if costs.sum() <= limit:
        return sorted(places.tolist())
    worth = Worth(worth.value, worth.decay * _REPEAT_SHARE)
    leans = leanings(source)
    is_wanted = (found.best == np.arange(len(costs))) & (belongs >= _LEAST_MEMBERSHIP)
    is_sound = is_wanted & ~np.array([each.dangles for each in leans])
    stands_alone = is_sound & np.array([not each.needs for each in leans])
    choices = [stands_alone, is_sound, np.ones_like(is_sound)]
    openings = next(
        (each & (costs <= limit) for each in choices if (costs[each] <= limit).any()), None
    )
    if openings is None:
        rows = np.flatnonzero(next(each for each in choices if each.any()))
        return source.indices_of([rows[costs[rows].argmin()]])

    def completed(opening: int) -> list[int]:
        left = limit - int(costs[opening])
        if not left:
            return [opening]
        documents = source.document_numbers[places]
        comes_after = (documents != documents[opening]) | (places > places[opening])
        is_clear = np.array([each.needs <= leans[opening].introduces for each in leans])
        rest = Budget(words=left) if budget.words else Budget(sentences=left)
        after = worth.after(concepts.of_row(opening))
        allowed = is_sound & is_clear & comes_after & (found.family != found.family[opening])
        return [opening, *choose(source.distinct, concepts, after, rest, allowed)]

    bonus = 1 + _FIRST_SENTENCE_BONUS / (1 + source.positions[places])
    promise = bonus**2 * (worth.value @ concepts.holders) / np.sqrt(source.distinct.lengths + 1)
    tried = np.argsort(-settle(np.where(openings, promise, -np.inf)), kind="stable")
    drafts = map(completed, tried[: min(_OPENINGS_TRIED, openings.sum())].tolist())
    best = max(drafts, key=lambda draft: bonus[draft[0]] * _earned(draft, concepts, worth))
    indices = _continued(source, source.indices_of(best), leans, is_wanted, budget)
    if budget.sentences:
        # The text's own beginning leans on nothing.
        spare = np.delete(places, source.rows[indices])
        indices += np.sort(spare)[: budget.sentences - len(indices)].tolist()
    first = source.document_numbers[indices[0]]
    return sorted(indices, key=lambda index: (source.document_numbers[index] != first, index))


def _costs(source: Source, budget: Budget) -> np.ndarray:
    lengths = source.distinct.lengths
    return lengths if budget.words else np.ones_like(lengths)


def _earned(rows: list[int], concepts: Concepts, worth: Worth) -> float:
    total = 0.0
    for row in rows:
        total += worth.value[np.unique(concepts.of_row(row))].sum()
        worth = worth.after(concepts.of_row(row))
    return round(total, 9)


def _continued(
    source: Source, indices: list[int], leans: list[Leaning], is_wanted: np.ndarray, budget: Budget
) -> list[int]:
    """Fills a short summary with sentences that follow its own, and so have what they lean on."""
    costs, rows = _costs(source, budget)[source.rows], source.rows
    limit = budget.words or budget.sentences or 0
    enough = _FULL_ENOUGH * limit if budget.words else limit
    # The loop goes on over the sentences that it adds.
    for index in indices:
        spent, follower = costs[indices].sum(), index + 1
        if spent >= enough or follower == len(source) or not source.positions[follower]:
            continue
        row = rows[follower]
        known = leans[rows[indices[0]]].introduces | leans[rows[index]].introduces
        is_new = is_wanted[row] and row not in rows[indices]
        if is_new and leans[row].needs <= known and spent + costs[follower] <= limit:
            indices.append(follower)
    return indices
