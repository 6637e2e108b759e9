"""Every kind of system. The built-in ones are listed in `summarizers.registry`."""

from importlib.metadata import entry_points
from pkgutil import resolve_name

from sumcurve.systems.system import System
from summarizers.errors import unknown
from summarizers.registry import SYSTEMS

ENTRY_POINT_GROUP = "sumcurve.systems"
KINDS = {
    "llm": "sumcurve.systems.endpoint:EndpointSystem",
    "hf": "sumcurve.systems.local_model:LocalModelSystem",
}
"""A name that a spec starts with, to `module:Class`, which is imported on first use."""


def installed_systems() -> dict[str, str]:
    """Other packages' systems: name to `module:function`."""
    points = entry_points(group=ENTRY_POINT_GROUP)
    return {point.name: point.value for point in points if point.name not in SYSTEMS}


def system_kind(name: str) -> type[System]:
    if name in SYSTEMS:
        return resolve_name("sumcurve.systems.built_in:BuiltInSystem")
    if ":" in name or name in installed_systems():
        return resolve_name("sumcurve.systems.function:FunctionSystem")
    if name not in KINDS:
        raise unknown("system", name, [*SYSTEMS, *KINDS, *installed_systems()])
    return resolve_name(KINDS[name])
