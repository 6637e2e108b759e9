"""Which documents tell the story that most of the text is about."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from summarizers.text.analysis import scale_columns, unit_rows
from summarizers.text.source import Source

# A document with fewer content words is too short to place. Its sentences are judged one by one.
_FEWEST_WORDS = 30
# Clustering takes quadratic time and memory.
_MOST_DOCUMENTS = 3000
# Documents tell one story if their cosine is above this share of the largest story's mean cosine.
_SHARE_OF_COHESION = 0.33
_FIRST_CUT, _LOWEST_CUT, _HIGHEST_CUT = 0.12, 0.06, 0.2
# A document counts as one, and a little more if it is long.
_LENGTH_POWER = 0.1
# To lead clearly, a story is this many times the next in size, and in number of documents.
_CLEAR_SIZE, _CLEAR_NUMBER = 1.25, 1.2
# Among many unrelated documents, a few are this alike by chance.
_CHANCE_COHESION = 0.16


class Story(NamedTuple):
    is_other: np.ndarray
    """For each document, whether it is outside the largest story. None is, if there is no story."""
    leads_clearly: bool


def largest_story(source: Source, best: np.ndarray) -> Story:
    """`best` is each row's best copy."""
    distinct, is_other = source.distinct, np.zeros(len(source.documents), dtype=bool)
    holds = documents_by_rows(source, best)
    terms = distinct.content_counts.sign()
    lengths = holds @ terms.sum(axis=1)
    judged = np.flatnonzero(lengths >= _FEWEST_WORDS)
    if not 1 < len(judged) <= _MOST_DOCUMENTS:
        return Story(is_other, True)
    # Documents share out a sentence that several hold, so that boilerplate does not join them.
    counts = scale_columns(holds, 1 / holds.sum(axis=0).clip(min=1))[judged] @ terms
    vectors = unit_rows(scale_columns(counts, distinct.idf))
    cosines = (vectors @ vectors.T).toarray()
    groups = _groups(cosines, lengths[judged] ** _LENGTH_POWER)
    (size, members), *rivals = groups
    if not rivals:
        return Story(is_other, True)
    is_minority = 2 * len(members) <= len(judged)
    if is_minority and _cohesion(cosines, members) < _CHANCE_COHESION:
        return Story(is_other, False)
    is_other[np.delete(judged, members)] = True
    most = max(len(others) for _, others in rivals)
    return Story(
        is_other, size >= _CLEAR_SIZE * rivals[0][0] and len(members) >= _CLEAR_NUMBER * most
    )


def documents_by_rows(source: Source, best: np.ndarray) -> sparse.csr_array:
    """1 where a document holds the row or a near-copy that the row stands for."""
    places = (source.document_numbers, best[source.rows])
    shape = (len(source.documents), len(best))
    return sparse.csr_array((np.ones(len(source)), places), shape).sign()


def holders(source: Source) -> np.ndarray:
    """How many documents hold each row."""
    return documents_by_rows(source, np.arange(len(source.distinct))).sum(axis=0)


def _groups(cosines: np.ndarray, weights: np.ndarray) -> list[tuple[float, np.ndarray]]:
    """Each story's size and documents by average linkage, largest first, lone documents last."""
    tree = linkage(squareform((1 - cosines).clip(min=0), checks=False), "average")
    first = fcluster(tree, 1 - _FIRST_CUT, "distance")
    cohesion = _cohesion(cosines, np.flatnonzero(first == np.bincount(first, weights).argmax()))
    cut = np.clip(_SHARE_OF_COHESION * cohesion, _LOWEST_CUT, _HIGHEST_CUT)
    labels = fcluster(tree, 1 - cut, "distance")
    groups = [np.flatnonzero(labels == label) for label in np.unique(labels)]
    sized = [(_size(cosines[np.ix_(each, each)], weights[each]), each) for each in groups]
    return sorted(sized, key=lambda group: (len(group[1]) == 1, -group[0]))


def _cohesion(cosines: np.ndarray, members: np.ndarray) -> float:
    within = squareform(cosines[np.ix_(members, members)], checks=False)
    return float(within.mean()) if len(within) else 0


def _size(cosines: np.ndarray, weights: np.ndarray) -> float:
    """How much of a story is near one of its more central documents.

    Near is measured against each document's second neighbour. So two small stories on related
    events, which fall into one group, count for less than a single story of their joint size.
    """
    if len(weights) <= 3:
        return float(weights.sum())
    usual = np.sort(cosines)[:, -3].clip(min=_LOWEST_CUT)
    nearness = np.interp(cosines / np.sqrt(np.outer(usual, usual)), [0.4, 0.7], [0.2, 1])
    return float(np.quantile(nearness @ weights, 0.75))
