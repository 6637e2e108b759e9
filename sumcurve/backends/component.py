"""What systems and scorers have in common: settings, an identity, and a way to be spread."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib import metadata
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, TypeVar

from sumcurve.backends.answers import Answers
from sumcurve.errors import Halt
from sumcurve.home import Home
from sumcurve.topic import digest
from summarizers.parameters import Parameter, Value
from summarizers.spec import Spec

Item = TypeVar("Item")
Result = TypeVar("Result")
DEFAULT_TIMEOUT = 60.0


class Pace(NamedTuple):
    """How the engine spreads a component's work."""

    threads: int = 0
    """This many threads of the coordinator share one instance. 0 means the pool's workers."""
    batch: int = 0
    """Items for one call, from any topics. 0 means quick: done along with all that is quick."""


QUICK, ONE_BY_ONE = Pace(), Pace(batch=1)


@dataclass(frozen=True)
class Surroundings:
    home: Home
    folder: Path
    """Where the files and modules that a spec names lie."""
    timeout: float = DEFAULT_TIMEOUT
    """Seconds for one call of a user's function."""
    answers: Answers = field(default_factory=Answers)


class Component:
    """Made once for planning, and again from the plan wherever its work is done.

    Making one from the plan must be cheap and touch nothing: load models on first use.
    """

    version: ClassVar[int] = 1
    """Raise it when results change, so that stored ones are not reused."""
    libraries: ClassVar[tuple[str, ...]] = ()
    """The distributions whose versions decide results."""
    own_parameters: ClassVar[tuple[Parameter, ...]] = ()

    def __init__(
        self, spec: Spec, surroundings: Surroundings, pinned: Mapping[str, Any] | None = None
    ) -> None:
        self.spec, self.surroundings = spec, surroundings
        self.values = self.read_settings()
        self.pinned = self.pin() if pinned is None else pinned

    @property
    def parameters(self) -> dict[str, Parameter]:
        return {parameter.name: parameter for parameter in self.own_parameters}

    @property
    def pace(self) -> Pace:
        return QUICK

    @property
    def destination(self) -> str:
        """The address to which it sends text, if any leaves this machine's processes."""
        return ""

    @cached_property
    def identity(self) -> str:
        """A digest of all that decides its results."""
        idle = {name for name, parameter in self.parameters.items() if not parameter.decides}
        deciding = {name: value for name, value in self.values.items() if name not in idle}
        return digest(self.spec.name, self.versions(), deciding, self.pinned)

    def read_settings(self) -> dict[str, Value]:
        return self.spec.checked(self.parameters)

    def pin(self) -> dict[str, Any]:
        """What the spec only names, such as a prompt's text or a model's revision, as JSON.

        The plan keeps it, so it holds no secret. Mistakes in the spec are raised here.
        """
        return {}

    def versions(self) -> list[Any]:
        return [self.version, library_versions(*self.libraries)]


def each_or_its_error(
    work: Callable[[Item], Result], items: Sequence[Item]
) -> Iterator[tuple[int, Result | Exception]]:
    """One item's failure is that item's result, unless it is a `Halt`."""
    for number, item in enumerate(items):
        result: Result | Exception
        try:
            result = work(item)
        except Halt:
            raise
        except Exception as error:
            result = error
        yield number, result


def library_versions(*names: str) -> dict[str, str | None]:
    return {name: _installed_version(name) for name in names}


@cache
def _installed_version(name: str) -> str | None:
    try:
        return metadata.version(name)
    except metadata.PackageNotFoundError:
        return None
