"""Systems of one run that differ only in the value of one parameter."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass

from sumcurve.library.results.study import Study

_LEVEL_LINES = ("centrality", "lexrank")


@dataclass(frozen=True)
class Sweep:
    parameter: str
    lines: dict[str, dict[str, float]]
    """For each line's label, its specs with their values of the parameter."""
    baselines: list[str]
    """Specs to draw as level lines."""


def find_sweeps(study: Study) -> list[Sweep]:
    found: dict[str, dict[str, dict[str, float]]] = defaultdict(lambda: defaultdict(dict))
    for system in study.plan.systems:
        for parameter, value in system.settings.items():
            label = study.labels[system.spec].replace(f" {parameter}={value}", "")
            # Only numbers can lie along an axis.
            with suppress(ValueError):
                found[parameter][label][system.spec] = float(value)
    sweeps = []
    for parameter, lines in found.items():
        if swept := {label: line for label, line in lines.items() if len(line) > 1}:
            members = {spec for line in swept.values() for spec in line}
            baselines = [
                system.spec
                for system in study.plan.systems
                if system.name in _LEVEL_LINES and system.spec not in members
            ]
            sweeps.append(Sweep(parameter, swept, baselines))
    return sweeps
