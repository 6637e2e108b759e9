"""From what a user asks for to a plan. Every mistake is found here, before anything is stored."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from store.connection import Database, writing
from store.corpora import get_topic
from store.records import Corpus
from store.runs import add_run
from sumcurve import __version__
from sumcurve.backends.function import DEFAULT_TIMEOUT
from sumcurve.corpora import builtin
from sumcurve.engine.keys import plan_system
from sumcurve.engine.plan import Plan, PlannedNoise, PlannedSystem, Scoring
from sumcurve.engine.status import STARTING
from sumcurve.home import Home
from sumcurve.library.corpora import require_corpus
from sumcurve.metrics.rouge import SCORER_VERSION
from sumcurve.metrics.rouge.settings import PAPER_FLAGS, parse_flags
from sumcurve.metrics.rouge.tokens import lost_letters_warning
from sumcurve.noise.registry import NOISES, ORIGINAL, parse_noise
from summarizers.budget import Budget
from summarizers.errors import InputError
from summarizers.registry import SYSTEMS
from summarizers.spec import expand_spec
from summarizers.text import ANALYSIS_VERSION

ENGINE = [ANALYSIS_VERSION, SCORER_VERSION]
MAX_SEEDS = 1000
MAX_CELLS = 20_000_000
MAX_BUDGET = 1_000_000
_TOPICS_TO_SAMPLE = 20
_DECIMAL_COMMA = re.compile(r"[=,]0,\d+(?:,0,\d+)*$")


@dataclass(frozen=True)
class Request:
    corpus: str = builtin.NAME
    systems: Sequence[str] = ()
    noises: Sequence[str] = ()
    seeds: int = 1
    topics: int | None = None
    words: int | None = None
    sentences: int | None = None
    reference_length: bool = False
    rouge: str | None = None
    tokens: str | None = None
    name: str | None = None
    timeout: float = DEFAULT_TIMEOUT


def create_run(home: Home, db: Database, request: Request) -> tuple[int, list[str]]:
    """The new run's id, and warnings about its settings."""
    systems, noises = _systems(home, request), _noises(request)
    _check_numbers(request)
    with writing(db):
        corpus = require_corpus(db, request.corpus)
        plan = _plan(request, corpus, systems, noises)
        name = (request.name or "").strip() or _default_name(plan)
        run_id = add_run(db, name, corpus.id, plan.to_settings(), plan.cells, STARTING)
    return run_id, _warnings(db, request, corpus, plan)


def _plan(
    request: Request, corpus: Corpus, systems: list[PlannedSystem], noises: list[PlannedNoise]
) -> Plan:
    scoring = _scoring(request, corpus)
    plan = Plan(
        corpus=corpus.name or "",
        corpus_hash=corpus.hash,
        topics=min(request.topics or corpus.topics, corpus.topics),
        systems=systems,
        noises=noises,
        seeds=request.seeds,
        scoring=scoring,
        version=__version__,
        engine=ENGINE,
        plugin_folder=str(Path.cwd()) if any(system.function for system in systems) else "",
        plugin_timeout=request.timeout,
    )
    if plan.cells > MAX_CELLS:
        raise InputError(
            f"This run has {plan.cells:,} cells; the limit is {MAX_CELLS:,}. "
            "Use fewer topics, systems, levels or seeds."
        )
    for noise in noises:
        if NOISES[noise.name].needs_donors and corpus.topics < 2:
            raise InputError(f"{noise.name} draws on other topics, and this corpus has only one.")
    return plan


def _systems(home: Home, request: Request) -> list[PlannedSystem]:
    specs = {str(spec): spec for text in request.systems or SYSTEMS for spec in expand_spec(text)}
    return [plan_system(home, spec, Path.cwd(), request.timeout) for spec in specs.values()]


def _noises(request: Request) -> list[PlannedNoise]:
    asked: dict[str, set[float]] = {}
    for name, levels in map(parse_noise, request.noises or ["oversample"]):
        if name != ORIGINAL and levels:
            asked.setdefault(name, set()).update(levels)
    planned = []
    for name, joined in asked.items():
        # A noise named twice is held to the same limits as one named once.
        noise, (_, levels) = NOISES[name], parse_noise(f"{name}={','.join(map(str, joined))}")
        labels = list(map(noise.level_label, levels))
        planned.append(PlannedNoise(name, noise.label, noise.unit, levels, labels, noise.version))
    return planned


def _check_numbers(request: Request) -> None:
    if not 1 <= request.seeds <= MAX_SEEDS:
        raise InputError(f"Seeds must number from 1 to {MAX_SEEDS}, not {request.seeds}.")
    if request.topics is not None and request.topics < 1:
        raise InputError(f"A run needs at least 1 topic, not {request.topics}.")
    if not 0 < request.timeout <= 1e6:
        raise InputError("The timeout must be above 0 and at most 1,000,000 seconds.")
    sizes = [size for size in (request.words, request.sentences) if size is not None]
    if len(sizes) + request.reference_length > 1:
        raise InputError("Give one budget: words, sentences or the reference's length.")
    for size in sizes:
        Budget(words=size)
        if size > MAX_BUDGET:
            raise InputError(f"A budget may be at most {MAX_BUDGET:,}, not {size:,}.")


def _scoring(request: Request, corpus: Corpus) -> Scoring:
    """ROUGE cuts at the word budget, unless the flags set a byte limit or `-l 0`."""
    tokens = request.tokens or ("perl" if corpus.languages == ["en"] else "unicode")
    rouge = parse_flags(request.rouge or PAPER_FLAGS, tokens)
    limit = rouge.word_limit if request.rouge else None
    words = None
    if not request.sentences and not request.reference_length:
        words = request.words or limit or corpus.words
    if limit and limit != words:
        raise InputError(
            f"The ROUGE flag -l {limit} differs from the budget. Leave it out: "
            "ROUGE cuts at a word budget, and leaves a sentence budget uncut."
        )
    cuts = limit != 0 and not rouge.byte_limit
    flags = replace(rouge, word_limit=words if cuts else None).flags
    return Scoring(words, request.sentences, flags, tokens, cuts and request.reference_length)


def _default_name(plan: Plan) -> str:
    noises = [noise.name for noise in plan.noises] or ["original"]
    return f"{plan.corpus}, {' + '.join(noises) if len(noises) < 3 else f'{len(noises)} noises'}"


def _warnings(db: Database, request: Request, corpus: Corpus, plan: Plan) -> list[str]:
    warnings = []
    for typed in filter(_DECIMAL_COMMA.search, request.noises):
        warnings.append(f"In '{typed}', commas separate levels. Write a decimal with a point.")
    if (request.name or "").strip().isdecimal():
        warnings.append("A number is looked up as a run's id first, so use this run's id.")
    if (request.topics or 0) > corpus.topics:
        warnings.append(f"The corpus has only {corpus.topics:,} topics; all of them run.")
    if plan.scoring.tokens == "perl":
        sample = (get_topic(db, corpus.id, n) for n in range(min(plan.topics, _TOPICS_TO_SAMPLE)))
        if lost := lost_letters_warning([text for topic in sample for text in topic.references]):
            warnings.append(lost)
    return warnings
