from sumcurve.pages.compare.changes import *  # noqa: F403
