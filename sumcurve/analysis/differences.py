"""What differs between runs, and what that means for comparing them."""

from collections.abc import Sequence
from typing import NamedTuple

from sumcurve.library.results.study import Study
from sumcurve.topic import digest


class Difference(NamedTuple):
    setting: str
    values: list[str]
    """For each run; empty where a run has no such thing."""


def differences(studies: Sequence[Study]) -> list[Difference]:
    settings = [_settings(study) for study in studies]
    found = [Difference(name, [run[name] for run in settings]) for name in settings[0]]
    for name, of_runs in (
        ("Systems", [study.labels for study in studies]),
        ("Metrics", [_signatures(study) for study in studies]),
    ):
        own = [
            [key for key in run if not all(key in other for other in of_runs)] for run in of_runs
        ]
        found.append(Difference(f"{name} that not all have", [", ".join(keys) for keys in own]))
    found = [row for row in found if len(set(row.values)) > 1]
    for title, of_runs in (
        ("Code or text of", [noise_versions(study) for study in studies]),
        ("Settings of", [_signatures(study) for study in studies]),
    ):
        for key in dict.fromkeys(key for run in of_runs for key in run):
            if len({run[key] for run in of_runs if key in run}) > 1:
                found.append(Difference(f"{title} {key}", [run.get(key, "") for run in of_runs]))
    return found


def unlike_budgets(*studies: Study) -> str | None:
    budgets = dict.fromkeys(study.plan.scoring.budget_label for study in studies)
    return f"They differ in: Budget ({' against '.join(budgets)})." if len(budgets) > 1 else None


def unlike_metrics(*studies: Study) -> dict[str, str]:
    """The metrics that cannot be compared over these runs, each with the reason."""
    of_runs, reasons = [_signatures(study) for study in studies], {}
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


def _signatures(study: Study) -> dict[str, str]:
    return {name: metric.signature for name, metric in study.plan.metrics.items()}


def noise_versions(study: Study) -> dict[str, str]:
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
        "Samples": str(plan.samples),
        "Version of sumcurve": plan.version,
    }
