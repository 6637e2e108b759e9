from sumcurve.pages.compare.slices import *  # noqa: F403
