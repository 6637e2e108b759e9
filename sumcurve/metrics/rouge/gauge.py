"""The scoring function that the oracle is handed."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import replace

from sumcurve.metrics.rouge.scorer import DECIMALS, RougeScorer
from sumcurve.metrics.rouge.settings import Settings
from sumcurve.metrics.rouge.truncation import cut_language, lines_of, truncate
from sumcurve.metrics.rouge.units import ngrams
from summarizers.text.memo import WordMemo
from summarizers.text.words import word_count


class RecallGauge:
    """The ROUGE-1 or ROUGE-2 recall of a partial summary with each candidate sentence added.

    Equal to scoring each such summary afresh, but it counts only the candidate's n-grams.
    """

    def __init__(self, references: Sequence[str], settings: Settings, language: str) -> None:
        self._settings = replace(settings, max_n=2, lcs=False, skip_kinds=())
        self._scorer = RougeScorer(references, self._settings, language)
        self._tokens = WordMemo(lambda sentence: self._cut(sentence, self._settings))
        self._lengths = WordMemo(lambda text: word_count(text, cut_language(settings, language)))

    def __call__(
        self, metric: str, chosen: Sequence[str], candidates: Sequence[str]
    ) -> list[float]:
        settings = self._settings
        if settings.best_reference or settings.byte_limit:
            texts = ("\n".join([*chosen, candidate]) for candidate in candidates)
            return [self._scorer.score(text)[metric].recall for text in texts]
        n = int(metric[-1])
        worth = self._worth(n)
        total = sum(map(sum, worth.values())) or 1
        before = self._cut("\n".join(chosen), settings)
        hits = sum(worth[gram].pop() for gram in ngrams(before, n) if worth.get(gram))
        worth = {gram: values for gram, values in worth.items() if values}
        bridge = before[-1:] if n == 2 else []
        recalls = []
        for tokens in self._as_cut(chosen, candidates):
            matched = list(filter(worth.__contains__, ngrams(bridge + tokens, n)))
            gain = sum(sum(worth[gram][-matched.count(gram) :]) for gram in set(matched))
            recalls.append(round((hits + gain) / total, DECIMALS))
        return recalls

    def _worth(self, n: int) -> dict[Hashable, list[int]]:
        """The hits that an n-gram earns at each occurrence, the first one's last."""
        counts = [Counter(ngrams(tokens, n)) for tokens in self._scorer.reference_tokens]
        worth: dict[Hashable, list[int]] = {}
        for reference in counts:
            for gram, count in reference.items():
                values = worth.setdefault(gram, [])
                values[:0] = [0] * (count - len(values))
                for occurrence in range(1, count + 1):
                    values[-occurrence] += 1
        return worth

    def _as_cut(self, chosen: Sequence[str], candidates: Sequence[str]) -> list[list[str]]:
        if not self._settings.word_limit:
            return [self._tokens[candidate] for candidate in candidates]
        left = self._settings.word_limit - sum(self._lengths[sentence] for sentence in chosen)
        if left <= 0:
            return [[] for _ in candidates]
        shorter = replace(self._settings, word_limit=left)
        return [
            self._tokens[text] if self._lengths[text] <= left else self._cut(text, shorter)
            for text in candidates
        ]

    def _cut(self, text: str, settings: Settings) -> list[str]:
        lines = truncate(lines_of(text), settings, self._scorer.language)
        return self._scorer.tokenize(b" ".join(lines))
