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
from sumcurve.engine.plan import Plan, Planned, PlannedNoise, PlannedSystem, plan_of
from sumcurve.home import Home
from sumcurve.library.models import present_names
from sumcurve.library.options import BUDGET_OPTIONS, RunOptions
from sumcurve.library.planning.proposal import has_default_name
from sumcurve.metrics.registry import ROUGE
from sumcurve.metrics.rouge.settings import parse_flags
from sumcurve.noise.registry import ORIGINAL
from summarizers.errors import InputError, unknown
from summarizers.spec import parse_spec

_BACKSLASH = "A backslash in double quotes starts an escape, so write a path with / instead."
_HINTS = {
    r'"[^"\n]*\\[^"]': _BACKSLASH,
    r"[=\[,] *[“„‘]": 'Text needs straight quotes, "like this".',
}
_HEADER = "# For `sumcurve run --config`. Files and modules that it names lie beside it.\n"
_WITHOUT_IMPORTS = "# Imported summaries are not part of it; import them again.\n"


def read_config(path: Path, flags: dict[str, Any]) -> tuple[RunOptions, list[str]]:
    """The file's options, overridden by the flags that were given, and warnings."""
    text, warnings = read_typed(path)
    try:
        written = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        advice = "".join(f" {hint}" for sign, hint in _HINTS.items() if re.search(sign, text))
        raise InputError(f"{path} is not TOML: {error}.{advice}") from error
    try:
        options = RunOptions(**dict(_checked(key, value) for key, value in written.items()))
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    changes: dict[str, Any] = {}
    if options.report:
        changes["report"] = path.parent / options.report
    if flags.keys() & BUDGET_OPTIONS:
        changes |= RunOptions().budget
    from_file = {"systems", "noises", "metrics"} & options.model_fields_set - flags.keys()
    changes["folders"] = dict.fromkeys(from_file, path.parent.absolute())
    return options.replaced(**changes | flags), warnings


def options_of(db: Database, run: Run) -> RunOptions:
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
    return RunOptions(
        corpus=corpus.name or plan.corpus,
        systems=[_as_typed_today(system) for system in plan.systems],
        noises=[_noise_as_typed(noise) for noise in noises] or [ORIGINAL],
        metrics=[scorer.typed for scorer in metrics],
        variants=[f"{n.name}={n.variant_name}" for n in plan.noises if n.variant],
        seeds=plan.seeds,
        samples=plan.samples,
        topics=plan.topics if plan.topics < corpus.topics or run.bundle else None,
        words=scoring.words,
        sentences=scoring.sentences,
        reference_length=not scoring.words and not scoring.sentences,
        rouge=_rouge_flags(plan) if plan.has_references else None,
        tokens=scoring.tokens,
        field=_rouge_statistic(plan),
        name=None if has_default_name(run) else run.name,
        timeout=plan.timeout,
        folders={
            key: Path(p.folder) for key, each in parts.items() for p in each if p and p.folder
        },
    )


def config_text(db: Database, run: Run) -> str:
    options = options_of(db, run).model_dump(by_alias=True)
    options = {key: value for key, value in options.items() if value}
    for key, default in (("timeout", DEFAULT_TIMEOUT), ("samples", 1)):
        if options[key] == default:
            del options[key]
    return _HEADER + (_WITHOUT_IMPORTS if run.imported else "") + tomli_w.dumps(options)


def _checked(typed: str, value: Any) -> tuple[str, Any]:
    key = typed.lower().replace("-", "_")
    if key not in RunOptions.names():
        raise unknown("key", typed, RunOptions.names())
    # C:\temp\report.html is valid TOML, with a tab and a carriage return in it.
    items = value if isinstance(value, list) else [value]
    if key != "name" and any(re.search(r"[\b\t\n\f\r]", str(item)) for item in items):
        raise InputError(f"{typed} holds a tab or a line break. {_BACKSLASH}")
    return key, value


def _as_typed_today(system: PlannedSystem) -> str:
    """With the present names of its trained models."""
    spec, names = parse_spec(system.typed), present_names(Home.current(), system)
    if names == system.models:
        return system.typed
    return replace(spec, settings=dict(spec.settings) | names).typed


def _noise_as_typed(noise: PlannedNoise) -> str:
    name = noise.name
    if noise.component and noise.is_fitted:
        (name,) = present_names(Home.current(), noise.component).values()
    return f"{name}={','.join(f'{level:.12g}' for level in noise.levels)}"


def _rouge_statistic(plan: Plan) -> str | None:
    rouge = [scorer for scorer in plan.scorers if scorer.name == ROUGE]
    return rouge[0].metrics[0].main_statistic if rouge else None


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
    flags = replace(merged, word_limit=None).flags
    return f"{flags} -l 0" if plan.scoring.is_uncut else flags
