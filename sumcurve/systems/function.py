"""A user's own function, which returns sentence indices or text."""

from collections.abc import Sequence
from functools import cached_property

from sumcurve.backends.answer import read_answer
from sumcurve.backends.users_function import UsersFunction
from sumcurve.summary import Summary
from sumcurve.systems.registry import installed_systems
from sumcurve.systems.system import Assignment, System
from summarizers.filters import DEDUPE, FILTERS
from summarizers.parameters import Value


class FunctionSystem(UsersFunction, System):
    role, positional = "system", 2

    @cached_property
    def target(self) -> str:
        name = self.spec.name
        return name if ":" in name else installed_systems()[name]

    @property
    def filters(self) -> dict[str, Value]:
        own = self.keywords(self.resolved["parameters"])
        return {
            name: name not in own and parameter.parse(self.spec.settings.get(name, "false"))
            for name, parameter in FILTERS.items()
        }

    def keywords(self, accepted: Sequence[str]) -> list[str]:
        """A function with a parameter named as a filter keeps it, but `dedupe` is always ours."""
        ours = {DEDUPE.name, *(FILTERS.keys() - accepted)}
        return [name for name in self.values if name not in ours]

    def summarize(self, assignment: Assignment) -> Summary:
        from summarizers.selection import take

        source, budget = assignment.source, assignment.budget
        answer = self.call(documents=list(map(list, source.documents)), budget=vars(budget))
        if not isinstance(answer, str):
            indices = take(source, answer, budget)
            return Summary([source.sentences[index] for index in indices], indices)
        return read_answer(answer, source.language)
