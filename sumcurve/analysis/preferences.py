"""Votes between two sides: how sure their result is, and which metrics side with the voters."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd
from scipy.special import betaincinv

from store.connection import Database
from sumcurve.analysis import figures
from sumcurve.analysis.compare import compare, tested_preferences
from sumcurve.analysis.frames import Level
from sumcurve.analysis.gaps import Gap
from sumcurve.analysis.sides import Side, side_names
from sumcurve.analysis.statistics import ALPHA, TIE
from sumcurve.home import Home
from sumcurve.library.voting import ballots
from sumcurve.library.voting.ballots import Ballot, BallotSide
from sumcurve.library.voting.judge import JudgeVote
from sumcurve.library.voting.pairs import Pairs, TopicIds
from sumcurve.library.voting.preferences import Poll, polls, winners_frame
from summarizers.errors import InputError


def open_ballot(db: Database, a: Side, b: Side, level: Level, size: int) -> Ballot:
    topics = _shared_topics(db, a, b, [level])
    return ballots.open_ballot(db, *_ballot_sides(a, b), level, topics, size)


def judge_vote(
    home: Home, db: Database, spec: str, a: Side, b: Side, levels: Sequence[Level] | None = None
) -> JudgeVote:
    """On the topics that the two share, in those of the conditions that both have."""
    shared = shared_levels(db, a, b)
    levels = [level for level in shared if levels is None or level in levels]
    topics = _shared_topics(db, a, b, levels)
    return JudgeVote(home, db, spec, *_ballot_sides(a, b), levels, topics)


def shared_levels(db: Database, a: Side, b: Side) -> list[Level]:
    return compare(db, [a, b]).pair(a, b).levels


def _shared_topics(db: Database, a: Side, b: Side, levels: Sequence[Level]) -> list[TopicIds]:
    pair = compare(db, [a, b]).pair(a, b)
    if not pair.topics or not set(levels) <= set(pair.levels):
        raise InputError("These two have not summarized the same inputs, so nobody can vote.")
    return list(zip(pair.topic_names(a), pair.topic_names(b), strict=True))


def _ballot_sides(a: Side, b: Side) -> tuple[BallotSide, BallotSide]:
    names = side_names([a, b])
    first, second = (BallotSide(side.study.run.id, side.system, names[side]) for side in (a, b))
    return first, second


def tested_poll(db: Database, poll: Poll, is_for_b: bool = False) -> Gap:
    """As the scorecard tests it: together with the same voters' other conditions."""
    family = polls(db, poll.a[:2], poll.b[:2]) if poll.has_both_runs else [poll]
    winners = -winners_frame(family) if is_for_b else winners_frame(family)
    key = poll.by, (poll.noise, poll.level)
    return next(each.gap for each in tested_preferences(winners) if (each.by, each.level) == key)


def win_interval(gap: Gap) -> tuple[float, float]:
    """Clopper and Pearson's 95% interval for A's share of the topics that have a winner.

    A bootstrap would call three wins out of three a certainty.
    """
    wins, losses = gap.wins, gap.losses
    low = betaincinv(wins, losses + 1, ALPHA / 2) if wins else 0
    high = betaincinv(wins + 1, losses, 1 - ALPHA / 2) if losses else 1
    return float(low), float(high)


def preference_evidence(gap: Gap, a_name: str) -> str:
    if not (decided := gap.wins + gap.losses):
        return "No topic has a winner"
    low, high = map(figures.percent, win_interval(gap))
    p = figures.p_value(gap.p)
    return (
        f"{a_name} won {gap.wins:,} of the {figures.counted(decided, 'topic')} with a winner "
        f"(95% interval {low} to {high}, p {p if p[0] == '<' else f'= {p}'})"
    )


class Concordance(NamedTuple):
    """A metric or a judge, on the topics to which the voters gave a winner."""

    name: str
    agrees: int
    disagrees: int
    ties: int


def concordances(db: Database, poll: Poll, a: Side, b: Side) -> list[Concordance]:
    """Best first. One that never tells the two sides apart is left out."""
    others = {
        other.by: other.winners
        for other in polls(db, poll.a[:2], poll.b[:2])
        if other.by != poll.by and (other.noise, other.level) == (poll.noise, poll.level)
    }
    found = []
    for name, leads in (_metric_leads(db, poll, a, b) | others).items():
        products = pd.Series(
            [winner * leads[t] for t, winner in poll.winners.items() if winner and t in leads]
        )
        agrees, disagrees = int((products > TIE).sum()), int((products < -TIE).sum())
        if agrees or disagrees:
            found.append(Concordance(name, agrees, disagrees, len(products) - agrees - disagrees))
    return sorted(found, key=lambda each: (each.disagrees - each.agrees, each.disagrees))


def _metric_leads(db: Database, poll: Poll, a: Side, b: Side) -> dict[str, dict[str, float]]:
    """By metric and topic, how much better A scores on the very summaries that were voted on."""
    metrics = [m for m in compare(db, [a, b]).pair(a, b).metrics.values() if m.role != "cost"]
    pairs = Pairs(db, poll.a, poll.b, (poll.noise, poll.level))
    leads: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for question in dict.fromkeys(question for question, _ in poll.votes):
        ours, theirs = pairs.values(question)
        for metric in metrics:
            if metric.name in ours and metric.name in theirs:
                lead = metric.direction * (ours[metric.name] - theirs[metric.name])
                leads[metric.title(metric.main_statistic)][question.a_topic] += lead
    return dict(leads)
