"""What a run will ask of endpoints, before it starts, and where the text will go."""

from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

from store.connection import Database
from store.records import Run
from store.results import count_by_condition, count_values, has_summary
from sumcurve.backends.cache import Usage, total_usage
from sumcurve.backends.component import Workspace
from sumcurve.engine.backlog import Keyring
from sumcurve.engine.components import Components
from sumcurve.engine.plan import Plan, PlannedSystem
from sumcurve.home import Home
from sumcurve.library.corpora import DEFAULT_WORDS
from sumcurve.noise.registry import NOISES


class Charge(NamedTuple):
    spec: str
    destination: str
    usage: Usage

    def __str__(self) -> str:
        if not self.usage.calls:
            return f"{self.spec} needs no call: all its answers are stored."
        calls, *tokens, _ = self.usage
        return (
            f"{self.spec} will send text to {self.destination}: about {_calls(calls)}, or fewer "
            f"if a text was sent before. Expect roughly {_tokens(*map(_rough, tokens))}."
        )


def usage_label(usage: Usage) -> str:
    calls, *tokens, _ = usage
    return f"{_calls(calls)}, with {_tokens(*tokens)}" if calls else "no calls"


def bill(
    home: Home,
    db: Database,
    corpus_id: int,
    plan: Plan,
    run: Run | None = None,
    summarize: bool = True,
) -> list[Charge]:
    """`run` is given where the plan is that of a run which has some results already."""
    charges = []
    with closing(Workspace(home)) as workspace:
        components = Components(workspace)
        for planned in plan.systems if summarize else []:
            if planned.pace.threads and (system := components.system(planned)).destination:
                sizes = _unsummarized(db, Keyring(db, corpus_id, plan, components), plan, planned)
                needs = [system.usage(*size) for size in sizes]
                usage = total_usage(needs)
                charges.append(Charge(planned.spec, system.destination, usage))
        for each in plan.scorers:
            if each.pace.threads and (scorer := components.scorer(each)).destination:
                cells = plan.cells if summarize or not run else run.done - run.failed
                if run:
                    for name in run.imported:
                        cells += sum(count_by_condition(db, run.id, name).values())
                    cells -= count_values(db, run.id, each.spec)
                facts = Keyring(db, corpus_id, plan, components).topics[: plan.topics]
                words = sum(topic.words for topic in facts) / len(facts)
                one = scorer.usage(words, plan.scoring.words or DEFAULT_WORDS)
                usage = Usage(*(max(cells, 0) * part for part in one[:3]))
                charges.append(Charge(each.spec, scorer.destination, usage))
    return charges


def _unsummarized(
    db: Database, keyring: Keyring, plan: Plan, system: PlannedSystem
) -> Iterator[tuple[float, float]]:
    """For each summary that is not stored, about the words of its input and its own."""
    for position in range(plan.topics):
        inputs = keyring.inputs(position)
        keys = keyring.of_topic(position, inputs)
        for (noise, level, _), key in inputs.items():
            for sample in range(plan.samples_of(system.spec)):
                if not has_summary(db, keyring.summary(keys, system, key, sample)):
                    growth = NOISES[noise].growth(level) if noise in NOISES else 1
                    yield keys.topic.words * growth, keys.budget.rough_words


def _calls(count: int) -> str:
    return f"{count:,} call{'s' * (count != 1)}"


def _tokens(read: int, written: int) -> str:
    return f"{read:,} input and {written:,} output tokens"


def _rough(estimate: int) -> int:
    """
    >>> _rough(21_395), _rough(7)
    (21000, 7)
    """
    return int(float(f"{estimate:.2g}"))
