"""What ROUGE-N, S and SU count."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from itertools import chain


class Bag:
    """A multiset, split so that most of an overlap is one set intersection."""

    __slots__ = ("members", "repeated", "total")

    def __init__(self, units: Iterable[Hashable]) -> None:
        counts = Counter(units)
        self.members = set(counts)
        self.total = counts.total()
        self.repeated = {unit: count for unit, count in counts.items() if count > 1}


class Pool:
    """References counted together: its overlap with a bag is the sum of theirs."""

    def __init__(self, bags: Sequence[Bag]) -> None:
        self.total = sum(bag.total for bag in bags)
        self._holders = Counter(chain.from_iterable(bag.members for bag in bags))
        self._members = set(self._holders)
        self._repeats: dict[Hashable, list[int]] = {}
        for bag in bags:
            for unit, count in bag.repeated.items():
                self._repeats.setdefault(unit, []).append(count)

    def overlap(self, bag: Bag) -> int:
        hits = sum(map(self._holders.__getitem__, bag.members & self._members))
        for unit, count in bag.repeated.items():
            for theirs in self._repeats.get(unit, ()):
                hits += (count if count < theirs else theirs) - 1
        return hits


def ngrams(tokens: list[str], n: int) -> Iterable[Hashable]:
    return tokens if n == 1 else zip(*[tokens[start:] for start in range(n)], strict=False)


def skip_bigrams(tokens: list[str], gap: int, with_unigrams: bool) -> Iterable[Hashable]:
    reach = len(tokens) if gap < 0 else min(gap + 1, len(tokens))
    pairs = (zip(tokens, tokens[step:], strict=False) for step in range(1, reach + 1))
    # Perl leaves out the last token's unigram.
    return chain(tokens[:-1] if with_unigrams else (), *pairs)
