"""A run's metrics: ROUGE by its flags, those asked for, and the cheap ones that apply."""

from collections.abc import Sequence
from dataclasses import replace

from sumcurve.backends.component import Workspace
from sumcurve.engine.components import plan_scorer
from sumcurve.engine.plan import Plan, PlannedNoise, PlannedScorer, PlannedSystem, Scoring
from sumcurve.metrics import registry
from sumcurve.metrics.registry import Occasion
from sumcurve.metrics.rouge.metrics import rouge_spec
from sumcurve.metrics.rouge.settings import PAPER_FLAGS, parse_flags
from sumcurve.metrics.scorer import Reads
from sumcurve.noise.registry import find_noise
from sumcurve.systems.registry import MODELS
from summarizers.errors import InputError
from summarizers.registry import SYSTEMS as BUILT_IN_SYSTEMS
from summarizers.spec import Spec, expand_spec


def scoring_of(flags: str | None, tokens: str, words: int | None, sentences: int | None) -> Scoring:
    """ROUGE cuts at the word budget, unless the flags set a byte limit or `-l 0`."""
    rouge = parse_flags(flags or PAPER_FLAGS, tokens)
    limit = rouge.word_limit if flags else None
    if limit and limit != words:
        raise InputError(
            f"The ROUGE flag -l {limit} differs from the budget. Leave it out: "
            "ROUGE cuts at a word budget, and leaves a sentence budget uncut."
        )
    cuts = limit != 0 and not rouge.byte_limit
    spelled = replace(rouge, word_limit=words if cuts else None).flags
    return Scoring(words, sentences, spelled, tokens, cuts and not words and not sentences)


def with_rouge(plan: Plan, scoring: Scoring, workspace: Workspace) -> Plan:
    """It only adds, and refuses flags that would give a stored metric another meaning."""
    if not plan.has_references:
        raise InputError(f"ROUGE needs references, and {plan.corpus} has none.")
    settings = scoring.flags, scoring.tokens, scoring.cuts_at_reference
    asked = [
        m for m in plan_scorer(rouge_spec(*settings), workspace).metrics if not m.is_diagnostic
    ]
    held = [metric for metric in asked if metric.name in plan.metrics]
    for metric in held:
        if metric.signature != plan.metrics[metric.name].signature:
            raise InputError(
                f"These flags would give {metric.name} another meaning than it has in this run "
                f"({plan.scoring.flags}). Keep its -m, -s, -l, -b, -f and -p, or start a new run, "
                "which reuses the summaries."
            )
    if len(held) == len(asked):
        return plan
    earlier = [scorer for scorer in plan.scorers if scorer.name == registry.ROUGE]
    spec = rouge_spec(*settings, skip=[metric.name for metric in held])
    alias = f"{registry.ROUGE} {len(earlier) + 1}" if earlier else registry.ROUGE
    added = plan_scorer(replace(spec, alias=alias), workspace)
    if earlier:
        added = _judged_by(added, earlier[0].metrics[0].main_statistic)
    return replace(plan, scorers=[*plan.scorers, added])


def with_metrics(plan: Plan, typed: Sequence[str], workspace: Workspace) -> Plan:
    for spec in (
        spec for text in typed if text != registry.NO_METRIC for spec in expand_spec(text)
    ):
        registry.check_metric_name(spec.name)
        plan = with_scorer(plan, plan_scorer(spec, workspace))
    return plan


def with_defaults(
    plan: Plan, workspace: Workspace, only_diagnostics: bool = False, has_imports: bool = False
) -> Plan:
    """Adds each default metric that applies, and that the plan lacks."""
    occasions = {Occasion.ALWAYS} | _occasions(plan.systems, plan.noises, has_imports)
    if not plan.has_references:
        occasions.add(Occasion.NO_REFERENCES)
    if plan.has_facts:
        occasions.add(Occasion.FACTS)
    return _with_defaults_for(occasions, plan, workspace, only_diagnostics)


def with_new_defaults(
    before: Plan,
    grown: Plan,
    workspace: Workspace,
    only_diagnostics: bool = False,
    has_imports: bool = False,
) -> Plan:
    """Adds the defaults that new systems, noises or imports call for.

    A run that was made without default metrics gains only diagnostics.
    """
    systems = [system for system in grown.systems if system not in before.systems]
    known = {noise.name for noise in before.noises}
    noises = [noise for noise in grown.noises if noise.name not in known]
    has_defaults = any(scorer.name in registry.default_metrics() for scorer in before.scorers)
    occasions = _occasions(systems, noises, has_imports)
    return _with_defaults_for(occasions, grown, workspace, only_diagnostics or not has_defaults)


def with_scorer(plan: Plan, scorer: PlannedScorer) -> Plan:
    """One that the plan has is passed over."""
    if Reads.REFERENCES in scorer.reads and not plan.has_references:
        raise InputError(f"{scorer.spec} needs references, and {plan.corpus} has none.")
    if Reads.FACTS in scorer.reads and not plan.has_facts:
        raise InputError(
            f"{scorer.spec} needs a list of facts for each topic, and {plan.corpus} has none. "
            "Add the corpus with a column 'facts', or with --facts-column."
        )
    held = {each.spec: each for each in plan.scorers}.get(scorer.spec)
    if held and (held.name, held.identity) == (scorer.name, scorer.identity):
        return plan
    if held or any(metric.name in plan.all_metrics for metric in scorer.metrics):
        raise InputError(
            f"This run has another metric named '{scorer.spec}', or another version of it. "
            "Give this one a name of its own" + (", as in NAME=SPEC." if scorer.typed else ".")
        )
    return replace(plan, scorers=[*plan.scorers, scorer])


def _occasions(
    systems: Sequence[PlannedSystem], noises: Sequence[PlannedNoise], has_imports: bool
) -> set[Occasion]:
    names = {system.name for system in systems}
    applies = {
        Occasion.WRITING: has_imports or bool(names - BUILT_IN_SYSTEMS.keys()),
        Occasion.MODEL: bool(names & MODELS.keys()),
        Occasion.ENDPOINT: "llm" in names,
        Occasion.NOISE: bool(noises),
        Occasion.INJECTION: any(n.is_variant or find_noise(n.name).injects for n in noises),
    }
    return {occasion for occasion, is_so in applies.items() if is_so}


def _with_defaults_for(
    occasions: set[Occasion], plan: Plan, workspace: Workspace, only_diagnostics: bool
) -> Plan:
    # A column of imported ratings may have taken a default metric's name.
    held = {name for scorer in plan.scorers for name in (scorer.name, scorer.spec)}
    for name in registry.default_scorers(occasions):
        if name not in held and not (only_diagnostics and name in registry.listed_metrics()):
            plan = with_scorer(plan, plan_scorer(Spec(name), workspace))
    if Occasion.NO_REFERENCES in occasions and not only_diagnostics:
        # Pages open on the first metric.
        ordered = sorted(plan.scorers, key=lambda scorer: scorer.name != registry.COVERAGE)
        plan = replace(plan, scorers=ordered)
    return plan


def _judged_by(scorer: PlannedScorer, statistic: str) -> PlannedScorer:
    return replace(scorer, metrics=[replace(m, main_statistic=statistic) for m in scorer.metrics])
