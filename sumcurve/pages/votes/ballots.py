"""A ballot's result: the preference, the labels, the split topics and the metrics that agree."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from sumcurve.analysis.figures import counted
from sumcurve.analysis.gaps import Verdict
from sumcurve.analysis.preferences import concordances, preference_evidence, tested_poll
from sumcurve.analysis.sides import Side
from sumcurve.library.library import Library
from sumcurve.library.results.case import topic_titles
from sumcurve.library.voting import preferences
from sumcurve.library.voting.ballots import (
    Ballot,
    Choice,
    Question,
    Vote,
    list_ballots,
    takes_votes,
)
from sumcurve.library.voting.preferences import PEOPLE, Poll
from sumcurve.pages.blocks import (
    Block,
    Caption,
    Cell,
    Columns,
    Details,
    Heading,
    Notice,
    Sentence,
    Slot,
    Span,
    Table,
    Text,
    joined,
    plain,
    system_name,
)
from sumcurve.pages.charts.palette import GREY, side_looks
from sumcurve.pages.query import Link, level_key
from sumcurve.pages.view import Choices

OPEN_BALLOT = "open_ballot"
"""The slot for the host's controls."""
_TOPICS_LISTED = 100


def ballots_of(library: Library, run_id: int | None) -> list[Ballot]:
    """The run's, newest first, and then those that have no run left."""
    every = list_ballots(library.db)[::-1]
    own = [each for each in every if run_id and run_id in (each.a.run_id, each.b.run_id)]
    return own + [each for each in every if each.a.run_id is None and each.b.run_id is None]


def choose_ballot(library: Library, choices: Choices[Any], ballots: list[Ballot]) -> Ballot | None:
    """By default the newest between the query's sides, and people's before a judge's."""
    by_uid, asked = {ballot.uid: ballot for ballot in ballots}, set(choices.query.side)
    labels = {uid: _label(library, ballot) for uid, ballot in by_uid.items()}
    if uid := choices.optional("ballot", labels):
        return by_uid[uid]
    fitting = [each for each in ballots if not asked or asked == set(side_keys(each))]
    if not fitting:
        return None
    chosen = next((each for each in fitting if not each.judge), fitting[0])
    choices.settle(ballot=chosen.uid)
    return chosen


def ballot_blocks(library: Library, ballot: Ballot | None) -> Iterator[Block]:
    if ballot is None:
        yield Notice(
            "Nobody has voted yet. A ballot shows two systems' summaries without their names, and "
            "asks the room which is better."
        )
        return
    if ballot.closed:
        yield from _poll_blocks(library, preferences.poll_of(library.db, ballot))
        return
    # Voters watch this screen, so it names neither side.
    yield Heading(f"A blind vote ({_condition(library, ballot)})")
    if takes_votes(ballot):
        yield Caption("The names and the tally stay hidden until the host closes the ballot.")
    else:
        yield Notice("Its summaries were deleted. Close it to see the votes so far.", "warning")
    yield Slot(OPEN_BALLOT)


def vote_blocks(library: Library, a: Side, b: Side) -> list[Block]:
    """Every closed vote between two sides. A judge has one for each condition, so in brief."""
    found = preferences.polls(library.db, *((side.study.run.id, side.system) for side in (a, b)))
    return [
        block for poll in found for block in _poll_blocks(library, poll, is_brief=poll.by != PEOPLE)
    ]


def _poll_blocks(library: Library, poll: Poll, is_brief: bool = False) -> Iterator[Block]:
    about = f"{poll.a.name} or {poll.b.name} ({_condition(library, poll.ballots[0])})"
    yield Heading(f"{_voters(poll).capitalize()}'s vote: {about}")
    if not poll.votes:
        yield Notice("This ballot was closed before anyone voted.")
        return
    sides = _sides(library, poll)
    looks = side_looks([(side.study, side.system) for side in sides])
    colours = [look.colour for look in looks] or [GREY, GREY]
    a, b = system_name(poll.a.name, colours[0]), system_name(poll.b.name, colours[1])
    yield from _preference(library, poll, a, b)
    if is_brief:
        return
    if sides:
        key = "concordance", [each.uid for each in poll.ballots], preferences.version(library.db)
        studies = [side.study for side in sides]
        agreement = library.cached(studies, key, lambda: _metrics(library, poll, *sides))
    else:
        agreement = [Notice("A run of this vote is not here, so no metric is held against it.")]
    yield Columns([[_tally(poll, a, b)], agreement])
    titles = topic_titles(library.db, sides[0].study) if sides else {}
    yield from _topics(poll, a, b, titles)


def _preference(library: Library, poll: Poll, a: Span, b: Span) -> Iterator[Block]:
    gap, who = tested_poll(library.db, poll), _voters(poll)
    if gap.losses > gap.wins:
        gap, a, b = tested_poll(library.db, poll, is_for_b=True), b, a
    if gap.verdict == Verdict.BETTER:
        claim: Text = [f"{who.capitalize()} prefers ", a, ": it"]
    else:
        claim = [f"We cannot tell which {who} prefers: ", a]
    count: Text = [
        f" won {gap.wins:,} of {counted(gap.topics, 'topic')}, ",
        b,
        f" won {gap.losses:,}",
    ]
    tied = f", and {gap.ties:,} had no winner" if gap.ties else ""
    yield Sentence([claim, count, tied, "."])
    if poll.by == PEOPLE:
        over = f" over {len(poll.ballots)} ballots" if len(poll.ballots) > 1 else ""
        method = f"{counted(poll.voters, 'voter')}{over}. A topic goes to the side with more votes."
    else:
        method = f"{poll.by} saw each pair in both orders. If those disagree, it is a tie."
    yield Caption(f"{preference_evidence(gap, plain(a))}. {method}")


def _tally(poll: Poll, a: Span, b: Span) -> Table:
    given = [vote for _, vote in poll.votes]
    chosen = Counter(vote.choice for vote in given)
    a_labels = Counter(vote.a_label for vote in given if vote.a_label)
    b_labels = Counter(vote.b_label for vote in given if vote.b_label)
    rows = [["Chosen as the better", *_counts(chosen[Choice.A], chosen[Choice.B])]]
    for label, _ in (a_labels + b_labels).most_common():
        rows.append([f"Labelled “{label}”", *_counts(a_labels[label], b_labels[label])])
    caption = (
        f"Of {counted(len(given), 'vote')}, {chosen[Choice.TIE]:,} said that it was a tie, and "
        f"{chosen[Choice.BOTH_BAD]:,} that both were bad."
    )
    title = "Votes and labels" if len(rows) > 1 else "Votes"
    return Table(["", a, b], rows, title, caption)


def _metrics(library: Library, poll: Poll, a: Side, b: Side) -> list[Block]:
    found, who = concordances(library.db, poll, a, b), _voters(poll)
    if not found:
        return []
    best = found[0]
    if best.agrees > best.disagrees:
        names = [each.name for each in found if each[1:] == best[1:]]
        topics = counted(best.agrees + best.disagrees + best.ties, "topic")
        claim = (
            f"Closest: {' and '.join(names)}, with the same winner in {best.agrees:,} of {topics} "
            f"and the other in {best.disagrees:,}."
        )
    else:
        claim = f"No metric agrees with {who} more often than it disagrees."
    header = ["", "Same winner", "Other winner", "Tie"]
    rows = [[each.name, *_counts(each.agrees, each.disagrees, each.ties)] for each in found]
    title = f"Which metric agrees with {who}?"
    return [Heading(title), Sentence(claim, is_minor=True), Table(header, rows)]


def _topics(poll: Poll, a: Span, b: Span, titles: dict[str, str]) -> Iterator[Block]:
    remarks = "Comments" if poll.by == PEOPLE else "Reason (the winner was the first summary)"
    header: list[Text] = ["Topic", a, b, "Tie", "Both bad", remarks]
    questions = {question.a_topic: question for question, _ in poll.votes}

    def row(topic: str) -> list[Cell | Text]:
        given = poll.by_topic[topic]
        chosen = Counter(vote.choice for vote in given)
        comments = joined(dict.fromkeys(vote.comment for vote in given), " · ")
        name = Cell(titles.get(topic, topic), link=_topic_link(poll, questions[topic]))
        return [name, *_counts(*(chosen[choice] for choice in Choice)), comments]

    by_division = sorted(poll.by_topic, key=lambda topic: (-_minority(poll.by_topic[topic]), topic))
    listed = by_division[:_TOPICS_LISTED]
    split = [topic for topic in listed if poll.by == PEOPLE and _minority(poll.by_topic[topic])]
    if split:
        yield Table(header, list(map(row, split)), "Topics that split the room", is_prose=True)
    elif poll.voters > 1:
        yield Caption("No topic split the room: none had votes for both sides.")
    if rest := [topic for topic in listed if topic not in split]:
        title = "The other topics" if split else "Topic by topic"
        cut = "" if listed == by_division else "`sumcurve export --format votes` has them all."
        yield Details(title, [Table(header, list(map(row, rest)), caption=cut, is_prose=True)])


def _minority(votes: list[Vote]) -> int:
    """The votes of the side that got fewer."""
    chosen = Counter(vote.choice for vote in votes)
    return min(chosen[Choice.A], chosen[Choice.B])


def _topic_link(poll: Poll, question: Question) -> Link | None:
    if not poll.has_both_runs:
        return None
    samples = sorted({question.a_sample, question.b_sample})
    return Link.to(
        "topic",
        run=poll.a.run_id,
        side=side_keys(poll),
        at=level_key(poll.noise, poll.level),
        topic=question.a_topic,
        seed=question.seed or None,
        sample=samples[-1] or None,
    )


def _sides(library: Library, poll: Poll) -> list[Side]:
    """Both, or none if either has lost its run."""
    if poll.a.run_id is None or poll.b.run_id is None:
        return []
    a, b = library.study(poll.a.run_id), library.study(poll.b.run_id)
    return [Side(a, poll.a.system), Side(b, poll.b.system)]


def side_keys(vote: Ballot | Poll) -> list[str]:
    return [f"{side.run_id}:{side.system}" for side in (vote.a, vote.b)]


def _voters(poll: Poll) -> str:
    return "the room" if poll.by == PEOPLE else "the judge"


def _counts(*numbers: int) -> list[Cell | Text]:
    return [Cell(f"{number:,}", number) for number in numbers]


def _condition(library: Library, ballot: Ballot) -> str:
    level = ballot.noise, ballot.level
    for side in (ballot.a, ballot.b):
        if side.run_id is not None and level in (study := library.study(side.run_id)).levels:
            return study.plan.condition_label(*level)
    return "Original" if level_key(*level) == ballot.noise else f"{ballot.noise} {ballot.level:g}"


def _label(library: Library, ballot: Ballot) -> str:
    about = f"{ballot.a.name} or {ballot.b.name}" if ballot.closed else "Open"
    return f"{about} · {_condition(library, ballot)} · {ballot.judge or ballot.created[:10]}"
