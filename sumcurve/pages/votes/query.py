from pydantic import Field

from sumcurve.pages.query import PageQuery

BALLOTS, AGREEMENT = "ballots", "agreement"


class Query(PageQuery):
    page_name = "votes"
    anchors = ("run", "part", "ballot")

    run: int | None = None
    part: str | None = None
    side: tuple[str, ...] = ()
    """The two whose ballot is shown first, and which a new ballot starts with."""
    ballot: str | None = None
    """Its uid."""
    against: str | None = None
    against_statistic: str | None = Field(None, alias="against_field")
    metric: str | None = None
    statistic: str | None = Field(None, alias="field")
