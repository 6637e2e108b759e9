"""Systems of one run that are versions of each other."""

from collections.abc import Hashable

from sumcurve.library.results.study import Study
from summarizers.filters import FILTERS


def twins(study: Study, setting: str) -> dict[str, str]:
    """Each system to its twin: the same system with this filter switched on."""
    plain: dict[Hashable, str] = {}
    filtered: dict[Hashable, str] = {}
    for system in study.plan.systems:
        others = frozenset(pair for pair in system.settings.items() if pair[0] != setting)
        is_on = system.settings.get(setting, "").lower() == "true"
        (filtered if is_on else plain)[system.label, system.name, others] = system.spec
    return {spec: filtered[key] for key, spec in plain.items() if key in filtered}


def families(study: Study) -> dict[str, Hashable]:
    """The same for a system, its twins and the rest of its sweep; not for another prompt."""
    found: dict[str, Hashable] = {spec: spec for spec in study.labels}
    for system in study.plan.systems:
        choices = frozenset(
            (key, value)
            for key, value in system.settings.items()
            if key not in FILTERS and not value.replace(".", "").isdecimal()
        )
        found[system.spec] = system.label, choices
    return found
