"""What a user's system, metric and noise share: `module:function`, keyed by its source."""

import json
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, ClassVar

from sumcurve.backends.component import ONE_BY_ONE, Component, Pace
from sumcurve.backends.functions.process import FunctionProcess
from sumcurve.errors import Halt
from summarizers.errors import InputError
from summarizers.parameters import Value
from summarizers.spec import typed


class UsersFunction(Component):
    role: ClassVar[str]
    """One of `functions.roles.ROLES`."""
    positional: ClassVar[int] = 0
    """How many arguments it gets before its settings."""
    resolves_to_fingerprint = True

    @property
    def target(self) -> str:
        return self.spec.name

    @property
    def pace(self) -> Pace:
        return ONE_BY_ONE

    def read_settings(self) -> dict[str, Value]:
        """Numbers, `true` and `false` arrive as such; anything else, or in quotes, as text."""
        values: dict[str, Value] = {key: str(text) for key, text in self.spec.settings.items()}
        for key, text in self.spec.settings.items():
            with suppress(ValueError):
                values[key] = json.loads(typed(text))
        return values

    def keywords(self, accepted: Sequence[str]) -> list[str]:
        """What it is called with, given the names of its parameters."""
        return list(self.values)

    def resolve(self) -> dict[str, Any]:
        try:
            facts = self._process.facts()
            self._process.ask("bind", self.positional, self.keywords(facts["parameters"]))
        except InputError as error:
            raise InputError(f"The {self.role} '{self.spec}' cannot be used: {error}") from error
        return facts

    def call(self, **arguments: Any) -> Any:
        """A worker proves that it runs the code that was planned, or stops the run."""
        if self._process.facts()["code"] == self.resolved["code"]:
            names = self.values.keys() & self.keywords(self.resolved["parameters"])
            settings = {name: value for name, value in self.values.items() if name in names}
            answer = self._process.ask("call", self.role, {"settings": settings, **arguments})
            if not answer["has_changed"]:
                self.is_reusable = answer["is_reusable"]
                return answer["result"]
        raise Halt(
            f"The code of {self.spec.name} changed after the run began. Start the run anew, or "
            "undo the change and resume."
        )

    @property
    def _process(self) -> FunctionProcess:
        return self.workspace.process_of(self.target)
