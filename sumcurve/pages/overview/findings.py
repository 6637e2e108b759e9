"""What the curves show, in sentences: who is best, who overtakes whom, and what a filter mends."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations
from typing import NamedTuple

import numpy as np

from sumcurve.analysis import figures
from sumcurve.analysis.advice import leader
from sumcurve.analysis.compare import Comparison
from sumcurve.analysis.frames import CLEAN, Level, topic_means
from sumcurve.analysis.gaps import tested_gaps
from sumcurve.analysis.placement import ErrorRates, Placement
from sumcurve.analysis.recovery import Recovery, pooled, recoveries
from sumcurve.analysis.relatives import families
from sumcurve.analysis.sides import Side
from sumcurve.analysis.statistics import TIE
from sumcurve.analysis.table import ALL_NOISES, ResultsColumn, ResultsTable
from sumcurve.library.results.study import Study
from sumcurve.pages import run_facts
from sumcurve.pages.blocks import Sentence, Span, Text, joined
from sumcurve.pages.charts.palette import named
from summarizers.filters import FILTERS

_FEW, _MOST_NAMED = 3, 5
_COSTS: dict[str, tuple[str, Callable[[float], str]]] = {
    "words": ("shortest", "{:,.0f} words".format),
    "seconds": ("fastest", figures.seconds),
    "cost": ("cheapest", lambda dollars: f"${1000 * dollars:,.2f} for 1,000 summaries"),
}


class Finding(NamedTuple):
    text: Text
    evidence: str = ""
    sides: Sequence[Side] = ()
    """Those whose lines a reader should see beside it."""

    @property
    def sentence(self) -> Sentence:
        return Sentence([self.text, "."], self.evidence, is_minor=True)


def verdict(table: ResultsTable) -> list[Finding]:
    """Who is best before and after the noise, and who overtakes whom."""
    found = [*(_leader(table, column) for column in table.ends), _crossing(table)]
    return [finding for finding in found if finding]


def won_back(comparison: Comparison, metric: str, levels: Sequence[Level]) -> Iterator[Finding]:
    """For each filter that some system has a twin with."""
    study = comparison.sides[0].study
    for setting in FILTERS if CLEAN not in levels else ():
        if not (by_side := recoveries(comparison, metric, levels, setting)):
            continue
        opening = _opening(study, levels)
        if losers := [each for each in by_side.values() if each]:
            claim, evidence = _recovery(losers, setting, comparison.places(metric))
            sides = losers[0].sides if len(losers) == 1 else []
            yield Finding([f"{opening}, ", claim], evidence, sides)
        else:
            yield Finding(f"{opening}, we see no sure loss for {setting} to win back")


def share_won_back(recovery: Recovery) -> str:
    """The one figure for it, on every page."""
    return figures.percent(recovery.share.value[0])


def predictions(table: ResultsTable, rates: ErrorRates) -> Iterator[Finding]:
    """Whether simulated noise predicts what the chosen variant costs, or else the first one."""
    noise = rates.curve(table.noise)
    if not (noise and rates.variants and table.noise in (noise, ALL_NOISES, *rates.variants)):
        return
    variant = table.noise if table.noise in rates.variants else next(iter(rates.variants))
    rate = rates.variants[variant]
    opening = f"On {rates.plan.noise(variant).label}, {rate:.0%} of the words are wrong"
    if placement := rates.placement(variant, noise):
        yield from _prediction(table, variant, noise, placement, opening)
    else:
        label = run_facts.within_sentence(rates.plan.noise(noise).label)
        yield Finding(f"{opening}: more than {label} reaches in this run; add a higher level")


def _leader(table: ResultsTable, column: ResultsColumn) -> Finding | None:
    study, ranking = table.study, column.ranking
    if not ranking.order:
        return None
    first, *others = ranking.order
    costs = _COSTS if table.metric.role == "cost" else {}
    usual = "best", partial(figures.score, places=table.places)
    best, write = costs.get(table.metric.name, usual)
    value = write(ranking.means[first])
    opening = _opening(study, column.levels)
    if ranking.topics < study.plan.topics:
        opening += f" ({ranking.topics:,} of {study.plan.topics:,} topics)"
    is_cost = table.metric.name == "cost" and bool(costs)
    unranked = _unranked(ranking.unranked, "too few known prices" if is_cost else "too few topics")
    if not others:
        verb = "costs" if is_cost else "scores"
        return Finding([f"{opening}, ", _name(first), f" {verb} {value}", unranked], "", [first])
    # That a system is level with its own twin is no news.
    family = families(study)
    rivals = [side for side in others if family[side.system] != family[first.system]] or others
    close = [side for side in rivals if side in ranking.tied]
    rival = (close or rivals)[0]
    equal = [
        side for side in ranking.tied if abs(ranking.means[side] - ranking.means[first]) <= TIE
    ]
    claim: list[Text] = [_name(first), f" is {best} with {value}"]
    if (close or rival in equal) and _scorecard_ties_others(table, column):
        claim = [_name(first), f" scores {value}, but is not clearly ahead"]
    elif rival in equal and len(equal) == len(ranking.order) > 2:
        claim = [f"all {len(equal)} systems score {value}"]
    elif rival in equal:
        claim = [_names(equal), f" share the {best} score, {value}"]
        if rest := ranking.tied[len(equal) :]:
            claim += [", and we cannot tell them from ", _names(rest)]
    elif close:
        claim += [", but we cannot tell it from ", _names(ranking.tied[1:])]
    else:
        claim += [", ahead of ", _name(rival)]
    gap = figures.evidence(ranking.gap(first, rival), table.places)
    evidence = f"{first.label} against {rival.label}: {gap}"
    return Finding([f"{opening}, ", *claim, unranked], evidence, [first, rival])


def _scorecard_ties_others(table: ResultsTable, column: ResultsColumn) -> bool:
    """It passes over systems that fall short elsewhere. A second count would contradict its own."""
    if column is not table.worst or len(column.levels) > 1:
        return False
    best = leader(table.comparison, *column.levels)
    return bool(best and best.metric == table.metric.name and best.passed_over)


def _unranked(sides: Sequence[Side], lack: str) -> str:
    if not sides:
        return ""
    who = f"{sides[0].label} has" if len(sides) == 1 else f"{len(sides)} systems have"
    return f"; {who} {lack} to be ranked"


def _crossing(table: ResultsTable) -> Finding | None:
    """Two curves that change places, if the two systems surely differ at one end or both."""
    before, after = table.original.ranking, table.worst.ranking
    both = [side for side in before.order if side in after.means]
    swapped = [
        (a, b)
        for a, b in combinations(both, 2)
        if _lead(table, table.original, a, b) > TIE and _lead(table, table.worst, a, b) < -TIE
    ]
    # The best at the start and the best at the end come first, and testing a pair takes time.
    swapped.sort(key=lambda pair: (both.index(pair[0]), after.order.index(pair[1])))
    half_sure = None
    for falling, rising in swapped:
        is_sure = [end.gap(falling, rising).is_significant for end in (before, after)]
        if all(is_sure):
            return _overtaking(table, falling, rising, "")
        if any(is_sure) and not half_sure:
            half_sure = falling, rising, "under noise" if is_sure[0] else "on the original"
    return _overtaking(table, *half_sure) if half_sure else None


def _overtaking(table: ResultsTable, falling: Side, rising: Side, unsure: str) -> Finding:
    when = " under noise"
    if table.noise != ALL_NOISES and len(table.noisy) > 1:
        ranked = [
            c for c in (table.original, *table.noisy) if {falling, rising} <= {*c.ranking.order}
        ]
        last = max(n for n, each in enumerate(ranked) if _lead(table, each, rising, falling) <= TIE)
        earlier = "the original" if last == 0 else ranked[last].title
        when = f" between {earlier} and {ranked[last + 1].title}"
    doubt = f", but we cannot tell them apart {unsure}" if unsure else ""
    evidence = "; ".join(
        f"{end.title}: {figures.evidence(end.ranking.gap(rising, falling), table.places)}"
        for end in table.ends
    )
    text: Text = [_name(rising), " overtakes ", _name(falling), when, doubt]
    return Finding(text, evidence, [rising, falling])


def _lead(table: ResultsTable, column: ResultsColumn, a: Side, b: Side) -> float:
    return table.metric.direction * (column.ranking.means[a] - column.ranking.means[b])


def _recovery(losers: list[Recovery], setting: str, places: int) -> tuple[Text, str]:
    whole = pooled(losers)
    share, low, high, _ = (figure[0] for figure in whole.share)
    whose: Text = ["what ", _name(whole.sides[0]), " loses"]
    evidence = [f"95% interval {figures.percent(low)} to {figures.percent(high)}"]
    if len(losers) > 1:
        who = _names(whole.sides) if len(losers) <= _FEW else f"{len(losers)} systems"
        whose = ["what ", who, " lose"]
        least, *_, most = sorted(losers, key=lambda each: each.share.value[0])
        ends = (f"{share_won_back(each)} for {each.sides[0].label}" for each in (least, most))
        evidence.append("from {} to {}".format(*ends))
    change = figures.signed(whole.change_on_original, places)
    evidence.append(f"it moves the score on the original by {change}")
    if not whole.gain.is_significant:
        claim: Text = [f"we cannot tell that {setting} wins back any of ", whose]
        evidence.insert(0, share_won_back(whole))
    elif share < 0:
        claim = [f"{setting} adds {figures.percent(-share)} to ", whose]
    else:
        claim = [f"{setting} wins back {share_won_back(whole)} of ", whose]
    return claim, "; ".join(evidence)


def _prediction(
    table: ResultsTable, variant: str, noise: str, placement: Placement, opening: str
) -> Iterator[Finding]:
    """The prediction lies on the straight line between the two levels around the variant."""
    sides, plan = [side for side in table.sides if not side.is_oracle], table.study.plan
    levels = CLEAN, (variant, plan.noise(variant).levels[0]), placement.below, placement.above
    clean, real, below, above = (
        np.array([table.comparison.values(side, table.metric.name, level) for side in sides])
        for level in levels
    )
    changes = np.array([real, below + placement.onward * (above - below)]) - clean
    changes[:, np.isnan(changes).any(axis=0)] = math.nan
    (gap,) = tested_gaps(topic_means(changes[0]), topic_means(changes[1]), table.metric.direction)
    if not gap.topics:
        return
    found, predicted = (figures.signed(mean, table.places) for mean in (gap.mean_a, gap.mean_b))
    outcome = "no sure difference"
    if gap.is_significant:
        outcome = f"the real errors do {'more' if gap.gains.sum() < 0 else 'less'} harm"
    label = run_facts.within_sentence(plan.noise(noise).label)
    yield Finding(
        f"{opening}. They move the mean score by {found}, where the simulation ({label}) "
        f"predicts {predicted}: {outcome}",
        figures.evidence(gap, table.places),
    )


def _opening(study: Study, levels: Sequence[Level]) -> str:
    return run_facts.opening(study, levels[0]) if len(levels) == 1 else "Over all noises"


def _name(side: Side) -> Span:
    return named(side.study, side.system)


def _names(sides: Sequence[Side]) -> Text:
    """Of many, it gives the number, and names the rest on request."""
    names: list[Text] = list(map(_name, sides))
    if len(sides) > _MOST_NAMED:
        rest = [side.label for side in sides[_FEW - 1 :]]
        names[_FEW - 1 :] = [Span(f"{len(rest)} others", hover=", ".join(rest))]
    return names[0] if len(names) == 1 else [joined(names[:-1], ", "), " and ", names[-1]]
