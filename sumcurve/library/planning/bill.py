"""What a run will ask of endpoints, before it starts: where the text will go, and at what cost."""

import json
from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

from store.connection import Database
from store.corpora import get_topic
from store.records import Run
from store.results import count_by_condition, count_values, has_summary
from sumcurve.backends.cache import Usage, total_usage
from sumcurve.backends.component import Workspace
from sumcurve.engine.components import Components
from sumcurve.engine.keys import PlanKeys
from sumcurve.engine.plan import ORIGINAL_CONDITION, Plan, PlannedScorer, PlannedSystem
from sumcurve.home import Home
from sumcurve.library.corpora import DEFAULT_WORDS
from sumcurve.noise.registry import ORIGINAL, find_noise, perturb
from sumcurve.systems.system import Assignment, System
from sumcurve.topic import as_topic
from summarizers.filters import filtered


class Charge(NamedTuple):
    spec: str
    destination: str
    usage: Usage
    first_request: str = ""
    """The body of a system's request for the first topic's original, as JSON."""

    def __str__(self) -> str:
        usage = self.usage
        if not usage.calls:
            return f"{self.spec} needs no call: all its answers are stored."
        tokens = _tokens(int(_rough(usage.input_tokens)), int(_rough(usage.output_tokens)))
        cost = (
            "Its price is unknown; price_in and price_out give it."
            if usage.cost is None
            else f"That costs about {money(_rough(usage.cost))}, and more if the model reasons."
        )
        return (
            f"{self.spec} will send text to {self.destination}: about {_calls(usage.calls)}, "
            f"or fewer if a text was sent before. Expect roughly {tokens}. {cost}"
        )


def usage_label(usage: Usage) -> str:
    if not usage.calls:
        return "no calls"
    label = f"{_calls(usage.calls)}, with {_tokens(usage.input_tokens, usage.output_tokens)}"
    return label if usage.cost is None else f"{label}, for {money(usage.cost)}"


def money(dollars: float) -> str:
    """
    >>> money(1234.5), money(0.000126), money(0)
    ('$1,234.50', '$0.00013', '$0.00')
    """
    if 0 < dollars < 0.01:
        return f"${_rough(dollars):.12f}".rstrip("0")
    return f"${dollars:,.2f}"


def bill(
    home: Home,
    db: Database,
    corpus_id: int,
    plan: Plan,
    run: Run | None = None,
    summarize: bool = True,
) -> list[Charge]:
    """`run` is given where the plan is that of a run which has some results already."""
    with closing(Workspace(home)) as workspace:
        estimate = _Estimate(db, corpus_id, plan, run, Components(workspace))
        charges = [estimate.of_system(system) for system in plan.systems if summarize]
        charges += [estimate.of_scorer(scorer, summarize) for scorer in plan.scorers]
    return [charge for charge in charges if charge]


class _Estimate:
    """It opens only what has work left, since a finished part may be of an older version."""

    def __init__(
        self, db: Database, corpus_id: int, plan: Plan, run: Run | None, components: Components
    ) -> None:
        self._db, self._corpus_id, self._plan, self._run = db, corpus_id, plan, run
        self._components = components

    def of_system(self, planned: PlannedSystem) -> Charge | None:
        cells = self._plan.inputs * self._plan.samples_of(planned.spec)
        if not planned.pace.threads or self._summaries(planned.spec) >= cells:
            return None
        system = self._components.system(planned)
        if not system.destination:
            return None
        plan_keys = self._plan_keys()
        usage = total_usage(system.usage(*size) for size in self._unsummarized(plan_keys, planned))
        return Charge(
            planned.spec, system.destination, usage, self._first_request(plan_keys, system)
        )

    def of_scorer(self, planned: PlannedScorer, summarize: bool) -> Charge | None:
        plan, run = self._plan, self._run
        if not planned.pace.threads or self._components.has_changed(planned):
            return None
        cells = plan.cells if summarize or not run else run.done - run.failed
        if run:
            cells += sum(map(self._summaries, run.imported))
            cells -= count_values(self._db, run.id, planned.spec)
        if cells <= 0 or not (scorer := self._components.scorer(planned)).destination:
            return None
        topics = self._plan_keys().topics[: plan.topics]
        words = sum(topic.words for topic in topics) / len(topics)
        one = scorer.usage(words, plan.scoring.words or DEFAULT_WORDS)
        cost = None if one.cost is None else cells * one.cost
        usage = Usage(cells * one.calls, cells * one.input_tokens, cells * one.output_tokens, cost)
        return Charge(planned.spec, scorer.destination, usage)

    def _plan_keys(self) -> PlanKeys:
        return PlanKeys(self._db, self._corpus_id, self._plan, self._components)

    def _summaries(self, system: str) -> int:
        """How many the run has, not counting failures."""
        return sum(count_by_condition(self._db, self._run.id, system).values()) if self._run else 0

    def _unsummarized(
        self, plan_keys: PlanKeys, system: PlannedSystem
    ) -> Iterator[tuple[float, float]]:
        """For each summary that is not stored, about the words of its input and its own."""
        plan = self._plan
        simulated = {
            each.name: find_noise(each.name) for each in plan.noises if not each.is_variant
        }
        for position in range(plan.topics):
            inputs = plan_keys.inputs(position)
            keys = plan_keys.of_topic(position, inputs)
            for (noise, level, _), key in inputs.items():
                growth = simulated[noise].growth(level) if noise in simulated else 1
                for sample in range(plan.samples_of(system.spec)):
                    if not has_summary(self._db, plan_keys.summary(keys, system, key, sample)):
                        yield keys.topic.words * growth, keys.budget.rough_words

    def _first_request(self, plan_keys: PlanKeys, system: System) -> str:
        from summarizers.text.source import Source

        topic = as_topic(get_topic(self._db, self._corpus_id, 0))
        original = perturb(topic, ORIGINAL, ORIGINAL_CONDITION.level, ORIGINAL_CONDITION.seed)
        source = filtered(Source(original.texts, topic.language), system.filters).source
        budget = plan_keys.of_topic(0, plan_keys.inputs(0)).budget
        assignment = Assignment(source, budget, topic_id=topic.id, fields=topic.fields)
        return json.dumps(system.first_request(assignment), indent=2, ensure_ascii=False)


def _calls(count: int) -> str:
    return "1 call" if count == 1 else f"{count:,} calls"


def _tokens(read: int, written: int) -> str:
    return f"{read:,} input and {written:,} output tokens"


def _rough(estimate: float) -> float:
    """
    >>> _rough(21_395), _rough(7)
    (21000.0, 7.0)
    """
    return float(f"{estimate:.2g}")
