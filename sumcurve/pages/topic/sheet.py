"""One topic: the summaries in a row, beside the source and the references."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from sumcurve.pages.blocks import (
    Card,
    Cards,
    Paragraph,
    Passage,
    Span,
    Strip,
    Table,
    Text,
    Tone,
    walk,
)
from sumcurve.pages.selection import Selection
from sumcurve.pages.topic.card import SummaryCard
from sumcurve.pages.topic.columns import SummaryColumn
from sumcurve.pages.topic.marked_text import BUDGET_ENDS, mark_sample, stems
from sumcurve.pages.topic.query import DIFFERENCES, Query
from sumcurve.pages.topic.source import source_card
from sumcurve.pages.topic.tags import ORIGINS, column_tags, explained

_STATISTICS = {
    "invented": "a name or number in neither the clean source nor the input",
    "misheard": "a name or number that only the noisy input has",
}


def sheet(columns: Sequence[SummaryColumn], chosen: Selection, query: Query) -> Cards:
    summaries = [column.result for column in columns if column.result.sentences]
    shared = None
    if len(summaries) > 1 and query.marks == DIFFERENCES:
        shared = set.intersection(*(stems(each.sentences, each.language) for each in summaries))
    cards = [
        SummaryCard(column, number, tags, shared, chosen, query)
        for number, (column, tags) in enumerate(zip(columns, column_tags(columns), strict=True), 1)
    ]
    source, sentence = _clicked(columns, query.sentence) or (_first_source(columns), None)
    beside = [source_card(source, sentence)] if source.result.passages else []
    topics = [column.case.topic for column in columns if column.case]
    if topics and (references := topics[0].references):
        title = "Reference" if len(references) == 1 else "References"
        beside.append(Card(title, [Paragraph(text) for text in references]))
    blocks = [card.block for card in cards]
    return Cards(blocks, beside, list(_key(cards, source, Cards(blocks, beside))))


def fact_tables(columns: Sequence[SummaryColumn]) -> Iterator[Table]:
    """Each fact, ticked for each summary. There is a table for each metric that looks for them."""
    ticks: dict[str, dict[SummaryColumn, Sequence[bool]]] = defaultdict(dict)
    cases = [column.case for column in columns if column.case]
    facts = cases[0].topic.facts if cases else []
    for column in columns:
        for metric, detail in column.result.details.items():
            # Another run's corpus may list other facts for the same text.
            if detail.ticks and column.case and column.case.topic.facts == facts:
                ticks[metric][column] = detail.ticks
    for metric, own in ticks.items():
        found = zip(facts, *own.values(), strict=True)
        rows = [[fact, *map(_tick, marks)] for fact, *marks in found]
        title = "Facts" if len(ticks) == 1 else f"Facts, by {metric}"
        yield Table(["Fact", *(column.title for column in own)], rows, title, is_prose=True)


def _tick(is_found: bool) -> Span:
    return Span(Span("✓ found", Tone.GOOD) if is_found else Span("✗ missing", Tone.BAD), Tone.TAG)


def _clicked(columns: Sequence[SummaryColumn], key: str | None) -> tuple[SummaryColumn, int] | None:
    sentences = {
        f"{number}-{sentence + 1}": (column, sentence)
        for number, column in enumerate(columns, 1)
        for sentence in range(len(column.result.sentences))
    }
    return sentences.get(key or "")


def _first_source(columns: Sequence[SummaryColumn]) -> SummaryColumn:
    """The noisiest input, and if a system dropped some of it, as that one had it."""
    present = [column for column in columns if column.result.passages] or columns
    noisiest = [column for column in present if column.series.level == present[-1].series.level]
    return next((column for column in noisiest if column.result.dropped), noisiest[0])


def _key(cards: Sequence[SummaryCard], source: SummaryColumn, drawn: Cards) -> Iterator[Text]:
    """Only the marks that are in use."""
    blocks = list(walk([drawn]))
    used = {span.tone for b in blocks if isinstance(b, Passage) for span in _spans(b.text)}
    if Tone.DIFFERENT in used:
        others = "the other summary lacks" if len(cards) == 2 else "another summary lacks"
        yield [Span("Words", Tone.DIFFERENT), f" that {others}"]
    if used & {Tone.WORD_MATCH, Tone.PAIR_MATCH}:
        word, pair = Span("A word", Tone.WORD_MATCH), Span("a pair", Tone.PAIR_MATCH)
        yield [word, " or ", pair, " that a reference has"]
    if Tone.CUT in used:
        yield [BUDGET_ENDS, " what follows earns no credit, but its errors count"]
    if Tone.WRONG in used:
        made = Span("what the noise made of it", Tone.WRONG)
        yield [Span("The original word", Tone.STRUCK), " and ", made]
    marks = dict.fromkeys((m.statistic, text) for card in cards for text, m in card.word_marks)
    for statistic, meaning in marks:
        sample = mark_sample(statistic, statistic or "Boxed")
        yield [sample, " ", _STATISTICS.get(statistic, meaning)]
    origins = dict.fromkeys(passage.origin for passage in source.result.passages)
    tags = [tag for card in cards for sentence in card.tags for tag in sentence]
    yield from explained([*tags, *(ORIGINS[each] for each in origins if each in ORIGINS)])
    if any(isinstance(block, Strip) for block in blocks):
        yield "The bar shows where in the source it drew from. Click a sentence to go there"
    if source.case and source.series.seeds > 1:
        yield f"This is seed {source.case.condition.seed}, one draw of the noise"


def _spans(text: Text) -> Iterator[Span]:
    if isinstance(text, Span):
        yield text
        yield from _spans(text.text)
    elif not isinstance(text, str):
        for part in text:
            yield from _spans(part)
