"""Specs such as `kp-centrality:phrases=5,10:dedupe=true` and `v2=llm:model="llama3.1:8b"`."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import product
from math import prod

from summarizers.built_in import BuiltIn
from summarizers.errors import InputError, unknown
from summarizers.parameters import Parameter, Value
from summarizers.registry import SYSTEMS

MAX_SWEEP = 200
_MODEL_KINDS = ("llm", "hf")
_QUOTED = re.compile(r'"((?:[^"]|"")*)"')
_VALUE = re.compile(rf"\s*(?:{_QUOTED.pattern}\s*(?=[:,]|$)|[^:,]*)")
_ALIAS = re.compile(rf"\s*(?:{_QUOTED.pattern}\s*|([^:=]*))=")


class Quoted(str):
    """A value that was typed in double quotes, and so is text whatever it holds."""


@dataclass(frozen=True)
class Spec:
    """A system or a metric, with one value for each setting."""

    name: str
    """A registered name, or `module:function`."""
    settings: Mapping[str, str] = field(default_factory=dict)
    alias: str = ""
    """The NAME of `NAME=SPEC`."""

    def __str__(self) -> str:
        """Without its alias."""
        return _written(self.name, self.settings)

    @property
    def typed(self) -> str:
        """With its alias, as `expand_spec` reads it."""
        alias = Quoted(self.alias) if "=" in self.alias else self.alias
        return f"{typed(alias)}={self}" if alias else str(self)

    @property
    def key(self) -> str:
        """What its results are called."""
        return self.alias or str(self)

    @property
    def built_in(self) -> BuiltIn:
        if self.name not in SYSTEMS:
            raise unknown("system", self.name, SYSTEMS)
        return SYSTEMS[self.name]

    @property
    def values(self) -> dict[str, Value]:
        return self.checked(self.built_in.parameters)

    def checked(self, parameters: Mapping[str, Parameter]) -> dict[str, Value]:
        """A value for every parameter, with defaults filled in."""
        values = {name: parameter.default for name, parameter in parameters.items()}
        for key, text in self.settings.items():
            if key not in parameters:
                raise unknown(f"{self.name} parameter", key, parameters)
            values[key] = parameters[key].parse(text)
        return values

    def with_setting(self, key: str, value: str) -> "Spec":
        """A twin, whose results have a name of their own."""
        if self.settings.get(key) == value:
            return self
        alias = self.alias and _written(self.alias, {key: value})
        return Spec(self.name, {**self.settings, key: value}, alias)


def expand_spec(text: str) -> list[Spec]:
    """One spec for each combination of the values given. An alias gains the swept settings.

    >>> [spec.key for spec in expand_spec("lexrank:threshold=0.1,0.2")]
    ['lexrank:threshold=0.1', 'lexrank:threshold=0.2']
    """
    alias, rest = "", text
    if named := _ALIAS.match(text):
        alias, rest = (named[1] or named[2] or "").replace('""', '"').strip(), text[named.end() :]
        if alias[:1] in ("", ":") or not alias.isprintable() or not rest.strip():
            raise InputError(f"Write '{text}' as NAME=SPEC, or as name:key=value.")
    name, has_more, rest = rest.partition(":")
    name = name.strip()
    function, has_settings, after = rest.partition(":")
    if has_more and "=" not in function and name not in (*SYSTEMS, *_MODEL_KINDS):
        name, has_more, rest = f"{name}:{function.strip()}", has_settings, after
    options = _options(text, rest) if has_more else {}
    if prod(map(len, options.values())) > MAX_SWEEP:
        raise InputError(f"'{text}' sweeps more than {MAX_SWEEP} combinations.")
    specs = [
        Spec(name, dict(zip(options, each, strict=True))) for each in product(*options.values())
    ]
    swept = [key for key, values in options.items() if len(values) > 1]
    return [
        replace(spec, alias=alias and _written(alias, {key: spec.settings[key] for key in swept}))
        for spec in specs
    ]


def parse_spec(text: str) -> Spec:
    first, *others = expand_spec(text)
    if others:
        raise InputError(f"'{text}' is a sweep; give one value for each parameter here.")
    return first


def typed(value: str) -> str:
    """A value as a spec spells it."""
    needs_quotes = isinstance(value, Quoted) or re.search(r'[:,]|^["\s]|\s$', value)
    return '"' + value.replace('"', '""') + '"' if needs_quotes else value


def _written(name: str, settings: Mapping[str, str]) -> str:
    return ":".join([name, *(f"{key}={typed(value)}" for key, value in settings.items())])


def _options(text: str, rest: str) -> dict[str, list[str]]:
    options: dict[str, list[str]] = {}
    while True:
        part = rest.partition(":")[0].strip()
        key, rest = part.partition("=")[0].strip(), rest.partition("=")[2]
        values, separator = [], ","
        while "=" in part and separator == ",":
            found = _VALUE.match(rest)
            assert found
            if found[1] is None and found[0].lstrip().startswith('"'):
                raise InputError(f"In '{text}', a quoted value of {key} lacks its closing quote.")
            is_bare = found[1] is None
            values.append(found[0].strip() if is_bare else Quoted(found[1].replace('""', '"')))
            separator, rest = rest[found.end() :][:1], rest[found.end() + 1 :]
        if not key or not values or not all(value or isinstance(value, Quoted) for value in values):
            raise InputError(
                f"In '{text}', write '{part}' as key=value or key=value,value. "
                "A value that holds ':' or ',' goes in double quotes."
            )
        if key in options:
            raise InputError(f"In '{text}', {key} is set twice.")
        options[key] = list(dict.fromkeys(values))
        if not separator:
            return options
