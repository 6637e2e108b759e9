"""Every system. The built-in ones come from `summarizers.registry`."""

from importlib.metadata import entry_points

from sumcurve.registry import Entry, Registry
from sumcurve.systems.system import System
from summarizers.registry import SYSTEMS as BUILT_IN

ENTRY_POINT_GROUP = "sumcurve.systems"
_FUNCTION = Entry("sumcurve.systems.function:FunctionSystem")
MODELS = {
    "llm": Entry("sumcurve.systems.endpoint:EndpointSystem"),
    "hf": Entry("sumcurve.systems.local_model:LocalModelSystem"),
}
_OURS = dict.fromkeys(BUILT_IN, Entry("sumcurve.systems.built_in:BuiltInSystem")) | MODELS


def installed_systems() -> dict[str, str]:
    """Other packages' systems: name to `module:function`."""
    points = entry_points(group=ENTRY_POINT_GROUP)
    return {point.name: point.value for point in points if point.name not in _OURS}


def system_kind(name: str) -> type[System]:
    # Listing other packages' entry points is slow, so only a name that is not ours does it.
    installed = [] if name in _OURS or ":" in name else installed_systems()
    entries = _OURS | dict.fromkeys(installed, _FUNCTION)
    return Registry[Entry, System]("system", entries, _FUNCTION).component_class(name)
