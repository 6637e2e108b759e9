"""What the Overview is asked to show."""

from sumcurve.pages.query import RunQuery


class Query(RunQuery):
    page_name = "overview"
    anchors = (*RunQuery.anchors, "noise")

    noise: str | None = None
    lines: tuple[str, ...] | None = None
    """The systems that are drawn."""
    retained: bool = False
    """Each score as a share of the original's."""
    published: bool = False
    sweep: str | None = None
    """The noisy condition of the sweeps' charts."""
    system: str | None = None
    """The one that is taken slice by slice."""
    baseline: int | None = None
    """The run that the scorecard holds this one against."""
