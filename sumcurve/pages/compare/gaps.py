"""Two sides, gap by gap, with the intervals and p-values behind the scorecard's marks."""

from collections.abc import Iterator

from sumcurve.analysis import figures
from sumcurve.analysis.frames import CLEAN, Level
from sumcurve.analysis.gaps import Gap, Verdict
from sumcurve.analysis.pair import STABILITY, Row
from sumcurve.analysis.sides import Side
from sumcurve.analysis.slices import gaps_by_slice
from sumcurve.library.results.slices import telling_slices
from sumcurve.pages.blocks import Block, Cell, Details, Sentence, Span, Table, Text, joined
from sumcurve.pages.compare.slices import SLICES_SHOWN, slices_caption
from sumcurve.pages.compare.wording import Wording

_GAP_HEADER = ["Gap", "95% interval", "p", "Better / same / worse", "Verdict"]
_METHOD = (
    "Paired permutation tests over topics. Each p is corrected for all the metrics and conditions "
    "that these two share, so an interval can exclude 0 while we cannot tell."
)
_COSTS = {
    "words": ("shorter", "longer"),
    "seconds": ("faster", "slower"),
    "cost": ("cheaper", "dearer"),
}
_LOSSES = {Verdict.BETTER: "loses less", Verdict.WORSE: "loses more"}


def gap_details(words: Wording, a: Side, b: Side, metric: str, level: Level) -> Iterator[Block]:
    tables = _gap_table(words, a, b), *_loss_table(words, a, b, metric)
    yield Details("Every gap, with its interval and p-value", tables)
    yield from _slice_table(words, a, b, metric, level)


def _gap_cells(gap: Gap, places: int, verdict: str = "") -> list[Cell | Text]:
    """The two means, and then `_GAP_HEADER`."""
    return [
        Cell(figures.score(gap.mean_a, places), gap.mean_a),
        Cell(figures.score(gap.mean_b, places), gap.mean_b),
        Cell(figures.signed(gap.difference, places), gap.difference),
        figures.gap_interval(gap, places),
        Cell(figures.p_value(gap.p), gap.p),
        f"{gap.wins:,} / {gap.ties:,} / {gap.losses:,}",
        verdict or str(gap.verdict),
    ]


def _verdict(row: Row) -> str:
    if row.metric.name not in _COSTS or not row.gap.is_significant:
        return ""
    less, more = _COSTS[row.metric.name]
    return less if row.gap.difference < 0 else more


def _gap_table(words: Wording, a: Side, b: Side) -> Table:
    comparison = words.comparison
    cells = [
        [
            f"{row.title}, {comparison.condition_label(row.level)}",
            *_gap_cells(row.gap, comparison.places(row.metric.name), _verdict(row)),
        ]
        for row in comparison.rows(a, b)
        if (row.metric.name, row.level) != (STABILITY, CLEAN)
    ]
    header = ["", comparison.names[a], comparison.names[b], *_GAP_HEADER]
    return Table(header, cells, caption=_METHOD, name="gaps")


def _loss_table(words: Wording, a: Side, b: Side, metric: str) -> Iterator[Table]:
    comparison, names = words.comparison, words.comparison.names
    rows = [
        [
            comparison.condition_label(level),
            *_gap_cells(gap, comparison.places(metric), _LOSSES.get(gap.verdict, "")),
        ]
        for level, gap in comparison.loss_gaps(a, b, metric).items()
        if gap.topics and level in comparison.conditions
    ]
    if rows:
        header = ["", f"{names[a]} loses", f"{names[b]} loses", *_GAP_HEADER]
        title = f"Does {names[a]} lose more {comparison.title(metric)} to noise?"
        yield Table(
            header, rows, title, "A loss is how much worse a score is than on the original."
        )


def _slice_table(words: Wording, a: Side, b: Side, metric: str, level: Level) -> Iterator[Block]:
    """The slices are those of A's corpus."""
    comparison, names = words.comparison, words.comparison.names
    slices, positions = telling_slices(comparison.db, a.study), comparison.pair(a, b).positions[a]
    gaps = gaps_by_slice(slices, positions, comparison.gap(a, b, metric, level))
    if all(gap.ties == gap.topics for gap in gaps.values()):
        return
    places = comparison.places(metric)
    rows = [[label, *_gap_cells(gap, places)] for label, gap in list(gaps.items())[:SLICES_SHOWN]]
    yield Table(
        ["Topics with", names[a], names[b], *_GAP_HEADER],
        rows,
        f"Where does {names[a]} do worst? {comparison.title(metric)} {words.condition(level)}",
        slices_caption(len(gaps)),
    )


def gap_sentences(words: Wording, a: Side, b: Side, metric: str, level: Level) -> Iterator[Block]:
    """One gap in words, and beside it how much each side differs from itself."""
    comparison = words.comparison
    gap, places = comparison.gap(a, b, metric, level), comparison.places(metric)
    if not gap.topics:
        return
    link = words.topic_link([a, b], metric, comparison.statistics[metric], [level])
    opening = f"In {comparison.title(metric)} {words.condition(level)}, "
    if gap.verdict is Verdict.SAME:
        text: Text = [opening, "they score the same on ", Span("every topic", link=link), "."]
        yield Sentence(text, is_minor=True)
    else:
        counts = Span(
            f"better on {gap.wins:,} of {gap.topics:,} topics and worse on {gap.losses:,}",
            link=link,
        )
        chance = "" if gap.is_significant else ", which may be chance"
        text = [opening, words.name(a), " is ", counts, chance, "."]
        yield Sentence(text, figures.evidence(gap, places), is_minor=True)
    spreads = {side: comparison.sample_spread(side, metric, level) for side in (a, b)}
    parts: list[Text] = [
        [words.name(side), f" differs from itself by ±{figures.score(spread, places)}"]
        for side, spread in spreads.items()
        if spread is not None
    ]
    if parts:
        opening = f"Their gap is {figures.score(abs(gap.difference), places)}. "
        text = [opening, "From sample to sample, ", joined(parts, ", and "), "."]
        yield Sentence(text, is_minor=True)
