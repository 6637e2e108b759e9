"""A run's options as a TOML file."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import tomli_w

from store.connection import Database
from store.corpora import get_corpus
from store.records import Run
from sumcurve.backends.component import DEFAULT_TIMEOUT
from sumcurve.corpora.disk.typed import read_typed
from sumcurve.engine.plan import Plan, Planned, plan_of
from sumcurve.library.planning.proposal import has_default_name
from sumcurve.library.planning.request import BUDGET_OPTIONS, Request
from sumcurve.metrics.registry import ROUGE
from sumcurve.metrics.rouge.settings import parse_flags
from sumcurve.noise.registry import ORIGINAL
from summarizers.errors import InputError, unknown
from summarizers.spec import parse_spec

_KEYS: dict[str, type] = {
    "corpus": str, "systems": list, "noises": list, "metrics": list, "variants": list,
    "seeds": int, "topics": int, "words": int, "sentences": int, "reference_length": bool,
    "rouge": str, "tokens": str, "preset": str, "background": str, "extractor": str,
    "dedupe": bool, "denoise": bool, "name": str, "timeout": float, "report": str, "jobs": int,
    "scheduler": str, "fail_on_error": bool,
}  # fmt: skip
_KINDS = {
    str: "text in quotes",
    list: 'a list of texts, such as ["a", "b"]',
    int: "a whole number",
    float: "a number",
    bool: "true or false",
}
_BACKSLASH = "A backslash in double quotes starts an escape, so write a path with / instead."
_HINTS = {
    r'"[^"\n]*\\[^"]': _BACKSLASH,
    r"[=\[,] *[“„‘]": 'Text needs straight quotes, "like this".',
}
_HEADER = "# For `sumcurve run --config`. Files and modules that it names lie beside it.\n"


def read_config(path: Path, flags: dict[str, Any]) -> tuple[dict[str, Any], list[str]]:
    """The file's options, under the flags that were given, and warnings."""
    text, warnings = read_typed(path)
    try:
        written = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        advice = "".join(f" {hint}" for sign, hint in _HINTS.items() if re.search(sign, text))
        raise InputError(f"{path} is not TOML: {error}.{advice}") from error
    options = dict(_checked(path, key, value) for key, value in written.items())
    if "report" in options:
        options["report"] = path.parent / options["report"]
    overridden = {*flags, *(BUDGET_OPTIONS if flags.keys() & BUDGET_OPTIONS else ())}
    options = {key: value for key, value in options.items() if key not in overridden}
    folders = dict.fromkeys(
        options.keys() & {"systems", "noises", "metrics"}, path.parent.absolute()
    )
    return options | flags | {"folders": folders}, warnings


def request_of(db: Database, run: Run) -> Request:
    """What would start this run again."""
    plan = plan_of(run)
    corpus, scoring = get_corpus(db, run.corpus_id), plan.scoring
    noises = [noise for noise in plan.noises if not noise.variant]
    metrics = [s for s in plan.scorers if s.typed and s.name != ROUGE and not s.is_diagnostic]
    parts: dict[str, Sequence[Planned | None]] = {
        "systems": plan.systems,
        "noises": [n.component for n in noises],
        "metrics": metrics,
    }
    return Request(
        corpus=corpus.name or plan.corpus,
        systems=[system.typed for system in plan.systems],
        noises=[f"{n.name}={','.join(f'{level:.12g}' for level in n.levels)}" for n in noises]
        or [ORIGINAL],
        metrics=[scorer.typed for scorer in metrics],
        variants=[f"{n.name}={n.variant_name}" for n in plan.noises if n.variant],
        seeds=plan.seeds,
        topics=plan.topics if plan.topics < corpus.topics or run.bundle else None,
        words=scoring.words,
        sentences=scoring.sentences,
        reference_length=not scoring.words and not scoring.sentences,
        rouge=_rouge_flags(plan) if plan.has_references else None,
        tokens=scoring.tokens,
        name=None if has_default_name(run) else run.name,
        timeout=plan.timeout,
        folders={
            key: Path(p.folder) for key, each in parts.items() for p in each if p and p.folder
        },
    )


def config_text(db: Database, run: Run) -> str:
    options = {key: v for key, v in vars(request_of(db, run)).items() if key in _KEYS and v}
    if options["timeout"] == DEFAULT_TIMEOUT:
        del options["timeout"]
    imports = "# Imported summaries are not part of it; import them again.\n" * bool(run.imported)
    return _HEADER + imports + tomli_w.dumps(options)


def _checked(path: Path, typed: str, value: Any) -> tuple[str, Any]:
    key = typed.lower().replace("-", "_")
    if key not in _KEYS:
        raise InputError(f"{path}: {unknown('key', typed, _KEYS)}")
    kind = _KEYS[key]
    if (kind, type(value)) in ((list, str), (float, int)):
        value = [value] if kind is list else float(value)
    items = value if isinstance(value, list) else []
    if type(value) is not kind or not all(isinstance(item, str) for item in items):
        raise InputError(f"{path}: {typed} must be {_KINDS[kind]}, not {value!r}.")
    # C:\temp\report.html is valid TOML, with a tab and a carriage return in it.
    if key != "name" and any(re.search(r"[\b\t\n\f\r]", str(item)) for item in items or [value]):
        raise InputError(f"{path}: {typed} holds a tab or a line break. {_BACKSLASH}")
    return key, value


def _rouge_flags(plan: Plan) -> str:
    """With the metrics that were added later, and without the cut, which follows the budget."""
    merged = plan.scoring.rouge
    for scorer in (scorer for scorer in plan.scorers if scorer.name == ROUGE):
        added = parse_flags(parse_spec(scorer.typed).settings["flags"], merged.tokens)
        skips = merged if merged.skip_kinds else added
        merged = replace(
            merged,
            max_n=max(merged.max_n, added.max_n),
            lcs=merged.lcs or added.lcs,
            skip_gap=skips.skip_gap,
            skip_kinds=skips.skip_kinds,
        )
    return replace(merged, word_limit=None).flags + " -l 0" * plan.scoring.is_uncut
