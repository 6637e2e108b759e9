"""What differs between runs, and what that means for comparing them."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from sumcurve.analysis.comparison.pairing import Pairing
from sumcurve.analysis.figures import counted
from sumcurve.library.results.study import Study
from sumcurve.topic import digest


class Difference(NamedTuple):
    setting: str
    values: list[str]
    """For each run; empty where a run has no such thing."""


def differences(studies: Sequence[Study]) -> list[Difference]:
    each = [_settings(study) for study in studies]
    found = [Difference(name, [run[name] for run in each]) for name in each[0]]
    for name, of_runs in (
        ("Systems", [study.labels for study in studies]),
        ("Metrics", [_metrics(study) for study in studies]),
    ):
        own = [
            [key for key in run if not all(key in other for other in of_runs)] for run in of_runs
        ]
        found.append(Difference(f"{name} that not all have", [", ".join(keys) for keys in own]))
    found = [row for row in found if len(set(row.values)) > 1]
    identities = [
        {s.spec: s.identity[:8] for s in study.plan.systems if s.identity} for study in studies
    ]
    for title, of_runs in (
        ("Code or model of", identities),
        ("Code or text of", [_noises(study) for study in studies]),
        ("Settings of", [_metrics(study) for study in studies]),
    ):
        for key in dict.fromkeys(key for run in of_runs for key in run):
            if len({run[key] for run in of_runs if key in run}) > 1:
                found.append(Difference(f"{title} {key}", [run.get(key, "") for run in of_runs]))
    return found


def obstacle(pairing: Pairing) -> str | None:
    """Why no metric of these runs can be tested, if that is so."""
    budgets = dict.fromkeys(study.plan.scoring.budget_label for study in pairing.studies)
    if len(budgets) > 1:
        return f"They differ in: Budget ({' against '.join(budgets)})."
    if not len(pairing):
        return "They have no topic with the same documents and references."
    return None


def unlike_metrics(*studies: Study) -> dict[str, str]:
    """The metrics that cannot be compared over these runs, each with the reason."""
    of_runs, reasons = [_metrics(study) for study in studies], {}
    for name in dict.fromkeys(name for run in of_runs for name in run):
        without = [s.run for s, run in zip(studies, of_runs, strict=True) if name not in run]
        if without:
            holder = next(study for study in studies if name in study.plan.metrics)
            can_gain = holder.plan.scorer_of(name).typed and not without[0].bundle
            remedy = "; `sumcurve score` can add it" if can_gain else ""
            reasons[name] = f"Run {without[0].id} has no {name}{remedy}."
        elif len(signatures := dict.fromkeys(run[name] for run in of_runs)) > 1:
            reasons[name] = f"They differ in: {name} ({' against '.join(signatures)})."
    return reasons


def caveats(pairing: Pairing, noises: Collection[str], systems: Collection[str]) -> Iterator[str]:
    """Where the shared topics were not treated alike, among these noises and systems."""
    plans = [study.plan for study in pairing.studies]
    drawn = [noise for noise in plans[0].noises if noise.name in noises]
    if drawn and (renamed := pairing.renamed):
        yield (
            f"The id differs for {counted(renamed, 'shared topic')}. An id seeds the noise, so "
            "their noisy inputs differ, and even one system's scores will differ by chance."
        )
    if drawn and len({plan.seeds for plan in plans}) > 1:
        yield "The number of seeds differs, so under noise an unchanged system differs by chance."
    if len({plan.original for plan in plans}) > 1:
        yield "The runs are from versions of sumcurve that may prepare the same text differently."
    has_other_topics = len({plan.corpus_hash for plan in plans}) > 1
    remade, borrowing = [], []
    for noise in drawn:
        forms = [run[noise.name] for run in map(_noises, pairing.studies) if noise.name in run]
        if len(set(forms)) > 1:
            remade.append(noise.label)
        elif has_other_topics and len(forms) > 1 and noise.borrows:
            borrowing.append(noise.label)
    cause = "A difference there may come from the inputs, not from the systems."
    if remade:
        yield f"{', '.join(remade)}: the runs made this noise in different ways. {cause}"
    if borrowing:
        yield f"{', '.join(borrowing)}: this noise draws on other topics, and those differ. {cause}"
    learners = {
        study.labels[system.spec]: None
        for study in pairing.studies
        for system in study.plan.systems
        if system.spec in systems and system.learns_from_corpus
    }
    if has_other_topics and learners:
        yield f"{', '.join(learners)} learnt from the corpus's other topics, and those differ."
    if repeated := pairing.repeated:
        yield (
            f"The text of another topic is repeated in {counted(repeated, 'topic')}. The tests "
            "count every topic as new evidence, so they are surer than they should be."
        )


def _metrics(study: Study) -> dict[str, str]:
    return {name: m.signature for name, m in study.plan.metrics.items()}


def _noises(study: Study) -> dict[str, str]:
    return {noise.name: digest(noise.identity)[:8] for noise in study.plan.noises}


def _settings(study: Study) -> dict[str, str]:
    plan = study.plan
    noises = "; ".join(f"{noise.name} {', '.join(noise.level_labels)}" for noise in plan.noises)
    return {
        "Corpus": f"{plan.corpus}@{plan.corpus_hash[:8]}",
        "Budget": plan.scoring.budget_label,
        "Topics": f"{study.run.settings['topics']:,}",
        "Noise": noises or "none",
        "Seeds": str(plan.seeds),
        "Version of sumcurve": plan.version,
    }
