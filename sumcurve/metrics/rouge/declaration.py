"""ROUGE's metrics, as pages and exports know them."""

from dataclasses import replace

from sumcurve.metrics.metric import THREE_FIELDS, Metric
from sumcurve.metrics.rouge.settings import Settings

_UNITS = {"1": "words", "2": "word pairs", "L": "longest word sequences"}
_MISSES = "it misses other wordings of the same thing, and invented facts"


def declare(settings: Settings) -> list[Metric]:
    # The flags that only choose metrics are no part of what one of them means.
    shared = replace(settings, max_n=0, lcs=True, skip_kinds=())
    signature = f"{shared.flags}, {settings.tokens} tokens"
    return [
        Metric(
            name,
            f"The {_units(name)} that a summary shares with the references; {_MISSES}.",
            signature,
            THREE_FIELDS,
            "recall",
            length_bias=("recall", "f1"),
        )
        for name in settings.metrics
    ]


def _units(name: str) -> str:
    kind = name.removeprefix("ROUGE-")
    return _UNITS.get(kind) or (f"runs of {kind} words" if kind.isdecimal() else "loose word pairs")
