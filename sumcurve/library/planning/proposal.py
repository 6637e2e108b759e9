"""From what a user asks for to a plan. Every mistake is found here, before anything is stored."""

import re
import uuid
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from store.connection import Database, writing
from store.corpora import find_corpus, get_topic, topic_infos
from store.records import STARTING, Corpus, Run
from store.runs import add_run, keep_variants
from sumcurve import __version__
from sumcurve.backends.component import QUICK, Workspace
from sumcurve.corpora import builtin
from sumcurve.engine.components import Components, original_identity, plan_system
from sumcurve.engine.plan import Plan, PlannedScorer, PlannedSystem, Scoring, plan_of
from sumcurve.home import Home
from sumcurve.library.corpora import all_corpora, budget_warning, reference_words, require_corpus
from sumcurve.library.leakage import refuse_trained_topics
from sumcurve.library.options import RunOptions
from sumcurve.library.planning import scorers
from sumcurve.library.planning.noises import noise_warnings, plan_noises, plan_variant
from sumcurve.library.planning.presets import PRESETS, apply_preset, preset_of
from sumcurve.metrics.registry import NO_METRIC, ROUGE
from sumcurve.metrics.rouge.settings import parse_flags
from sumcurve.metrics.rouge.tokens import default_tokens, token_warnings, tokenizer
from sumcurve.noise.registry import ORIGINAL
from sumcurve.systems.trained import list_models
from summarizers.errors import InputError, unknown
from summarizers.registry import OTHER_TOPICS
from summarizers.spec import expand_spec
from summarizers.text.segmenter import missing_segmenter_warning

MAX_CELLS = 20_000_000
_TOPICS_TO_SAMPLE = 20
_DECIMAL_COMMA = re.compile(r"[=,]0,\d+(?:,0,\d+)*$")


class Proposal(NamedTuple):
    """A run that is planned, and not stored yet."""

    name: str
    corpus: Corpus
    plan: Plan
    warnings: list[str]


def propose(home: Home, db: Database, asked: RunOptions) -> Proposal:
    # The built-in corpus is stored on first use, but not for a run that is refused.
    is_unstored = asked.corpus == builtin.NAME and not find_corpus(db, builtin.NAME)
    if is_unstored and not asked.variants:
        corpus = all_corpora(db)[0]
    else:
        corpus = require_corpus(db, asked.corpus)
    options = apply_preset(home, asked, bool(corpus.references))
    with planning(home, options) as workspace:
        systems = plan_systems(options.systems, corpus, workspace.at(options.folder_of("systems")))
        if not (asked.noises or asked.variants or asked.preset):
            options = _without_unasked_noise(options, systems, workspace)
        plan = _plan(db, options, corpus, systems, workspace)
        check_plan(plan)
        check_topics(home, db, plan.systems, corpus, plan.topics, workspace)
    corpus = require_corpus(db, asked.corpus) if is_unstored else corpus
    plan = replace(plan, corpus_hash=corpus.hash)
    warnings = [
        *_warnings(db, options, corpus, plan),
        *repeat_warnings(plan),
        *_language_warnings(home, corpus, plan),
        *dict.fromkeys(workspace.warnings),
    ]
    return Proposal(_name(asked, plan), corpus, plan, warnings)


def _plan(
    db: Database,
    options: RunOptions,
    corpus: Corpus,
    systems: list[PlannedSystem],
    workspace: Workspace,
) -> Plan:
    plan = Plan(
        corpus=corpus.name or "",
        corpus_hash=corpus.hash,
        topics=min(options.topics or corpus.topics, corpus.topics),
        systems=systems,
        noises=[
            *plan_noises(options.noises, corpus, workspace.at(options.folder_of("noises"))),
            *(plan_variant(db, typed, corpus) for typed in dict.fromkeys(options.variants)),
        ],
        scorers=[],
        seeds=options.seeds,
        samples=options.samples,
        scoring=_scoring(db, options, corpus),
        has_references=bool(corpus.references),
        has_facts=bool(corpus.facts),
        scope=uuid.uuid4().hex,
        original=original_identity(),
        version=__version__,
        timeout=options.timeout,
    )
    if corpus.references or options.rouge:
        plan = scorers.with_rouge(plan, plan.scoring, workspace)
    plan = scorers.with_metrics(plan, options.metrics, workspace.at(options.folder_of("metrics")))
    plan = scorers.with_defaults(plan, workspace, only_diagnostics=NO_METRIC in options.metrics)
    return _with_main_statistic(plan, options.statistic) if options.statistic else plan


def _without_unasked_noise(
    options: RunOptions, systems: list[PlannedSystem], workspace: Workspace
) -> RunOptions:
    """The default noise grows a text tenfold, which nobody should pay for without asking."""
    components = Components(workspace)
    paid = [s.spec for s in systems if s.pace.threads and components.system(s).destination]
    if not paid:
        return options
    workspace.warnings.append(
        f"{paid[0]} sends its text to an endpoint and no noise was named, so only the original "
        "runs. For curves, add one, as in --noise speech=1,2."
    )
    return options.replaced(noises=[ORIGINAL])


def _with_main_statistic(plan: Plan, statistic: str) -> Plan:
    """ROUGE is judged by it. Where ROUGE has no such statistic, any metric that has it is."""
    wanted = statistic.strip().lower()
    having = [s for s in plan.scorers if not s.is_diagnostic and wanted in s.metrics[0].statistics]
    if not having:
        offered = (name for metric in plan.metrics.values() for name in metric.statistics)
        raise unknown("field", statistic, dict.fromkeys(offered))
    chosen = [scorer for scorer in having if scorer.name == ROUGE] or having

    def judged_by_it(scorer: PlannedScorer) -> PlannedScorer:
        return replace(scorer, metrics=[replace(m, main_statistic=wanted) for m in scorer.metrics])

    return replace(plan, scorers=[judged_by_it(s) if s in chosen else s for s in plan.scorers])


def _name(asked: RunOptions, plan: Plan) -> str:
    if given := (asked.name or "").strip():
        return given
    # A preset lends its name only to a run that it describes.
    is_changed = asked.systems or asked.noises or asked.variants or any(asked.budget.values())
    if asked.preset and not is_changed:
        return _preset_name(asked.preset, plan)
    return default_name(plan)


def create_run(db: Database, proposal: Proposal) -> int:
    name, corpus, plan, _ = proposal
    with writing(db):
        if require_corpus(db, plan.corpus).id != corpus.id:
            raise InputError(f"The corpus '{plan.corpus}' was replaced just now. Start again.")
        run_id = add_run(db, name, corpus.id, plan.to_settings(), plan.cells, STARTING)
        keep_variants(db, run_id, [noise.variant for noise in plan.noises if noise.variant])
    return run_id


@contextmanager
def planning(home: Home, options: RunOptions) -> Iterator[Workspace]:
    """Users' functions are loaded once for all their specs, and stopped at the end."""
    with closing(
        Workspace(home, timeout=options.timeout, pickled_functions=options.pickled_functions)
    ) as workspace:
        yield workspace


def plan_systems(typed: Sequence[str], corpus: Corpus, workspace: Workspace) -> list[PlannedSystem]:
    specs = {spec.typed: spec for text in typed for spec in expand_spec(text)}
    systems = [plan_system(spec, workspace) for spec in specs.values()]
    for system in [] if corpus.references else systems:
        if system.is_oracle:
            raise InputError(f"{system.spec} needs references, and {corpus.name} has none.")
        if system.learns_from_corpus:
            raise InputError(
                f"{system.spec} learns from references, and {corpus.name} has none. "
                "Give it a trained background."
            )
    return systems


def check_plan(plan: Plan) -> None:
    names = {
        "systems": [system.spec for system in plan.systems],
        "noises or variants": [noise.name for noise in plan.noises],
    }
    for kind, listed in names.items():
        if twice := [name for name in listed if listed.count(name) > 1]:
            raise InputError(f"Two {kind} are named '{twice[0]}'. Give each a name of its own.")
    if not plan.metrics:
        raise InputError(f"{plan.corpus} has no references for ROUGE, so name a metric.")
    if plan.cells > MAX_CELLS:
        raise InputError(
            f"This run has {plan.cells:,} summaries; the limit is {MAX_CELLS:,}. "
            "Use fewer topics, systems, levels or seeds."
        )


def check_topics(
    home: Home,
    db: Database,
    systems: Sequence[PlannedSystem],
    corpus: Corpus,
    topics: int,
    workspace: Workspace,
) -> None:
    """No topic may lack a field that a system needs, or be one that its model was trained on."""
    refuse_trained_topics(home, db, systems, corpus, topics)
    components = Components(workspace)
    # Built-in systems, which are the quick ones, read no fields.
    if readers := [components.system(system) for system in systems if system.pace != QUICK]:
        if corpus.id:
            known = [(each.name, each.fields) for each in topic_infos(db, corpus.id)]
        else:
            known = [(each.id, each.fields) for each in builtin.aclsum_topics()]
        for system, (name, fields) in product(readers, known[:topics]):
            system.topic_fields(name, fields)


def repeat_warnings(plan: Plan) -> list[str]:
    """Where seeds or samples were asked for, and repeat nothing."""
    warnings = []
    if plan.seeds > 1 and not plan.draws_noise:
        warnings.append(
            "Seeds draw noise, and this run has none to draw, so they change nothing. "
            f"To ask a system {plan.seeds} times about each input, use --samples {plan.seeds}."
        )
    if plan.samples > 1 and not plan.has_samples:
        warnings.append(
            "No system of this run can vary its answers, so each is asked once despite --samples."
        )
    return warnings


def _scoring(db: Database, options: RunOptions, corpus: Corpus) -> Scoring:
    tokens = options.tokens or default_tokens(corpus.languages)
    words = None
    if options.reference_length and not corpus.references:
        raise InputError(f"{corpus.name} has no references to set the budget. Give --words.")
    if not options.sentences and not options.reference_length:
        limit = parse_flags(options.rouge, tokens).word_limit if options.rouge else None
        words = options.words or limit or _usual_words(db, options, corpus)
    scoring = scorers.scoring_of(options.rouge, tokens, words, options.sentences)
    if tokens == "words":
        for language in corpus.languages:
            # It refuses a language whose segmenter is not installed.
            tokenizer(scoring.rouge, language)
    return scoring


def _usual_words(db: Database, options: RunOptions, corpus: Corpus) -> int:
    """A corpus that was given no budget has its references' length, which a paper's replaces."""
    paper_words = corpus.name != builtin.NAME and preset_of(options).paper_words
    if paper_words and corpus.words == reference_words(db, corpus):
        return paper_words
    return corpus.words


def has_default_name(run: Run) -> bool:
    plan = plan_of(run)
    return run.name in (default_name(plan), *(_preset_name(name, plan) for name in PRESETS))


def _preset_name(preset: str, plan: Plan) -> str:
    return f"{PRESETS[preset].label} on {plan.corpus}"


def default_name(plan: Plan) -> str:
    noises = [noise.name for noise in plan.noises] or ["original"]
    return f"{plan.corpus}, {' + '.join(noises) if len(noises) < 3 else f'{len(noises)} noises'}"


def _warnings(db: Database, options: RunOptions, corpus: Corpus, plan: Plan) -> list[str]:
    warnings: list[str | None] = []
    for typed in filter(_DECIMAL_COMMA.search, options.noises):
        warnings.append(f"In '{typed}', commas separate levels. Write a decimal with a point.")
    if (options.name or "").strip().isdecimal():
        warnings.append("A number is looked up as a run's id first, so use this run's id.")
    if (options.topics or 0) > corpus.topics:
        warnings.append(f"The corpus has only {corpus.topics:,} topics; all of them run.")
    if corpus.references:
        sample = (get_topic(db, corpus.id, n) for n in range(min(plan.topics, _TOPICS_TO_SAMPLE)))
        references = [text for topic in sample for text in topic.references]
        warnings += token_warnings(plan.scoring.tokens, corpus.languages, references)
        warnings.append(budget_warning(plan.scoring.words, reference_words(db, corpus)))
    warnings += map(missing_segmenter_warning, corpus.languages)
    warnings += noise_warnings(db, plan.noises, corpus, plan.topics, plan.scoring)
    return list(filter(None, warnings))


def _language_warnings(home: Home, corpus: Corpus, plan: Plan) -> list[str]:
    used = {name for system in plan.systems for name in system.models.values()} - {OTHER_TOPICS}
    return [
        f"The model {model.name} was trained on another language ({language}) than {corpus.name} "
        f"is in ({', '.join(corpus.languages)}), so it knows few of its words."
        for model in (list_models(home) if used else [])
        if model.name in used and (language := model.facts["language"]) not in corpus.languages
    ]
