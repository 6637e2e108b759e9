"""Plans and summaries of schemas 1 and 2 in the form of schema 3.

The migration and the loader of format-1 bundles both use these pure functions. They repeat what
the releases wrote, so they must not follow later changes to the metrics.
"""

import hashlib
import json
import re
from collections.abc import Sequence
from typing import Any

Settings = dict[str, Any]

_ERROR_METRICS = ("unsupported", "injected", "faithfulness", "word-overlap")
_AT_LIMIT = "The model's answer ended at the token limit. A higher max_tokens gives it more room."
_OUTCOME_OF_WARNING = {
    "The model refused to answer.": "refused",
    _AT_LIMIT: "cut off",
}
_SCHEMA_1_TRAITS = [
    "words", "scored_words", "copy_share", "injected_share", "is_short", "has_repeat", "is_lead",
]  # fmt: skip
_ROUGE_UNITS = {"1": "words", "2": "word pairs", "L": "longest word sequences"}


def upgraded_plan(settings: Settings, scope: str = "") -> Settings:
    """`scope` must differ from run to run, in runs that can still be resumed."""
    if "scorers" not in settings:
        settings = _schema_2_plan(settings)
    return settings | {
        "systems": [_component(system) for system in settings["systems"]],
        "noises": [_noise(noise) for noise in settings["noises"]],
        "scorers": [_scorer(scorer) for scorer in settings["scorers"]],
        "scope": scope,
    }


def outcome_of(text: str, error: str | None, warnings: Sequence[str]) -> str:
    """The releases kept a refusal or a token limit only as a warning."""
    if error is not None:
        return "failed"
    for warning, outcome in _OUTCOME_OF_WARNING.items():
        if warning in warnings:
            return outcome
    return "answered" if text.strip() else "empty"


def _component(old: Settings) -> Settings:
    is_users_function = ":" in old["name"]
    return _renamed(old, {"pinned": "resolved"}) | {"is_reusable": not is_users_function}


def _noise(old: Settings) -> Settings:
    name = old["name"]
    built_in = {"spec": name, "typed": name, "name": name, "identity": old["code"]}
    component = None if old.get("variant") else _component(old.get("function") or built_in)
    return _without(old, "function") | {"component": component}


def _scorer(old: Settings) -> Settings:
    def metric(written: Settings) -> Settings:
        is_error = old["name"] in _ERROR_METRICS or not written.get("higher_is_better", True)
        renamed = _renamed(written, {"fields": "statistics", "main_field": "main_statistic"})
        return renamed | {"role": "error" if is_error else "credit"}

    return _component(old) | {"metrics": [metric(written) for written in old["metrics"]]}


def _schema_2_plan(old: Settings) -> Settings:
    """Its scorers' numbers are laid out as the migration to schema 2 stored them."""
    scoring = old["scoring"]
    rouge = (
        f"rouge:flags={scoring['flags']}:tokens={scoring['tokens']}"
        f":cuts_at_budget={scoring['cuts_at_reference']}"
    )
    traits = {
        "name": "traits",
        "about": "",
        "fields": _SCHEMA_1_TRAITS,
        "main_field": "words",
        "is_diagnostic": True,
    }
    kept = ("corpus", "corpus_hash", "topics", "seeds", "scoring", "version")
    return {name: old[name] for name in kept} | {
        "systems": [
            _without(system, "function") | {"typed": system["spec"], "folder": old["plugin_folder"]}
            for system in old["systems"]
        ],
        "noises": [_schema_2_noise(noise, old["engine"]) for noise in old["noises"]],
        "scorers": [
            _schema_2_scorer("rouge", rouge, _rouge_metrics(old["metrics"], scoring)),
            _schema_2_scorer("traits", "traits", [traits]),
        ],
        "original": "schema 1",  # It did not record how the text was read.
        "timeout": old["plugin_timeout"],
    }


def _schema_2_noise(old: Settings, engine: list[int]) -> Settings:
    versions = json.dumps([old["name"], old["version"], engine]).encode()
    code = hashlib.blake2b(versions, digest_size=16).hexdigest()
    return _without(old, "version") | {"code": code, "borrows": old["name"] == "off-topic"}


def _schema_2_scorer(name: str, typed: str, metrics: list[Settings]) -> Settings:
    return {
        "spec": name,
        "typed": typed,
        "name": name,
        "identity": "",
        "reads": ["budget", "input", "references"],
        "metrics": metrics,
    }


def _rouge_metrics(names: list[str], scoring: Settings) -> list[Settings]:
    # The flags that only choose metrics are no part of a metric's signature.
    flags = re.sub(r"(-n \d+|-x|-2 -?\d+|-[uU]) ", "", scoring["flags"])
    signature = f"{flags}, {scoring['tokens']} tokens"
    if scoring["cuts_at_reference"]:
        signature += ", cut at the budget"
    metrics = [
        {
            "name": name,
            "about": f"The {_rouge_units(name)} that a summary shares with the references; "
            "it misses other wordings of the same thing, and invented facts.",
            "signature": signature,
            "fields": ["recall", "precision", "f1"],
            "main_field": "recall",
            "length_bias": ["recall", "f1"],
        }
        for name in names
    ]
    restored = [
        metric | {"name": f"{metric['name']} restored", "is_diagnostic": True} for metric in metrics
    ]
    return metrics + restored


def _rouge_units(name: str) -> str:
    kind = name.removeprefix("ROUGE-")
    if kind in _ROUGE_UNITS:
        return _ROUGE_UNITS[kind]
    return f"runs of {kind} words" if kind.isdecimal() else "loose word pairs"


def _renamed(written: Settings, new_names: dict[str, str]) -> Settings:
    return {new_names.get(name, name): value for name, value in written.items()}


def _without(written: Settings, name: str) -> Settings:
    return {key: value for key, value in written.items() if key != name}
