"""See which summarizer holds up as its input gets noisier, how sure that is, and why.

The public surface is the `sumcurve` command, and the names in `__all__`.
"""

from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sumcurve.api import get_run, run

__all__ = ["get_run", "run"]
__version__ = "0.3.0"


def __getattr__(name: str) -> Any:
    """They load pandas, which the command line does without."""
    if name not in __all__:
        raise AttributeError(f"module 'sumcurve' has no attribute '{name}'")
    for package in ("store", "summarizers"):
        found = find_spec(package)
        if found and found.origin and Path(found.origin).parents[1] != Path(__file__).parents[1]:
            raise ImportError(
                f"{found.origin} hides sumcurve's own package '{package}'. Rename it, or use the "
                "sumcurve command, which keeps the two apart."
            )
    return getattr(import_module("sumcurve.api"), name)
