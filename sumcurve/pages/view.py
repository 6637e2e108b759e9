"""What `build` returns, and how it settles the choices that its query left open."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, TypeVar

from sumcurve.pages.blocks import Block, Scope
from sumcurve.pages.query import PageQuery

Q = TypeVar("Q", bound=PageQuery)
T = TypeVar("T")


class Missing(NamedTuple):
    """Something that a query names and that does not exist."""

    noun: str
    is_replaced: bool
    """Something else is shown in its place. Otherwise the rest of what was asked for is shown."""


@dataclass(frozen=True)
class View(Generic[Q]):
    query: Q
    """With every default filled in, so that a pin shows the same thing next month."""
    title: str
    blocks: Sequence[Block]
    scope: Scope = field(default_factory=Scope)
    runs: Sequence[int] = ()
    """The ids of the runs shown. A pin belongs to the first; with none, nothing can be pinned."""
    options: Mapping[str, Mapping[Any, str]] = field(default_factory=dict)
    """For each field that was chosen: what its control offers, with labels."""
    missing: Sequence[Missing] = ()


class Choices(Generic[Q]):
    """Settles a query's fields one by one, and remembers the options and what was not there."""

    def __init__(self, query: Q) -> None:
        self.query = query
        """As far as it is settled. Links to the same page start from it."""
        self.options: dict[str, Mapping[Any, str]] = {}
        self.missing: list[Missing] = []

    def one(
        self, name: str, options: Mapping[T, str], default: T | None = None, noun: str = ""
    ) -> T:
        """The option asked for, or else the default, or else the first."""
        chosen = self.optional(name, options, noun)
        if chosen is None:
            chosen = next(iter(options)) if default is None else default
            self.settle(**{name: chosen})
        return chosen

    def optional(self, name: str, options: Mapping[T, str], noun: str = "") -> T | None:
        asked, self.options[name] = getattr(self.query, name), options
        if asked is None or asked in options:
            return asked
        self.missing.append(Missing(noun or name, is_replaced=True))
        self.settle(**{name: None})
        return None

    def several(
        self, name: str, options: Mapping[T, str], default: Iterable[T] = (), noun: str = ""
    ) -> list[T]:
        """Those asked for that exist. The default serves if none does, or none was asked for."""
        asked, self.options[name] = getattr(self.query, name), options
        chosen = [each for each in dict.fromkeys(asked or ()) if each in options]
        if len(chosen) < len(set(asked or ())):
            self.missing.append(Missing(noun or name, is_replaced=not chosen))
        if not chosen and asked != ():
            chosen = list(default)
        self.settle(**{name: tuple(chosen)})
        return chosen

    def settle(self, **values: object) -> None:
        self.query = self.query.replace(**values)

    def view(
        self,
        title: str,
        blocks: Iterable[Block],
        scope: Scope | None = None,
        runs: Sequence[int] = (),
    ) -> View[Q]:
        # A generator of blocks may settle more fields as it goes.
        made = list(blocks)
        return View(self.query, title, made, scope or Scope(), runs, self.options, self.missing)
