from sumcurve.pages.compare.scorecard import *  # noqa: F403
