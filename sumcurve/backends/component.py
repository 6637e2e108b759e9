"""What systems, scorers and noises share: settings, an identity and a pace."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from importlib import metadata
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, TypeVar

from sumcurve.backends.cache import AnswerCache
from sumcurve.backends.functions.process import FunctionProcess, PickledFunction
from sumcurve.errors import Halt
from sumcurve.home import Home
from sumcurve.topic import digest
from summarizers.errors import InputError
from summarizers.parameters import Parameter, Value
from summarizers.spec import Spec
from summarizers.text import ANALYSIS_VERSION

Item = TypeVar("Item")
Result = TypeVar("Result")
DEFAULT_TIMEOUT = 60.0
PICKLED_MODULE = "__main__"


class Pace(NamedTuple):
    """How the engine spreads a component's work."""

    threads: int = 0
    """This many threads of the coordinator share one instance. 0 means the pool's workers."""
    batch: int = 0
    """Items for one call, from any topics. 0 means quick: done along with all that is quick."""


QUICK, ONE_BY_ONE = Pace(), Pace(batch=1)


@dataclass(frozen=True)
class Workspace:
    home: Home
    folder: Path = field(default_factory=Path.cwd)
    """Where the files and modules that a spec names lie."""
    timeout: float = DEFAULT_TIMEOUT
    """Seconds for one call of a user's function."""
    answers: AnswerCache = field(default_factory=AnswerCache)
    pickled_functions: Mapping[str, PickledFunction] = field(default_factory=dict)
    """Functions from a script or a notebook, by the `module:function` that stands for each."""
    warnings: list[str] = field(default_factory=list)
    """What planning found doubtful in the files that specs name."""
    _processes: dict[tuple[Path, str], FunctionProcess] = field(default_factory=dict)

    def at(self, folder: str | Path) -> "Workspace":
        return replace(self, folder=Path(folder))

    def process_of(self, target: str) -> FunctionProcess:
        """One for all the values of a sweep, so that its module is loaded once."""
        if target.startswith(f"{PICKLED_MODULE}:") and target not in self.pickled_functions:
            raise InputError("It was passed in from Python. Run that script or notebook again.")
        process = FunctionProcess(
            target, self.folder, self.timeout, self.pickled_functions.get(target)
        )
        return self._processes.setdefault((self.folder, target), process)

    def close(self) -> None:
        for process in self._processes.values():
            process.stop()


class Component:
    """Made once for planning, and again from the plan wherever its work is done.

    Making one from the plan must be cheap and touch nothing: load models on first use.
    """

    version: ClassVar[int] = 1
    """Raise it when results change, so that stored ones are not reused."""
    libraries: ClassVar[tuple[str, ...]] = ()
    """The distributions whose versions decide results."""
    own_parameters: ClassVar[tuple[Parameter, ...]] = ()
    resolves_to_fingerprint: ClassVar[bool] = False
    """It resolves to a fingerprint, not the thing itself, so resuming checks it again."""
    is_reusable = True
    """False where its identity cannot cover all that it depends on. Only its run reuses it."""

    def __init__(
        self, spec: Spec, workspace: Workspace, resolved: Mapping[str, Any] | None = None
    ) -> None:
        self.spec, self.workspace = spec, workspace
        self.values = self.read_settings()
        self.resolved = self.resolve() if resolved is None else resolved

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

    @property
    def trained_models(self) -> dict[str, str]:
        """By parameter, the names of those whose folders it must be brought."""
        return {}

    @property
    def is_as_planned(self) -> bool:
        """False after a wrong address was mended. Its keys hold the old one, so it stores none."""
        return True

    @cached_property
    def identity(self) -> str:
        """A digest of all that decides its results."""
        idle = {name for name, parameter in self.parameters.items() if not parameter.decides}
        deciding = {name: value for name, value in self.values.items() if name not in idle}
        return digest(self.spec.name, self.versions(), deciding, self.resolved)

    def read_settings(self) -> dict[str, Value]:
        return self.spec.checked(self.parameters)

    def resolve(self) -> dict[str, Any]:
        """What the spec only names, such as a prompt's text or a model's revision, as JSON.

        The plan keeps it, so it holds no secret. Mistakes in the spec are raised here.
        """
        return {}

    def probe(self) -> None:
        """Raises if its model cannot answer at all. That may take one tiny call."""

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


def text_versions() -> list[Any]:
    """Of all that decides what the words, stems, stop words and their frequencies are."""
    return [ANALYSIS_VERSION, library_versions("PyStemmer", "bm25s", "wordfreq")]


def library_versions(*names: str) -> dict[str, str | None]:
    return {name: _installed_version(name) for name in names}


@cache
def _installed_version(name: str) -> str | None:
    try:
        return metadata.version(name)
    except metadata.PackageNotFoundError:
        return None
