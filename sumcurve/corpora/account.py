"""What an import took from where, so that the user can check and correct each guess."""

from collections.abc import Sequence
from dataclasses import dataclass, field

_SHOWN_CHARACTERS = 90
_SHOWN_COLUMNS = 12


@dataclass
class Account:
    format: str = ""
    columns: list[str] = field(default_factory=list)
    """All that the table has, to choose from. Other layouts have none."""
    taken: dict[str, list[str]] = field(default_factory=dict)
    """The columns or files of each role, such as "documents", "references" or "ids"."""
    lists: dict[str, str] = field(default_factory=dict)
    """For each column with lists, what they were read as."""
    counts: dict[str, int] = field(default_factory=dict)
    """By a plural noun, such as "topics"."""
    first: dict[str, list[str]] = field(default_factory=dict)
    """The first sentences of each role."""
    _warned: dict[str, dict[str, None]] = field(default_factory=dict)

    def warn(self, where: str, message: str) -> None:
        self._warned.setdefault(message, {})[where] = None

    @property
    def warnings(self) -> list[str]:
        """Each is given once, however many rows it concerns."""
        return [f"{some(list(rows))}: {message}" for message, rows in self._warned.items()]

    def take(self, role: str, *names: str | None) -> None:
        taken = self.taken.setdefault(role, [])
        taken += [name for name in dict.fromkeys(names) if name and name not in taken]
        if self.columns:  # A path into JSON is a column too.
            self.columns += [name for name in taken if name not in self.columns]

    @property
    def unused(self) -> list[str]:
        used = {name for names in self.taken.values() for name in names}
        used |= {name.partition(".")[0] for name in used}
        return [name for name in self.columns if name not in used]

    def lines(self) -> list[str]:
        counts = ", ".join(f"{noun} {count:,}" for noun, count in self.counts.items())
        lines = [f"Read as {self.format}: {counts}."]
        for role, names in (self.taken | {"not read": self.unused}).items():
            if names:
                described = some(list(map(self._described, names)), _SHOWN_COLUMNS)
                lines.append(f"  {role.capitalize()}: {described}")
        for role, sentences in self.first.items():
            if sentences:
                lines.append(f"  The {role} begin: {' | '.join(map(_short, sentences))}")
        return lines

    def _described(self, name: str) -> str:
        return f"'{name}' (a list of {self.lists[name]})" if name in self.lists else f"'{name}'"


def some(names: Sequence[str], shown: int = 3) -> str:
    """The first few names, and how many follow."""
    more = f" and {len(names) - shown:,} more" if len(names) > shown else ""
    return "; ".join(names[:shown]) + more


def _short(sentence: str) -> str:
    return sentence if len(sentence) <= _SHOWN_CHARACTERS else sentence[:_SHOWN_CHARACTERS] + "…"
