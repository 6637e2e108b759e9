"""What differs between runs, and what that means for comparing them."""

from sumcurve.library.results.study import Study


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
