"""The one sentence above a scorecard: ship, do not ship, more topics, or who is best."""

from collections.abc import Iterator
from functools import partial

from sumcurve.analysis import figures
from sumcurve.analysis.advice import Advice, Finding, Leader, Reason, budget_overrun
from sumcurve.analysis.compare import Preference
from sumcurve.analysis.faults import FaultCount
from sumcurve.analysis.frames import Level
from sumcurve.analysis.gaps import Verdict
from sumcurve.analysis.gate import Gate
from sumcurve.analysis.pair import Row
from sumcurve.analysis.preferences import preference_evidence
from sumcurve.analysis.sides import Side
from sumcurve.analysis.statistics import TIE
from sumcurve.library.voting.preferences import PEOPLE
from sumcurve.pages.blocks import Sentence, Span, Text, Tone, joined
from sumcurve.pages.compare.wording import Wording, fault_evidence, phrase

_MOST_NAMED = 4
_MOST_TOPICS = 10_000
_SLOWER = 2
_MOST_PASSED_OVER = 2
NOTICEABLE_SECONDS = 0.1
_SENTENCES = {
    Reason.WORSE: "{hold} {a}: it {finding}.",
    Reason.LACKS_RESULTS: "{hold} {a}: it lacks results that {b} has.",
    Reason.UNCHECKED: "{hold} {a} yet: {silent} gave too few values to check it.",
    Reason.TOO_LONG: "{hold} {a}: it writes {overrun} times its budget, far more than {b}.",
    Reason.BETTER: "{ship} {a}: it {finding}.",
    Reason.FEWER_ERRORS: "{ship} {a}: it keeps as much, and {finding}.",
    Reason.CHANGED_METRICS: "Not settled: {changed} measured {a} and {b} in different ways.",
    Reason.NO_RESULTS: "Not settled: {a} and {b} have no results to compare.",
    Reason.TOO_FEW_TOPICS: "Not settled: {a} and {b} share only {topics}.",
    Reason.MAY_BE_WORSE: "Not settled: {a} {finding}, which may be chance.",
    Reason.CANNOT_TELL: "Not settled: on {topics}, we cannot tell whether {a} or {b} keeps more.",
    Reason.SAME: "{a} and {b} score the same on each of {topics}.",
}


def advice_sentence(words: Wording, gate: Gate, advice: Advice, is_minor: bool = False) -> Sentence:
    text = phrase(
        _SENTENCES[advice.reason],
        ship=Span("Ship", Tone.STRONG),
        hold=Span("Do not ship", Tone.STRONG),
        a=words.name(gate.a),
        b=words.name(gate.b),
        finding=_finding(words, gate.a, gate.b, advice.finding) if advice.finding else "",
        silent=", ".join(gate.without_values),
        changed=", ".join(gate.changed_metrics),
        overrun=f"{advice.overrun:.0f}",
        topics=figures.counted(gate.topics, "topic"),
    )
    if advice.more_topics:
        text.append(f" {_more_topics(advice.more_topics)}")
    evidence = _evidence(words, gate.a, advice.finding) if advice.finding else ""
    return Sentence(text, evidence, is_minor)


def trade_offs(words: Wording, gate: Gate, advice: Advice) -> Iterator[Sentence]:
    """What speaks the other way, and what it costs. It is nothing where there is no news."""
    contrary = Verdict.WORSE if advice.decision == "ship" else Verdict.BETTER
    parts: list[Text] = []
    if metrics := _metrics_with(words, gate, contrary):
        parts.append(f"is {contrary} in {', '.join(metrics)}")
    if advice.reason is not Reason.MAY_BE_WORSE and gate.passes:
        doubts = [each for each in gate.fault_counts if each.ours > each.theirs]
        parts += [[_fault(words, gate.a, gate.b, each), ", which may be chance"] for each in doubts]
    gap = words.comparison.figure_gap(gate.a, gate.b, "seconds")
    quick, slow = sorted((gap.mean_a, gap.mean_b))
    if gap.is_significant and slow >= max(_SLOWER * quick, NOTICEABLE_SECONDS):
        ours, theirs = map(figures.seconds, (gap.mean_a, gap.mean_b))
        speed = "slower" if gap.verdict is Verdict.WORSE else "quicker"
        parts.append(f"is {speed}, at {ours} a summary against {theirs}")
    if parts:
        yield Sentence([words.name(gate.a), " ", joined(parts, "; it "), "."], is_minor=True)


def _metrics_with(words: Wording, gate: Gate, verdict: Verdict) -> list[str]:
    """A metric that goes the other way in some condition is named with its conditions."""
    rows = [row for row in gate.pair.family(gate.a) if row.gap.is_significant]
    contested = {row.metric.name for row in rows if row.gap.verdict is not verdict}
    names = (
        f"{metric.name} {words.condition(level)}" if metric.name in contested else metric.name
        for metric, _, level, gap in rows
        if gap.verdict is verdict
    )
    return list(dict.fromkeys(names))


def leader_sentence(words: Wording, leader: Leader, level: Level) -> Sentence:
    comparison, best = words.comparison, leader.side
    ranking = comparison.ranking(leader.metric, level)
    title, places = comparison.title(leader.metric), comparison.places(leader.metric)
    name, where = words.name(best), f"in {title} {words.condition(level)}"
    rival = next(iter(leader.tied or [side for side in ranking.order if side != best]), None)
    if rival is None:
        return Sentence([name, f" scores {figures.score(ranking.means[best], places)} {where}."])
    gap, count = ranking.gap(best, rival), len(leader.tied) + 1
    text: list[Text]
    if count > 1 and leader.passed_over:
        # Fewer than this metric alone would tie, so the sentence must not name it.
        where = f"overall {words.condition(level)}"
    if count > _MOST_NAMED:
        text = [f"{count} systems are tied for best {where}, with ", name, " in front."]
    elif count > 1:
        text = [words.names([best, *leader.tied]), f" are tied for best {where}."]
    elif leader.weakness:
        weakness = _finding(words, best, *leader.weakness, said=level)
        text = [name, f" scores most {where}, but ", weakness, "."]
    else:
        text = [name, f" is best {where}."]
    if leader.tied and gap.topics < (fewest := comparison.pair(best, rival).fewest_topics):
        text.append(f" It takes at least {fewest} topics to tell them apart.")
    return Sentence(text, f"Against {comparison.names[rival]}: {figures.evidence(gap, places)}")


def passed_over(words: Wording, leader: Leader) -> Iterator[Sentence]:
    """Why a side that scores as much as the best one is not named with it."""
    text: list[Text] = []
    for side, finding in list(leader.passed_over.items())[:_MOST_PASSED_OVER]:
        if finding:
            reason = _finding(words, side, leader.side, finding)
        else:
            reason = f"writes {budget_overrun(words.comparison, side):.0f} times its budget"
        text.append([words.name(side), " may score as much, but ", reason, "."])
    if text:
        yield Sentence(joined(text), is_minor=True)


def _more_topics(count: int) -> str:
    if count > _MOST_TOPICS:
        return f"The gap is so small that it would take over {_MOST_TOPICS:,} topics to settle it."
    return f"About {figures.counted(count, 'more topic')} would settle it."


def _finding(words: Wording, a: Side, b: Side, finding: Finding, said: Level | None = None) -> Text:
    """What A does, without its name. `said` is a condition that the sentence has named."""
    if isinstance(finding, FaultCount):
        return _fault(words, a, b, finding)
    gap, other = finding.gap, words.name(b)
    has_noise = any(side.study.plan.noises for side in words.comparison.sides)
    where = f" {words.condition(finding.level)}" if has_noise and finding.level != said else ""
    is_better = gap.gains.sum() > 0
    if isinstance(finding, Preference):
        vote = "the vote" if finding.by == PEOPLE else "the judge's vote"
        result = f"{'wins' if is_better else 'loses'} {vote} against "
        return [result, other, f"{where}, by {gap.wins:,} topics to {gap.losses:,}"]
    if counts := _counts(words, a, b, finding, where):
        return counts
    link = words.topic_link([a, b], finding.metric.name, finding.statistic, [finding.level])
    topics = Span(f"{gap.wins if is_better else gap.losses:,} of {gap.topics:,} topics", link=link)
    relation = "is better than " if is_better else "is worse than "
    return [relation, other, f" in {finding.title}{where} (", topics, ")"]


def _fault(words: Wording, a: Side, b: Side, count: FaultCount) -> Text:
    """The side that has more of it comes first."""
    sides = [(a, count.ours, count.a), (b, count.theirs, count.b)]
    (worse, more, its_sizes), (better, fewer, sizes) = sorted(sides, key=lambda each: -each[1])
    link = partial(words.fault_link, fault=count.fault, levels=count.levels)
    return [
        "" if worse == a else ["errs less. ", words.name(b), " "],
        f"has {count.fault.finding} in ",
        Span(f"{more:,} of {count.topics:,} topics", link=link(worse, sizes=its_sizes)),
        [", and ", words.name(better), " in "],
        Span(f"{fewer:,}" if fewer else "none", link=link(better, sizes=sizes)),
    ]


def _counts(words: Wording, a: Side, b: Side, row: Row, where: str) -> Text:
    """Of an error, the topics that have it say more than shares do, if they show the gap."""
    gap, error = row.gap, row.metric.finding(row.statistic)
    ours, theirs = (int((values[gap.has_both] > TIE).sum()) for values in (gap.a, gap.b))
    if not error or gap.gains.sum() > 0 or ours < 2 * theirs:
        return ""
    link = words.topic_link([a], row.metric.name, row.statistic, [row.level], flawed=True)
    count = Span(f"{ours:,} of {gap.topics:,} topics", link=link)
    return [f"has {error} in ", count, f"{where}, and ", words.name(b), f" in {theirs or 'none'}"]


def _evidence(words: Wording, a: Side, finding: Finding) -> str:
    if isinstance(finding, FaultCount):
        is_plain = not (finding.ours and finding.theirs)
        return "" if is_plain else fault_evidence(finding, words.comparison.names[a])
    gap, condition = finding.gap, words.comparison.condition_label(finding.level)
    if isinstance(finding, Preference):
        return f"{finding.by}, {condition}: {preference_evidence(gap, words.comparison.names[a])}"
    places = figures.places_for(finding.metric, gap.b)
    means = " against ".join(figures.score(mean, places) for mean in (gap.mean_a, gap.mean_b))
    return f"{finding.title}, {condition}: {means}, {figures.evidence(gap, places)}"
