"""The one shape in which systems, metrics and noises are listed."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Generic, TypeVar

from summarizers.errors import unknown


@dataclass(frozen=True)
class Entry:
    """What is known of a component without importing it. Each registry adds what it needs."""

    component: str
    """Its class, as `module:Class`. It is imported on first use."""


EntryType = TypeVar("EntryType", bound=Entry)
ComponentType = TypeVar("ComponentType")


class Registry(Mapping[str, EntryType], Generic[EntryType, ComponentType]):
    """Entries by the name that a spec starts with. Every kind also takes a user's function."""

    def __init__(self, kind: str, entries: Mapping[str, EntryType], function: EntryType) -> None:
        self._kind, self.entries, self._function = kind, entries, function

    def __getitem__(self, name: str) -> EntryType:
        return self.entries[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.entries)

    def __len__(self) -> int:
        return len(self.entries)

    def find(self, name: str) -> EntryType:
        """The entry of a listed name, or the one that stands for any `module:function`."""
        if name in self:
            return self[name]
        if ":" in name:
            return self._function
        raise unknown(self._kind, name, self)

    def component_class(self, name: str) -> type[ComponentType]:
        return resolve_name(self.find(name).component)
