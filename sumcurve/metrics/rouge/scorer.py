from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from sumcurve.metrics.rouge.lcs import union_hits
from sumcurve.metrics.rouge.settings import Settings
from sumcurve.metrics.rouge.tokens import tokenizer
from sumcurve.metrics.rouge.truncation import lines_of, truncate, truncate_for_lcs
from sumcurve.metrics.rouge.units import Bag, Pool, ngrams, skip_bigrams

DECIMALS = 5
_LCS = "ROUGE-L"


class Score(NamedTuple):
    recall: float
    precision: float
    f1: float


class _Counted(NamedTuple):
    tokens: list[str]
    bags: list[Bag]
    sentences: list[list[str]]


class RougeScorer:
    """Scores summaries against one topic's references, which it counts once.

    >>> from sumcurve.metrics.rouge.settings import parse_flags
    >>> RougeScorer(["red hen ran off"], parse_flags("-n 1 -x")).score("red fox ran far")
    {'ROUGE-1': Score(recall=0.5, precision=0.5, f1=0.5)}
    """

    def __init__(self, references: Sequence[str], settings: Settings, language: str = "en") -> None:
        self.settings = settings
        self.language = language
        self.tokenize = tokenizer(settings, language)
        self._metrics = settings.metrics
        self._bag_metrics = [metric for metric in self._metrics if metric != _LCS]
        self._references = [self._count(reference) for reference in references]
        self.reference_tokens = [reference.tokens for reference in self._references]
        by_metric = zip(*(reference.bags for reference in self._references), strict=True)
        self._pools = [
            [Pool([bag]) for bag in bags] if settings.best_reference else [Pool(bags)]
            for bags in by_metric
        ]

    def score(self, candidate: str) -> dict[str, Score]:
        counted = self._count(candidate)
        scores = {}
        for metric, bag, pools in zip(self._bag_metrics, counted.bags, self._pools, strict=True):
            hits, totals = [pool.overlap(bag) for pool in pools], [pool.total for pool in pools]
            scores[metric] = self._combine(hits, totals, bag.total, compare_rounded=True)
        if not self.settings.lcs:
            return scores
        scores[_LCS] = self._lcs_score(counted)
        return {metric: scores[metric] for metric in self._metrics}

    def _count(self, text: str) -> _Counted:
        settings, lines = self.settings, lines_of(text)
        tokens = self.tokenize(b" ".join(truncate(lines, settings, self.language)))
        bags = [Bag(ngrams(tokens, n)) for n in range(1, settings.max_n + 1)]
        for kind in settings.skip_kinds:
            bags.append(Bag(skip_bigrams(tokens, settings.skip_gap or 0, kind == "SU")))
        sentences = truncate_for_lcs(lines, settings, self.language) if settings.lcs else []
        return _Counted(tokens, bags, list(map(self.tokenize, sentences)))

    def _lcs_score(self, candidate: _Counted) -> Score:
        own = Counter(candidate.tokens)
        hits = [
            union_hits(reference.sentences, candidate.sentences, own & Counter(reference.tokens))
            for reference in self._references
        ]
        totals = [sum(map(len, reference.sentences)) for reference in self._references]
        return self._combine(hits, totals, len(candidate.tokens), compare_rounded=False)

    def _combine(
        self, hits: list[int], totals: list[int], own_total: int, compare_rounded: bool
    ) -> Score:
        references = len(self._references)
        if self.settings.best_reference:
            recalls = list(map(_ratio, hits, totals))
            if compare_rounded:
                recalls = [round(recall, DECIMALS) for recall in recalls]
            best = recalls.index(max(recalls))
            hits, totals, references = [hits[best]], [totals[best]], 1
        found, alpha = sum(hits), self.settings.alpha
        recall = round(_ratio(found, sum(totals)), DECIMALS)
        precision = round(_ratio(found, own_total * references), DECIMALS)
        f1 = _ratio(precision * recall, (1 - alpha) * precision + alpha * recall)
        return Score(recall, precision, round(f1, DECIMALS))


def _ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0
