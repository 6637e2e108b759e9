"""A user's own function, which returns sentence indices or text."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from sumcurve.backends.answer import READER_VERSION, read_answer
from sumcurve.backends.users_function import UsersFunction
from sumcurve.summary import Summary
from sumcurve.systems.registry import installed_systems
from sumcurve.systems.system import Assignment, System
from summarizers.filters import FILTERS
from summarizers.parameters import Value

_OFFERED = ("id", "fields")


class FunctionSystem(UsersFunction, System):
    role, positional = "system", 2

    @cached_property
    def target(self) -> str:
        name = self.spec.name
        return name if ":" in name else installed_systems()[name]

    @property
    def filters(self) -> dict[str, Value]:
        settings = self.spec.settings
        return {name: each.parse(settings.get(name, "false")) for name, each in FILTERS.items()}

    @property
    def can_vary(self) -> bool:
        """Nothing shows whether it calls a model or draws at random."""
        return True

    def versions(self) -> list[Any]:
        return [*super().versions(), READER_VERSION]

    def keywords(self, accepted: Sequence[str]) -> list[str]:
        return [*(name for name in self.values if name not in FILTERS), *self._asked(accepted)]

    def topic_fields(self, topic_id: str, fields: Mapping[str, str]) -> dict[str, Any]:
        offered = {"id": topic_id, "fields": dict(fields)}
        return {name: offered[name] for name in self._asked(self.resolved["parameters"])}

    def summarize(self, assignment: Assignment) -> Summary:
        from summarizers.selection import take

        source, budget = assignment.source, assignment.budget
        answer, seconds = self.call(
            documents=list(map(list, source.documents)),
            budget=vars(budget),
            **self.topic_fields(assignment.topic_id, assignment.fields),
        )
        if isinstance(answer, str):
            summary = read_answer(answer, source.language, source=" ".join(source.sentences))
            return replace(summary, seconds=seconds)
        indices = take(source, answer, budget)
        return Summary([source.sentences[index] for index in indices], indices, seconds=seconds)

    def _asked(self, parameters: Sequence[str]) -> list[str]:
        """What it takes of the topic. A setting of the same name goes first."""
        later = parameters[self.positional :]
        return [name for name in _OFFERED if name in later and name not in self.values]
