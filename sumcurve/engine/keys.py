"""Keys that cover all that affects a result, so that a stored one can stand in for it."""

import hashlib
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path

import summarizers
from store.records import Condition
from sumcurve.backends.function import Plugin
from sumcurve.engine.plan import Plan, PlannedSystem
from sumcurve.home import Home
from sumcurve.library.models import require_model
from sumcurve.noise.registry import NOISES, ORIGINAL
from sumcurve.topic import digest
from summarizers.built_in import DEDUPE
from summarizers.errors import InputError, unknown
from summarizers.registry import OTHER_TOPICS, SYSTEMS
from summarizers.spec import Spec

ENTRY_POINT_GROUP = "sumcurve.systems"


def installed_systems() -> dict[str, str]:
    """Other packages' systems: name to `module:function`."""
    points = entry_points(group=ENTRY_POINT_GROUP)
    return {point.name: point.value for point in points if point.name not in SYSTEMS}


def plan_system(home: Home, spec: Spec, folder: Path, timeout: float) -> PlannedSystem:
    if spec.name not in SYSTEMS:
        return _plan_plugin(spec, folder, timeout)
    system, values, models = spec.built_in, spec.values, {}
    for name, parameter in system.parameters.items():
        if not parameter.model_kind:
            continue
        chosen = str(values[name])
        if chosen == OTHER_TOPICS and parameter.model_kind == "cpsum":
            models[name] = chosen
        elif chosen != parameter.default:
            models[name] = chosen
            values[name] = require_model(home, chosen, parameter.model_kind).fingerprint
    identity = digest(system.name, system.version, values, _shipped(system.shipped_data))
    return PlannedSystem(
        str(spec), spec.name, system.label, dict(spec.settings), identity, models, system.is_oracle
    )


class Keys:
    """Of one plan's inputs and cells."""

    def __init__(self, plan: Plan) -> None:
        scoring = plan.scoring
        measured = [scoring.budget_label, scoring.flags, scoring.tokens, scoring.cuts_at_reference]
        self._systems = {
            system.spec: digest(
                system.identity,
                measured,
                OTHER_TOPICS in system.models.values() and plan.corpus_hash,
            )
            for system in plan.systems
        }
        self._noises = {ORIGINAL: digest(ORIGINAL, plan.engine)}
        for noise in plan.noises:
            donors = NOISES[noise.name].needs_donors and plan.corpus_hash
            self._noises[noise.name] = digest(noise.name, noise.version, donors, plan.engine)

    def input(self, topic_hash: str, condition: Condition) -> str:
        return _join(topic_hash, self._noises[condition.noise], condition.level, condition.seed)

    def cell(self, input_key: str, spec: str) -> str:
        return _join(input_key, self._systems[spec])


def _join(*parts: object) -> str:
    return hashlib.blake2b(repr(parts).encode(), digest_size=16).hexdigest()


def _plan_plugin(spec: Spec, folder: Path, timeout: float) -> PlannedSystem:
    function = spec.name if ":" in spec.name else installed_systems().get(spec.name)
    if function is None:
        raise unknown("system", spec.name, [*SYSTEMS, *installed_systems()])
    DEDUPE.parse(spec.settings.get(DEDUPE.name, "false"))
    with Plugin(function, folder, timeout) as plugin:
        if problem := plugin.check(spec.settings):
            raise InputError(f"The system '{spec}' cannot be used: {problem}")
        identity = digest(function, plugin.fingerprint, dict(spec.settings))
    return PlannedSystem(
        str(spec), spec.name, spec.name, dict(spec.settings), identity, {}, function=function
    )


@cache
def _shipped(folder: str) -> list[str]:
    """A model's manifest holds the checksums of its arrays, so the JSON files are enough."""
    paths = sorted((Path(summarizers.__file__).parent / folder).rglob("*.json")) if folder else []
    return [digest(path.read_text(encoding="utf-8")) for path in paths]
