"""What the Topic page is asked to show."""

from sumcurve.pages.query import RunQuery

BY_DIFFERENCE, BY_SCORE = "difference", "score"
DIFFERENCES, MATCHES = "differences", "matches"


class Query(RunQuery):
    """There is a column for each side, condition and sample. Without a topic, it is the list."""

    page_name = "topic"
    anchors = (*RunQuery.anchors, "side")
    fleeting = ("page", "sentence", "step")

    side: tuple[str, ...] | None = None
    at: tuple[str, ...] | None = None
    sample: tuple[int, ...] | None = None
    seed: int | None = None
    topic: str | None = None
    marks: str | None = None
    """Words that differ between the summaries, or that a reference has. Both would be a blur."""
    order: str | None = None
    flawed: bool = False
    """Lists only the topics in which some column falls short of the metric's best value."""
    page: int | None = None
    sentence: str | None = None
    """The one that was clicked, as `COLUMN-SENTENCE`, both from 1."""
    step: int | None = None
    """Of the figure that shows how CPSum chose."""
