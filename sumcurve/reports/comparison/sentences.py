"""Two systems in sentences and in tables."""

from collections.abc import Collection, Iterator, Sequence

import pandas as pd

from sumcurve.analysis import figures
from sumcurve.analysis.comparison import Comparison, Side
from sumcurve.analysis.comparison.differences import caveats, differences
from sumcurve.analysis.comparison.pairing import Pairing
from sumcurve.analysis.comparison.rows import BETTER, SAME, UNSURE, WORSE
from sumcurve.analysis.frames import Level
from sumcurve.analysis.statistics import fewest_topics
from sumcurve.library.results.study import Study
from sumcurve.noise.registry import ORIGINAL
from sumcurve.reports.comparison.colours import pair_colours
from sumcurve.reports.comparison.passages import Heading, Name, Passage, Remark, Sentence, Table


def names(a: Side, b: Side) -> tuple[Name, Name]:
    """Across two runs, a name also says which."""
    are_apart = a.study.run.id != b.study.run.id
    first, second = (
        Name(side.label + f" (run {side.study.run.id})" * are_apart, colour)
        for side, colour in zip((a, b), pair_colours(a, b), strict=True)
    )
    return first, second


def findings(comparison: Comparison, level: Level) -> Iterator[Passage]:
    """Of a comparison in one metric: on the original, and at `level`."""
    a, b = names(comparison.a, comparison.b)
    for row in _at(comparison.rows, (ORIGINAL, 0.0), level):
        yield who_is_better(row, a, b, row["place"])
    for row in _at(comparison.losses, level):
        answer = {WORSE: "Yes", BETTER: "No, it loses less", UNSURE: "Cannot tell"}
        question: list[str | Name] = ["Does ", a, " lose more than ", b, " there? "]
        if row["outcome"] == SAME:
            yield Sentence([*question, "No, they lose the same on every topic"])
        else:
            yield Sentence([*question, answer[row["outcome"]]], _evidence(row))


def who_is_better(row: pd.Series, a: Name, b: Name, place: str) -> Sentence:
    if row["outcome"] == SAME:
        return Sentence([f"{place}: ", a, " and ", b, " score the same on every topic"])
    if row["outcome"] == UNSURE:
        return Sentence([f"{place}: we cannot tell ", a, " from ", b], _evidence(row))
    relation = " is ahead of " if row["outcome"] == BETTER else " is behind "
    return Sentence([f"{place}: ", a, relation, b], _evidence(row))


def facts(comparison: Comparison) -> Iterator[Passage]:
    """What a reader must know before trusting the figures."""
    pairing, rows = comparison.pairing, comparison.rows
    yield Remark(shared_topics(pairing))
    systems = comparison.a.system, comparison.b.system
    tests = list(rows["topics"][rows["outcome"] != SAME])
    yield from warnings(pairing, set(rows["noise"]), systems, tests)


def warnings(
    pairing: Pairing, noises: Collection[str], systems: Collection[str], tests: Sequence[int]
) -> list[Remark]:
    """`tests` has the number of topics in each."""
    found = list(caveats(pairing, noises, systems))
    if tests and max(tests) < (needed := fewest_topics(len(tests))):
        found.append(f"No difference can be significant on fewer than {needed} topics.")
    return [Remark(" ".join(found), "warning")] if found else []


def shared_topics(pairing: Pairing) -> str:
    studies = {study.run.id: study for study in pairing.studies}
    shared = figures.counted(len(pairing), "topic")
    if len(studies) == 1:
        return f"On {shared}."
    runs = "both runs" if len(studies) == 2 else "all runs"
    is_sliced = any(study.where for study in studies.values())
    larger = [
        f"run {number} has {len(study.topics):,}"
        for number, study in studies.items()
        if len(study.topics) > len(pairing) and not is_sliced
    ]
    more = f" ({', '.join(larger)})" if larger else ""
    return f"On the {shared} with the same documents and references in {runs}{more}."


def tables(comparison: Comparison) -> Iterator[Passage]:
    a, b = names(comparison.a, comparison.b)
    yield Heading("Is A better than B?")
    yield _table(comparison, comparison.rows, {BETTER: [a, " is ahead"], WORSE: [b, " is ahead"]})
    if len(comparison.losses):
        answers = {WORSE: [a, " loses more"], BETTER: [b, " loses more"]}
        yield Heading("Does A lose more than B?")
        yield _table(comparison, comparison.losses, answers, are_losses=True)
    lower = [r.title for r in comparison.readings if not r.metric.higher_is_better]
    yield Remark(
        f"A is {a.label}; B is {b.label}. "
        + f"Lower is better in {', '.join(lower)}. " * bool(lower)
        + "A loss is how much worse a score is than on the original. "
        * bool(len(comparison.losses))
        + "Paired permutation tests over topics, Holm-corrected within each table."
    )


def differences_table(studies: Sequence[Study]) -> Passage:
    if not (found := differences(studies)):
        return Remark("The runs have the same settings.")
    header = ["What differs", *(f"{study.run.id} · {study.run.name}" for study in studies)]
    rows = [[setting, *(value or figures.MISSING for value in values)] for setting, values in found]
    return Table(header, rows, "sc-prose")


def _at(rows: pd.DataFrame, *levels: Level) -> list[pd.Series]:
    return [row for _, row in rows.iterrows() if (row["noise"], row["level"]) in levels]


def _evidence(row: pd.Series) -> str:
    return figures.difference(row, row["places"])


def _table(
    comparison: Comparison, rows: pd.DataFrame, answers: dict[str, list], are_losses: bool = False
) -> Table:
    titles = {reading.metric.name: reading.title for reading in comparison.readings}
    write = figures.signed if are_losses else figures.score
    # A's wins in a table of losses are the topics on which it loses less.
    counts = ("losses", "ties", "wins") if are_losses else ("wins", "ties", "losses")
    body = [
        [
            f"{titles[row['metric']]}, " * (len(titles) > 1) + row["place"],
            *(write(row[side], row["places"]) for side in "ab"),
            figures.signed(row["value"], row["places"]),
            figures.interval(row, row["places"]),
            figures.p_value(row["p"]),
            " / ".join(f"{row[count]:,}" for count in counts),
            answers.get(row["outcome"], row["outcome"]),
        ]
        for _, row in rows.iterrows()
    ]
    sides = ["A loses", "B loses"] if are_losses else ["A", "B"]
    tally = "More / same / less" if are_losses else "Wins / ties / losses"
    first = "Level" if len(titles) > 1 else f"{comparison.readings[0].title} at"
    return Table([first, *sides, "A − B", "95% interval", "p", tally, "Verdict"], body)
