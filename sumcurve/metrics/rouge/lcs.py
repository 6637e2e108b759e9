"""Summary-level longest common subsequence."""

from collections import Counter


def union_hits(reference: list[list[str]], candidate: list[list[str]], caps: Counter[str]) -> int:
    """Tokens of the reference's sentences on an LCS with any candidate sentence, up to `caps`."""
    marks: Counter[str] = Counter()
    for sentence in reference:
        places: dict[str, int] = {}
        for place, token in enumerate(sentence):
            places[token] = places.get(token, 0) | 1 << place
        marked: set[int] = set()
        for other in candidate:
            marked.update(_lcs_places(sentence, places, other))
        marks.update(sentence[place] for place in marked)
    return (marks & caps).total()


def _lcs_places(sentence: list[str], places: dict[str, int], other: list[str]) -> list[int]:
    """Places in `sentence` of the one LCS that Perl's backtracking finds.

    Each column of the usual table is one integer (Hyyrö 2004): bit i is clear where the LCS grows
    from row i to row i + 1.
    """
    columns = [(1 << len(sentence)) - 1]
    for token in other:
        column = columns[-1]
        matches = column & places.get(token, 0)
        columns.append(((column + matches) | (column - matches)) & columns[0])
    found = []
    row, step = len(sentence), len(other)
    while row and step:
        if sentence[row - 1] == other[step - 1]:
            row, step = row - 1, step - 1
            found.append(row)
        elif columns[step] >> (row - 1) & 1:
            row -= 1
        else:
            step -= 1
    return found
