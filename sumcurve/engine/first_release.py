"""A plan as schema 1 stored it, in today's form. Its scorers' layouts match the migration's."""

from dataclasses import asdict
from typing import Any

from sumcurve.metrics.metric import Metric
from sumcurve.metrics.rouge.metrics import Rouge, declare, rouge_spec
from sumcurve.metrics.rouge.settings import parse_flags
from sumcurve.topic import digest

ORIGINAL_IDENTITY = "schema 1"
_TRAITS = (
    "words", "scored_words", "copy_share", "injected_share", "is_short", "has_repeat", "is_lead",
)  # fmt: skip
_KEPT = ("corpus", "corpus_hash", "topics", "seeds", "scoring", "version")


def upgraded(old: dict[str, Any]) -> dict[str, Any]:
    flags, tokens, cuts = (old["scoring"][n] for n in ("flags", "tokens", "cuts_at_reference"))
    traits = Metric("traits", "", statistics=_TRAITS, main_statistic="words", is_diagnostic=True)
    scorers = {
        "rouge": (rouge_spec(flags, tokens, cuts).typed, declare(parse_flags(flags, tokens), cuts)),
        "traits": ("traits", [traits]),
    }
    return {name: old[name] for name in _KEPT} | {
        "systems": [
            _without(s, "function") | {"typed": s["spec"], "folder": old["plugin_folder"]}
            for s in old["systems"]
        ],
        "noises": [
            _without(noise, "version")
            | {"code": digest(noise["name"], noise["version"], old["engine"])}
            | {"borrows": noise["name"] == "off-topic"}
            for noise in old["noises"]
        ],
        "scorers": [
            {
                "spec": spec,
                "typed": typed,
                "name": spec,
                "identity": "",
                "reads": sorted(Rouge.reads),
            }
            | {"metrics": list(map(asdict, metrics))}
            for spec, (typed, metrics) in scorers.items()
        ],
        "original": ORIGINAL_IDENTITY,
        "timeout": old["plugin_timeout"],
    }


def _without(written: dict[str, Any], name: str) -> dict[str, Any]:
    return {key: value for key, value in written.items() if key != name}
