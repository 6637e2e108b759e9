"""Calling one system on one source. Workers import this, so it stays clear of the store."""

import threading
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sumcurve.backends.function import Plugin
from sumcurve.engine.plan import PlannedSystem
from summarizers.budget import Budget
from summarizers.built_in import DEDUPE
from summarizers.extract import Extract
from summarizers.selection import take
from summarizers.spec import Spec
from summarizers.text.source import Source

_plugins: dict[tuple[object, ...], Plugin] = {}


def run_built_in(
    system: PlannedSystem, source: Source, budget: Budget, models: Mapping[str, Path], **given: Any
) -> Extract:
    spec = Spec(system.name, system.settings)
    parameters = spec.built_in.parameters
    folders = {name: models.get(name) for name in parameters if parameters[name].model_kind}
    return spec.built_in.run(source, budget, {**spec.values, **folders, **given})


def run_plugin(
    system: PlannedSystem, source: Source, budget: Budget, folder: Path, timeout: float
) -> Extract:
    """Its process is kept for the next cell. The budget rule is ours, as for every system."""
    key = (threading.get_ident(), system.identity, folder, timeout)
    plugin = _plugins.setdefault(key, Plugin(system.function, folder, timeout))
    shown, indices = source, list(range(len(source)))
    if DEDUPE.parse(system.settings.get(DEDUPE.name, "false")):
        shown, indices = source.without_copies
    order = plugin.choose(list(map(list, shown.documents)), budget, system.settings)
    return Extract(take(source, (indices[index] for index in order), budget))
