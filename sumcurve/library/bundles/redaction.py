"""Keeping this machine's folders and endpoints out of a bundle."""

import re
from collections.abc import Sequence
from typing import Any

from sumcurve.engine.plan import Plan
from sumcurve.sharing import redacted, without_folders


class Redaction:
    """A spec may hold a path and is also a key, so it must change alike wherever it stands."""

    def __init__(self, plan: Plan, imported: Sequence[str]) -> None:
        specs = [each.spec for each in (*plan.systems, *plan.scorers)]
        names = list(dict.fromkeys([*specs, *(noise.name for noise in plan.noises), *imported]))
        self._new_names: dict[str, str] = {}
        taken = set(names)
        for name in names:
            if (bare := redacted(without_folders(name))) != name:
                candidates = [bare, *(f"{bare} ({n})" for n in range(2, len(names) + 2))]
                self._new_names[name] = next(each for each in candidates if each not in taken)
                taken.add(self._new_names[name])
        longest_first = sorted(self._new_names, key=len, reverse=True)
        self._old_names = re.compile("|".join(map(re.escape, longest_first)))

    def renamed(self, text: str) -> str:
        """With the specs in it changed, and nothing else."""
        if not self._new_names:
            return text
        return self._old_names.sub(lambda found: self._new_names[found[0]], text)

    def message(self, text: str) -> str:
        """An error or a warning, which keeps no part of a path."""
        return redacted(self.renamed(text))

    def __call__(self, value: Any) -> Any:
        """Any JSON, with every text in it redacted."""
        if isinstance(value, str):
            return redacted(without_folders(self.renamed(value)))
        if isinstance(value, dict):
            return {self(name): self(each) for name, each in value.items()}
        return list(map(self, value)) if isinstance(value, list | tuple) else value
