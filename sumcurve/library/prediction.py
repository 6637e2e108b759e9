"""How well a noise predicts what really noisy text does to summaries."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from random import Random
from statistics import fmean
from typing import NamedTuple

from sumcurve.backends.component import Workspace
from sumcurve.home import Home
from sumcurve.metrics.metric import VALUE
from sumcurve.metrics.registry import scorer_kind
from sumcurve.metrics.rouge.scorer import RougeScorer
from sumcurve.metrics.rouge.settings import parse_flags
from sumcurve.metrics.rouge.tokens import default_tokens
from sumcurve.metrics.scorer import Subject
from sumcurve.noise.fitted.applying import perturb
from sumcurve.noise.fitted.fitting import Fitter
from sumcurve.noise.model import NoisyTopic, untouched
from sumcurve.noise.twins import Pair
from sumcurve.summary import Summary
from sumcurve.topic import Topic, digest
from summarizers.budget import Budget
from summarizers.registry import SYSTEMS
from summarizers.spec import Spec
from summarizers.text.source import Source
from summarizers.text.words import word_count

PROBES = ("lead", "lexrank", "kl", "centroid")
"""The systems whose summaries are compared."""
ROUGE_1 = "ROUGE-1"
TOLERANCES = {ROUGE_1: 0.02, "unsupported": 0.05, "stability": 0.08}
_FOLDS = 3
_MOST_WORDS = 20_000
_MOST_DRAWS = 3

Values = dict[str, list[float]]


class Prediction(NamedTuple):
    metric: str
    clean: float
    real: float
    predicted: float

    @property
    def is_close(self) -> bool:
        return abs(self.predicted - self.real) <= TOLERANCES[self.metric]


def held_out_predictions(
    home: Home, fitter: Fitter, budget: Budget
) -> tuple[list[Prediction], int]:
    """Each pair that is checked is predicted by a noise that was fitted without it.

    Also gives the number of those pairs, which is limited so that training stays quick.
    """
    pairs = fitter.pairs
    sizes = [word_count(" ".join(p.clean.sentences), p.clean.language) for p in pairs]
    count = min(len(pairs), max(1, round(_MOST_WORDS / fmean(sizes))))
    draws = min(_MOST_DRAWS, max(1, round(_MOST_WORDS / sum(sizes[:count]))))
    fold_size = max(1, round(len(pairs) / _FOLDS))
    cases: list[tuple[Pair, list[NoisyTopic]]] = []
    for start in range(0, count, fold_size):
        end = min(start + fold_size, count)
        model = fitter.fit(held_out=range(start, end))
        for pair in pairs[start:end]:
            chances = (Random(digest(pair.clean.id, seed)) for seed in range(draws))
            cases.append((pair, [perturb(pair.clean, 1, chance, model) for chance in chances]))
    return predictions(home, cases, budget), count


def describe(found: Sequence[Prediction], pairs: int) -> str:
    lines = [
        f"Checked on {pairs:,} held-out {'pairs' if pairs > 1 else 'pair'}, "
        "with the mean of Lead, LexRank, KL-Sum and Centroid:"
    ]
    for each in found:
        verdict = "close" if each.is_close else f"off by more than {TOLERANCES[each.metric]:.2f}"
        lines.append(
            f"  {each.metric} goes from {each.clean:.3f} to {each.real:.3f} on the real text, "
            f"and the noise predicts {each.predicted:.3f}: {verdict}."
        )
    if not all(each.is_close for each in found):
        lines.append("More pairs make both the noise and this check more exact.")
    return "\n".join(lines)


def predictions(
    home: Home, cases: Iterable[tuple[Pair, list[NoisyTopic]]], budget: Budget
) -> list[Prediction]:
    """A case is a pair, and some simulated versions of its clean text."""
    found: list[Values] = [defaultdict(list) for _ in ("clean", "real", "predicted")]
    for (clean, noisy), simulated in cases:
        probe = _Probe(home, clean, budget)
        versions = [NoisyTopic(untouched(clean))], [NoisyTopic(untouched(noisy))], simulated
        for values, inputs in zip(found, versions, strict=True):
            for metric, value in (item for each in inputs for item in probe.values(each)):
                values[metric].append(value)
    return [
        Prediction(metric, *(fmean(values[metric]) for values in found))
        for metric in TOLERANCES
        if all(values[metric] for values in found)
    ]


class _Probe:
    """Summarizes versions of one topic, and scores them as a run would."""

    def __init__(self, home: Home, topic: Topic, budget: Budget) -> None:
        self._topic, self._budget = topic, budget
        self._scorers = {
            name: scorer_kind(name)(Spec(name), Workspace(home))
            for name in TOLERANCES
            if name != ROUGE_1
        }
        flags = parse_flags(f"-n 1 -m -x -l {budget.words}", default_tokens([topic.language]))
        self._rouge = (
            RougeScorer(topic.references, flags, topic.language) if topic.references else None
        )
        self._clean = self._summaries(topic.documents)

    def values(self, noisy: NoisyTopic) -> Iterator[tuple[str, float]]:
        topic = self._topic
        summaries = self._clean if noisy.texts == topic.documents else self._summaries(noisy.texts)
        for summary, clean in zip(summaries, self._clean, strict=True):
            if self._rouge:
                yield ROUGE_1, self._rouge.score(summary.text)[ROUGE_1].f1
            subject = Subject(
                summary, topic.language, topic.references, topic.documents, noisy, clean,
                self._budget, self._budget.words,
            )  # fmt: skip
            for name, scorer in self._scorers.items():
                if found := scorer.score(subject).numbers.get(name):
                    yield name, found[VALUE]

    def _summaries(self, documents: list[list[str]]) -> list[Summary]:
        source, summaries = Source(documents, self._topic.language), []
        for name in PROBES:
            indices = SYSTEMS[name].run(source, self._budget, Spec(name).values).indices
            summaries.append(Summary([source.sentences[index] for index in indices], indices))
        return summaries
