"""Goes when its last user has moved to `library.options`."""

from sumcurve.library.options import MAX_BUDGET, MAX_SEEDS
from sumcurve.library.options import RunOptions as Request

__all__ = ["MAX_BUDGET", "MAX_SEEDS", "Request"]
