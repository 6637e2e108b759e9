"""From a system, scorer or noise to its entry in a plan, and back."""

from typing import Any

from sumcurve.backends.component import Component, Workspace
from sumcurve.engine.plan import Planned, PlannedScorer, PlannedSystem
from sumcurve.errors import Halt
from sumcurve.metrics.registry import scorer_kind
from sumcurve.metrics.scorer import Scorer
from sumcurve.noise.noise import Noise
from sumcurve.noise.registry import INPUT_VERSION, ORIGINAL, noise_kind
from sumcurve.systems.registry import system_kind
from sumcurve.systems.system import System
from sumcurve.topic import digest
from summarizers.errors import InputError
from summarizers.spec import Spec, parse_spec
from summarizers.text import ANALYSIS_VERSION


def plan_system(spec: Spec, workspace: Workspace) -> PlannedSystem:
    system = system_kind(spec.name)(spec, workspace)
    return PlannedSystem(
        **_entry(system),
        label=spec.alias.partition(":")[0] or system.label,
        settings=dict(spec.settings),
        is_oracle=system.is_oracle,
        can_vary=system.can_vary,
    )


def plan_scorer(spec: Spec, workspace: Workspace) -> PlannedScorer:
    scorer = scorer_kind(spec.name)(spec, workspace)
    return PlannedScorer(**_entry(scorer), metrics=scorer.metrics, reads=sorted(scorer.reads))


def plan_noise(spec: Spec, workspace: Workspace) -> Planned:
    return Planned(**_entry(noise_kind(spec.name)(spec, workspace)))


def original_identity() -> str:
    """Of what every input goes through, the original too."""
    return digest(ORIGINAL, INPUT_VERSION, ANALYSIS_VERSION)


def variant_identity() -> str:
    # It needs SciPy, which a run without a variant starts without.
    from sumcurve.noise.alignment import alignment_version

    return alignment_version()


def _entry(component: Component) -> dict[str, Any]:
    return {
        "spec": component.spec.key,
        "typed": component.spec.typed,
        "name": component.spec.name,
        "folder": str(component.workspace.folder),
        "identity": component.identity,
        "resolved": dict(component.resolved),
        "pace": component.pace,
        "models": component.trained_models,
        "is_reusable": component.is_reusable,
    }


class Components:
    """A plan's components in one process. Each is made once, and proved to be as planned."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._made: dict[tuple[type, str], Any] = {}

    def system(self, planned: PlannedSystem) -> System:
        return self._open(planned)

    def scorer(self, planned: PlannedScorer) -> Scorer:
        return self._open(planned)

    def noise(self, planned: Planned) -> Noise:
        return self._open(planned)

    def release(self, planned: Planned) -> None:
        """So that two models are not in memory at once."""
        self._made.pop((type(planned), planned.typed), None)

    def has_changed(self, planned: Planned) -> bool:
        """Whether today's code, libraries or trained models would give it other results."""
        spec = parse_spec(planned.typed)
        try:
            kind = _kind(planned, spec)
            resolved = None if kind.resolves_to_fingerprint else planned.resolved
            return bool(planned.identity) and planned.identity != (
                kind(spec, self.workspace.at(planned.folder), resolved).identity
            )
        except InputError as error:
            raise InputError(f"{planned.spec} cannot go on. {error}") from error

    def _open(self, planned: Planned) -> Any:
        key = type(planned), planned.typed
        if key not in self._made:
            spec = parse_spec(planned.typed)
            component = _kind(planned, spec)(
                spec, self.workspace.at(planned.folder), planned.resolved
            )
            if planned.identity not in ("", component.identity):
                raise Halt(
                    f"{planned.spec} would now give other results than when it joined this run: "
                    "sumcurve or a library has another version here. Start the run anew."
                )
            self._made[key] = component
        return self._made[key]


def _kind(planned: Planned, spec: Spec) -> type[Component]:
    if isinstance(planned, PlannedSystem):
        return system_kind(spec.name)
    return scorer_kind(spec.name) if isinstance(planned, PlannedScorer) else noise_kind(spec.name)
