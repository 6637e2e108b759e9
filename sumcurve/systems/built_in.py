"""The systems of the `summarizers` package."""

import time
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import summarizers
from sumcurve.backends.component import library_versions, text_versions
from sumcurve.summary import Summary
from sumcurve.systems.system import Assignment, System
from sumcurve.systems.trained import BACKGROUND, require_model
from sumcurve.topic import digest
from summarizers.filters import FILTERS
from summarizers.parameters import Parameter
from summarizers.registry import OTHER_TOPICS

_CONTENTS_KEPT = 8


class BuiltInSystem(System):
    @property
    def parameters(self) -> dict[str, Parameter]:
        """A trained model decides results by its fingerprint, whatever its name."""
        return {
            name: replace(parameter, decides=False) if parameter.model_kind else parameter
            for name, parameter in self.spec.built_in.parameters.items()
        }

    @property
    def label(self) -> str:
        return self.spec.built_in.label

    @property
    def is_oracle(self) -> bool:
        return self.spec.built_in.is_oracle

    @property
    def trained_models(self) -> dict[str, str]:
        return {
            name: str(self.values[name])
            for name, parameter in self.parameters.items()
            if parameter.model_kind
            if self.values[name] != parameter.default or self.values[name] == OTHER_TOPICS
        }

    def resolve(self) -> dict[str, Any]:
        def fingerprint(name: str, kind: str) -> str:
            if (name, kind) == (OTHER_TOPICS, BACKGROUND):
                return name
            return require_model(self.workspace.home, name, kind).fingerprint

        return {
            parameter: fingerprint(name, self.parameters[parameter].model_kind)
            for parameter, name in self.trained_models.items()
        }

    def versions(self) -> list[Any]:
        entry = self.spec.built_in
        own = [entry.version, library_versions(*entry.libraries), _shipped(entry.shipped_data)]
        return [*super().versions(), text_versions(), own]

    def summarize(self, assignment: Assignment) -> Summary:
        """One that sees only the set of sentences runs once for all orders and copies."""
        if not self.spec.built_in.content_only:
            return self._run(assignment)
        source, known = assignment.source, self._by_content
        models = tuple(assignment.models.items())
        content = (
            source.distinct.texts,
            source.language,
            assignment.budget,
            models,
            assignment.gauge,
        )
        if content not in known:
            if len(known) >= _CONTENTS_KEPT:
                known.clear()
            summary = self._run(assignment)
            known[content] = summary, source.rows[summary.indices].tolist()
            return summary
        summary, rows = known[content]
        return replace(summary, indices=source.indices_of(rows))

    @cached_property
    def _by_content(self) -> dict[object, tuple[Summary, list[int]]]:
        return {}

    def _run(self, assignment: Assignment) -> Summary:
        source, started = assignment.source, time.perf_counter()
        arguments: dict[str, Any] = {
            name: assignment.models.get(name) if parameter.model_kind else self.values[name]
            for name, parameter in self.parameters.items()
            if name not in FILTERS
        }
        if self.is_oracle:
            arguments["gauge"] = assignment.gauge
        extract = self.spec.built_in.run(source, assignment.budget, arguments)
        importance = list(map(vars, extract.importance))
        why = {"reasons": extract.reasons, "phrases": extract.phrases, "importance": importance}
        return Summary(
            [source.sentences[index] for index in extract.indices],
            extract.indices,
            extract.warnings,
            seconds=time.perf_counter() - started,
            cost=0.0,
            detail={name: value for name, value in why.items() if value},
        )


@cache
def _shipped(folder: str) -> list[str]:
    """A model's manifest holds the checksums of its arrays, so the JSON files are enough."""
    paths = sorted((Path(summarizers.__file__).parent / folder).rglob("*.json")) if folder else []
    return [digest(path.read_text(encoding="utf-8")) for path in paths]
