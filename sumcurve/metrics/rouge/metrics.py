"""ROUGE as a run's scorer."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property, lru_cache
from typing import Any

from sumcurve.backends.component import text_versions
from sumcurve.metrics.metric import RECALL_PRECISION_F1, RESTORED, Metric
from sumcurve.metrics.registry import ROUGE
from sumcurve.metrics.rouge import SCORER_VERSION
from sumcurve.metrics.rouge.settings import Settings, parse_flags
from sumcurve.metrics.scorer import Reads, Scorer, Subject, Values
from summarizers.parameters import Parameter
from summarizers.spec import Spec

_UNITS = {"1": "words", "2": "word pairs", "L": "longest word sequences"}
_MISSES = "it misses other wordings of the same thing, and invented facts"
_GARBLING = ("word error rate", "character error rate")


def rouge_spec(flags: str, tokens: str, cuts_at_budget: bool, skip: Sequence[str] = ()) -> Spec:
    settings = {"flags": flags, "tokens": tokens, "cuts_at_budget": str(cuts_at_budget)}
    return Spec(ROUGE, settings | ({"skip": " ".join(skip)} if skip else {}))


class Rouge(Scorer):
    version = SCORER_VERSION
    reads = frozenset({Reads.REFERENCES, Reads.INPUT, Reads.BUDGET})
    own_parameters = (
        Parameter("flags", "", "ROUGE-1.5.5's flags."),
        Parameter("tokens", "perl", "How text becomes words."),
        Parameter("cuts_at_budget", False, "Cut at each topic's own budget."),
        Parameter("skip", "", "Metrics that the run has already."),
    )

    @cached_property
    def _settings(self) -> Settings:
        return parse_flags(str(self.values["flags"]), str(self.values["tokens"]))

    @property
    def metrics(self) -> list[Metric]:
        declared = declare(self._settings, bool(self.values["cuts_at_budget"]))
        skipped = str(self.values["skip"]).split()
        return [metric for metric in declared if metric.name.removesuffix(RESTORED) not in skipped]

    def versions(self) -> list[Any]:
        """Perl's tokens rest on nothing but our own code."""
        return [*super().versions(), self._settings.tokens != "perl" and text_versions()]

    def score(self, subject: Subject) -> Values:
        settings, summary = self._settings, subject.summary
        most = subject.budget.sentences  # Perl can cut only at words and bytes.
        if self.values["cuts_at_budget"]:
            settings = replace(settings, word_limit=subject.budget.words)
        score = _scoring(tuple(subject.references), settings, subject.language)
        texts = {"": "\n".join(summary.sentences[:most])}
        if summary.indices is not None and any(n in subject.input.achieved for n in _GARBLING):
            chosen = (subject.input.sentences[index] for index in summary.indices[:most])
            texts[RESTORED] = "\n".join(sentence.restored or sentence.text for sentence in chosen)
        return Values(
            {
                name + suffix: scores._asdict()
                for suffix, text in texts.items()
                for name, scores in score(text).items()
            }
        )


def declare(settings: Settings, cuts_at_budget: bool) -> list[Metric]:
    """Each metric, and then each again for the chosen sentences without their word errors."""
    # The flags that only choose metrics are no part of what one of them means.
    shared = replace(settings, max_n=0, lcs=True, skip_kinds=())
    signature = f"{shared.flags}, {settings.tokens} tokens"
    if cuts_at_budget:
        signature += ", cut at the budget"
    metrics = [
        Metric(
            name,
            f"The {_units(name)} that a summary shares with the references; {_MISSES}.",
            signature,
            RECALL_PRECISION_F1,
            "f1",
            length_bias=("recall", "f1"),
        )
        for name in settings.metrics
    ]
    return metrics + [replace(m, name=m.name + RESTORED, is_diagnostic=True) for m in metrics]


def _units(name: str) -> str:
    kind = name.removeprefix("ROUGE-")
    return _UNITS.get(kind) or (f"runs of {kind} words" if kind.isdecimal() else "loose word pairs")


@lru_cache(maxsize=4)
def _scoring(
    references: tuple[str, ...], settings: Settings, language: str
) -> Callable[[str], Mapping[str, Any]]:
    from sumcurve.metrics.rouge.scorer import RougeScorer

    return cache(RougeScorer(references, settings, language).score)
