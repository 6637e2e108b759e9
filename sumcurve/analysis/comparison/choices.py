"""What to compare, from the names that a user types."""

from collections.abc import Sequence
from typing import NamedTuple

from sumcurve.analysis.frames import Level
from sumcurve.library.results.study import Study
from sumcurve.metrics.metric import Metric
from summarizers.errors import InputError, unknown


class Side(NamedTuple):
    study: Study
    system: str

    @property
    def label(self) -> str:
        return self.study.labels[self.system]


def find_side(study: Study, typed: str) -> Side:
    """A system by the name that its results carry, or by its label on the pages."""
    by_label = {label.lower(): system for system, label in study.labels.items()}
    system = typed.strip() if typed.strip() in study.labels else by_label.get(typed.strip().lower())
    if system is None:
        raise InputError(f"In run {study.run.id}: {unknown('system', typed, study.labels)}")
    return Side(study, system)


def find_levels(study: Study, typed: Sequence[str]) -> list[Level]:
    """`speech` is all of the run's levels of it; `speech=0.5,1` and `ocr=5%` are some."""
    found: list[Level] = []
    for text in typed:
        noise, _, listed = (part.strip() for part in text.partition("="))
        spellings = {
            spelling: (noise, level)
            for name, level in study.levels
            if name == noise
            for spelling in (f"{level:g}", str(level), study.plan.level_label(name, level))
        }
        if not spellings:
            raise unknown("noise", noise, dict.fromkeys(name for name, _ in study.levels))
        for part in listed.replace("x", "×").split(",") if listed else spellings:
            if part.strip() not in spellings:
                levels = ", ".join(dict.fromkeys(f"{n:g}" for _, n in spellings.values()))
                raise InputError(f"Run {study.run.id} has {noise} at {levels}, not at '{part}'.")
            found.append(spellings[part.strip()])
    return found


def find_fields(
    study: Study, asked: Sequence[str], field: str | None, unlike: dict[str, str]
) -> list[tuple[Metric, str]]:
    """By default all metrics but the `unlike` ones. A metric without `field` takes its main one."""
    known = study.plan.metrics
    folded = {name.lower(): name for name in [*unlike, *known]}
    names = [name if name in known else folded.get(name.strip().lower(), name) for name in asked]
    for name in names:
        if name in unlike:
            raise InputError(f"These runs are not tested against each other. {unlike[name]}")
        if name not in known:
            raise unknown("metric", name, known)
    metrics = [known[name] for name in dict.fromkeys(names or known) if name not in unlike]
    if not metrics:
        raise InputError(" ".join(["These runs have no metric in common.", *unlike.values()]))
    offered = list(dict.fromkeys(name for metric in metrics for name in metric.statistics))
    if field is not None and field not in offered:
        raise unknown("field", field, offered)
    return [(m, m.statistic_or_main(field)) for m in metrics]
