"""Changing a run. What it has stored never changes; it can gain more, or lose a part."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

from store import filling, runs
from store.connection import Database, writing
from store.corpora import find_corpus, get_corpus
from store.records import FINISHED, INTERRUPTED, STARTING, STOPPED, Run
from store.results import count_by_condition, count_inputs, unscored_places
from sumcurve.backends.component import Workspace
from sumcurve.corpora import builtin
from sumcurve.engine.components import (
    Components,
    original_identity,
    plan_scorer,
    plan_system,
    variant_identity,
)
from sumcurve.engine.execution import keep_tallies
from sumcurve.engine.plan import Plan, Planned, PlannedNoise, PlannedScorer, PlannedSystem, plan_of
from sumcurve.engine.status import observed
from sumcurve.errors import MENDABLE, explain
from sumcurve.home import Home
from sumcurve.library.options import RunOptions
from sumcurve.library.planning import scorers
from sumcurve.library.planning.noises import noise_warnings, plan_noises, plan_variant
from sumcurve.library.planning.proposal import (
    check_plan,
    check_topics,
    default_name,
    has_default_name,
    plan_systems,
    planning,
    repeat_warnings,
)
from sumcurve.metrics.registry import NO_METRIC, ROUGE
from sumcurve.metrics.rouge.settings import parse_flags
from sumcurve.metrics.scorer import Reads
from sumcurve.systems.trained import model_folder
from summarizers.errors import InputError, unknown
from summarizers.registry import OTHER_TOPICS
from summarizers.spec import parse_spec

_START_ANEW = "All that it has stays. Start it anew, or export its config and run that."


def reopen(home: Home, db: Database, run: Run, plan: Plan | None = None) -> None:
    """Make a run ready for what it lacks, failed cells included, under `plan` if one is given."""
    plan = plan or plan_of(run)
    _check_unchanged(home, db, run, plan)
    _probe_new_models(home, run, plan)
    with _changing(home, db, run):
        filling.forget_failed_summaries(db, run.id, [system.spec for system in plan.systems])
        _restart(db, run, plan)


def reopen_for_scoring(home: Home, db: Database, run: Run, plan: Plan) -> None:
    """As `reopen`, where no system will be called. So a stopped run keeps its reason."""
    _refuse_loaded(run)
    _probe_new_models(home, run, plan)
    with _changing(home, db, run):
        reasons = {STOPPED: run.message, INTERRUPTED: "It was interrupted."}
        _restart(db, run, plan, reasons.get(run.status, ""))


def with_metrics(
    home: Home, run: Run, metrics: Sequence[str], rouge: str | None
) -> tuple[Plan, list[str]]:
    """The plan, and warnings. Asked for nothing, it gains the default metrics that it lacks."""
    plan = plan_of(run)
    with planning(home, RunOptions(timeout=plan.timeout)) as workspace:
        if rouge is not None:
            own = plan.scoring
            sets_cut = parse_flags(rouge).word_limit is not None
            flags = f"{rouge} -l 0" if own.is_uncut and not sets_cut else rouge
            plan = scorers.with_rouge(
                plan, scorers.scoring_of(flags, own.tokens, own.words, own.sentences), workspace
            )
        plan = scorers.with_metrics(plan, metrics, workspace)
        if not metrics and rouge is None:
            plan = scorers.with_defaults(plan, workspace, has_imports=bool(run.imported))
    return plan, workspace.warnings


def extended(home: Home, db: Database, run: Run, more: RunOptions) -> tuple[Plan, list[str]]:
    """The larger plan, and warnings. The topics, seeds and samples in `more` are new totals."""
    plan, corpus = plan_of(run), get_corpus(db, run.corpus_id)
    corpus = replace(corpus, name=plan.corpus)
    topics, seeds, samples = (_new_total(plan, more, n) for n in ("topics", "seeds", "samples"))
    if topics > corpus.topics:
        raise InputError(
            f"{plan.corpus} has only {corpus.topics:,} topics. To add others, add the grown corpus "
            "and run on it: what is stored is reused."
        )
    with planning(home, more.replaced(timeout=plan.timeout)) as workspace:
        held = {(system.spec, system.identity) for system in plan.systems}
        systems = [
            s
            for s in plan_systems(more.systems, corpus, workspace)
            if (s.spec, s.identity) not in held
        ]
        if taken := {s.spec for s in systems} & {*run.imported, *(spec for spec, _ in held)}:
            raise InputError(
                f"This run has another '{taken.pop()}'. Name the new one, as in v2=SPEC, "
                "or remove the old one."
            )
        noises = {noise.name: noise for noise in plan.noises}
        for noise in plan_noises(more.noises, corpus, workspace):
            noises[noise.name] = _joined(noises.get(noise.name), noise)
        for noise in (plan_variant(db, typed, corpus) for typed in more.variants):
            noises[noise.name] = _joined(noises.get(noise.name), noise)
        grown = replace(
            plan,
            systems=[*plan.systems, *systems],
            noises=[*noises.values()],
            topics=topics,
            seeds=seeds,
            samples=samples,
        )
        grown = scorers.with_metrics(grown, more.metrics, workspace)
        grown = scorers.with_new_defaults(plan, grown, workspace, NO_METRIC in more.metrics)
        check_plan(grown)
        facing_new_topics = grown.systems if topics > plan.topics else systems
        check_topics(home, db, facing_new_topics, corpus, topics, workspace)
    added = [noise for noise in grown.noises if noise not in plan.noises]
    warnings = noise_warnings(db, added, corpus, topics, plan.scoring)
    if (seeds, samples) != (plan.seeds, plan.samples):
        warnings += repeat_warnings(grown)
    warnings += dict.fromkeys(workspace.warnings)
    if run.imported and grown.inputs > plan.inputs:
        warnings.append(f"{', '.join(run.imported)} will lack the new inputs until imported again.")
    return grown, warnings


def changed_since(home: Home, db: Database, run: Run) -> list[str]:
    """How starting this run again today would differ from it, in its texts and its prompts."""
    plan, sentences = plan_of(run), []
    variants = {noise.variant_name: noise.variant_hash for noise in plan.noises if noise.variant}
    for name, then in ({plan.corpus: plan.corpus_hash} | variants).items():
        corpus = find_corpus(db, name)
        if corpus and corpus.hash != then:
            sentences.append(f"The corpus {name} has changed since run {run.id}.")
        elif not corpus and name != builtin.NAME:
            sentences.append(f"There is no corpus {name} any more.")
    with closing(Workspace(home, timeout=plan.timeout)) as workspace:
        for planned in (*plan.systems, *plan.slow_scorers):
            sentences += _changed_files(planned, workspace.at(planned.folder), run)
    return sentences


def _changed_files(planned: Planned, workspace: Workspace, run: Run) -> Iterator[str]:
    spec = parse_spec(planned.typed)
    plan_again = plan_system if isinstance(planned, PlannedSystem) else plan_scorer
    for kind in {"prompt", "rubric"} & spec.settings.keys() & planned.resolved.keys():
        file = f"The {kind} file {Path(spec.settings[kind]).name} of {planned.spec}"
        try:
            now = plan_again(spec, workspace).resolved
        except MENDABLE as error:
            yield f"{file} cannot be checked. {explain(error)}"
            continue
        # A request body's file also holds its options.
        if any(
            now.get(key) != planned.resolved[key] for key in {kind, "options"} & {*planned.resolved}
        ):
            yield f"{file} has changed since run {run.id}."


def _new_total(plan: Plan, more: RunOptions, option: str) -> int:
    now = getattr(plan, option)
    wanted = getattr(more, option) if option in more.model_fields_set else None
    if wanted is not None and wanted < now:
        raise InputError(f"This run has {now:,} {option} already. Give the new total.")
    return wanted or now


def remove_system(home: Home, db: Database, run: Run, name: str) -> None:
    plan = plan_of(run)
    check_removable(run, name)
    smaller = replace(
        plan,
        systems=[system for system in plan.systems if system.spec != name],
        imported_samples={each: n for each, n in plan.imported_samples.items() if each != name},
    )
    with _changing(home, db, run):
        filling.remove_system(db, run.id, name, planned=name not in run.imported)
        runs.set_imported(db, run.id, [each for each in run.imported if each != name])
        _shrink(db, run, smaller)
    keep_tallies(db, runs.get_run(db, run.id))


def remove_metric(home: Home, db: Database, run: Run, name: str) -> None:
    """With all its values. Imported ratings are metrics too."""
    plan, scorer = plan_of(run), removable_scorer(run, name)
    with _changing(home, db, run):
        filling.remove_scorer(db, run.id, scorer.spec)
        _shrink(db, run, replace(plan, scorers=[each for each in plan.scorers if each != scorer]))
    keep_tallies(db, runs.get_run(db, run.id))


def removable_scorer(run: Run, metric: str) -> PlannedScorer:
    plan = plan_of(run)
    if metric not in plan.metrics:
        raise unknown("metric", metric, plan.metrics)
    scorer = plan.scorer_of(metric)
    if scorer.name == ROUGE:
        raise InputError(
            f"{metric} cannot be removed, since ROUGE's metrics are stored together. "
            "A new run with other --rouge flags reuses the summaries."
        )
    if len(plan.metrics) == 1:
        raise InputError(f"{metric} is this run's only metric. Add another one first.")
    return scorer


def check_removable(run: Run, name: str) -> None:
    names = [*(system.spec for system in plan_of(run).systems), *run.imported]
    if name not in names:
        raise unknown("system", name, names)
    if len(names) == 1:
        raise InputError(f"{name} is this run's only system. Delete the run instead.")


@contextmanager
def _changing(home: Home, db: Database, run: Run) -> Iterator[None]:
    with writing(db):
        now = observed(home, db, runs.get_run(db, run.id))
        if now.is_active:
            raise InputError(f"Run {run.id} is running already.")
        if (now.settings, now.imported) != (run.settings, run.imported):
            raise InputError(f"Run {run.id} was changed elsewhere just now. Try again.")
        yield


def _restart(db: Database, run: Run, plan: Plan, message: str = "") -> None:
    filling.forget_failed_values(db, run.id, [scorer.spec for scorer in plan.scorers])
    if plan != plan_of(run):
        _replan(db, run, plan)
    runs.set_status(db, run.id, STARTING, message)


def _shrink(db: Database, run: Run, plan: Plan) -> None:
    """If only the part that was removed had kept the run from finishing, it is finished now."""
    _replan(db, run, plan)
    now = runs.get_run(db, run.id)
    unscored = (
        unscored_places(db, run.id, position, scorer.spec)
        for scorer in plan.scorers
        if scorer.typed and Reads.CLEAN_SUMMARY not in scorer.reads
        for position in range(plan.topics)
    )
    if not now.is_finished and now.done == now.total and not any(unscored):
        runs.set_status(db, run.id, FINISHED)


def _probe_new_models(home: Home, run: Run, plan: Plan) -> None:
    """A model that cannot answer at all is found before the run is changed."""
    old = plan_of(run)
    with closing(Workspace(home, timeout=plan.timeout)) as workspace:
        for system in plan.systems:
            if system not in old.systems:
                Components(workspace).system(system).probe()
        for scorer in plan.slow_scorers:
            if scorer not in old.scorers:
                Components(workspace).scorer(scorer).probe()


def _replan(db: Database, run: Run, plan: Plan) -> None:
    old = plan_of(run)
    if has_default_name(run) and (old.systems, old.noises) != (plan.systems, plan.noises):
        runs.rename_run(db, run.id, default_name(plan))
    runs.set_settings(db, run.id, plan.to_settings(), plan.cells)
    runs.keep_variants(db, run.id, [noise.variant for noise in plan.noises if noise.variant])


def _joined(held: PlannedNoise | None, new: PlannedNoise) -> PlannedNoise:
    if held is None:
        return new
    if held.identity != new.identity:
        raise InputError(f"This run has another version of {new.name}. Start a new run.")
    labels = dict(zip(held.levels + new.levels, held.level_labels + new.level_labels, strict=True))
    return replace(held, levels=sorted(labels), level_labels=[labels[n] for n in sorted(labels)])


def _refuse_loaded(run: Run) -> None:
    if run.bundle:
        raise InputError(
            f"Run {run.id} was loaded from a bundle, which is data only, so nothing is computed "
            "for it. Export its config, and run that."
        )


def _check_unchanged(home: Home, db: Database, run: Run, plan: Plan) -> None:
    """A run never mixes the results of two versions of a system, a noise or a metric."""
    _refuse_loaded(run)
    unfinished: list[Planned] = [
        system
        for system in plan.systems
        if sum(count_by_condition(db, run.id, system.spec).values())
        < plan.inputs * plan.samples_of(system.spec)
    ]
    stored = count_inputs(db, run.id)
    lacking = {c.noise for c in plan.conditions if stored.get(c, 0) < plan.topics_at(c.noise)}
    noises = [noise for noise in plan.noises if noise.name in lacking]
    changed = [n.name for n in noises if n.is_variant and n.code != variant_identity()]
    if lacking and plan.original != original_identity():
        raise InputError(
            f"This run cannot go on, since another version of sumcurve began it. {_START_ANEW}"
        )
    if unfinished:
        # One of our own metrics that has changed only gives no further values, with a warning.
        unfinished += [scorer for scorer in plan.scorers if scorer.is_users_function]
    unfinished += [noise.component for noise in noises if noise.component]
    with closing(Workspace(home, timeout=plan.timeout)) as workspace:
        changed += [each.spec for each in unfinished if Components(workspace).has_changed(each)]
    if changed:
        cause = f"{', '.join(changed)} changed after it began"
        raise InputError(f"This run cannot go on, since {cause}. {_START_ANEW}")
    for each in unfinished:
        for parameter, name in each.models.items():
            if name != OTHER_TOPICS:
                model_folder(home, name, each.resolved.get(parameter))
