"""A pinned Topic page."""

from collections.abc import Iterator

from sumcurve.library.results.case import Case, Condition, topic_titles
from sumcurve.reports import run_facts
from sumcurve.reports.comparison.passages import as_html
from sumcurve.reports.comparison.slice_tables import slice_notice
from sumcurve.reports.markup import tag
from sumcurve.reports.pin import Block, Gone, Pin
from sumcurve.reports.topic.listing import BY_LOSS, Listing
from sumcurve.reports.topic.reasons import Reasons
from sumcurve.reports.topic.sheet import Sheet


def topic_pin(pin: Pin) -> Iterator[Block]:
    study, systems, topic = pin.study, pin.systems("system"), pin.one("topic")
    if not systems:
        return
    level, order = pin.level("at"), pin.one("order", BY_LOSS)
    if level not in study.levels:
        raise Gone("A noise")
    titles = topic_titles(pin.db, study)
    listing = Listing(study, titles, pin.scores, pin.metric, pin.field, systems[0], level, order)
    yield from (run_facts.about(study, pin.metric, pin.field), as_html(slice_notice(study)))
    if not topic:
        yield tag("div.sc-heading", listing.heading)
        yield from listing.rows(pin.number("page", 1)).values()
        yield listing.key
        return
    if topic not in study.topics:
        raise Gone("A topic")
    case = Case(pin.db, pin.studies("run")[0], topic, Condition(*level, pin.number("seed", 0)))
    yield tag("div.sc-heading", listing.topic_heading(topic))
    yield Sheet(case, systems, pin.metric, pin.field, listing.places).html(pin.one("sentence"))
    for number, system in enumerate(systems):
        reasons = Reasons(case, system, number)
        yield reasons.phrases
        if reasons.steps:
            yield tag("div.sc-heading", reasons.importance_heading)
            yield reasons.importance(pin.number(reasons.step_name, 1))
