"""What a user's system, metric and noise share: `module:function`, keyed by its source."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, ClassVar

from sumcurve.backends.component import ONE_BY_ONE, Component, Pace, Workspace
from sumcurve.backends.functions.process import FunctionProcess
from sumcurve.errors import Halt
from summarizers.errors import InputError
from summarizers.parameters import Value
from summarizers.spec import Spec, typed


class UsersFunction(Component):
    role: ClassVar[str]
    """One of `functions.roles.ROLES`."""
    positional: ClassVar[int] = 0
    """How many arguments it gets before its settings."""
    resolves_to_fingerprint = True

    def __init__(
        self, spec: Spec, workspace: Workspace, resolved: Mapping[str, Any] | None = None
    ) -> None:
        super().__init__(spec, workspace, resolved)
        # It may read files, variables and services. Its `version` is the user's word for those.
        self.is_reusable = bool(self.resolved.get("version"))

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
            description = self._process.describe()
            self._process.ask("bind", self.positional, self.keywords(description["parameters"]))
        except InputError as error:
            raise InputError(f"The {self.role} '{self.spec}' cannot be used: {error}") from error
        return description

    def call(self, **arguments: Any) -> Any:
        """A worker proves that it runs the code that was planned, or stops the run."""
        if self._process.describe()["code"] == self.resolved["code"]:
            names = self.values.keys() & self.keywords(self.resolved["parameters"])
            settings = {name: value for name, value in self.values.items() if name in names}
            answer = self._process.ask("call", self.role, {"settings": settings, **arguments})
            if not answer["has_changed"]:
                return answer["result"]
        raise Halt(
            f"The code of {self.spec.name} changed after the run began. Start the run anew, or "
            "undo the change and resume."
        )

    @property
    def _process(self) -> FunctionProcess:
        return self.workspace.process_of(self.target)
