"""The colour, shape and stroke of each system.

A colour follows from the system's name, so it is the same on every page and from run to run. It
gives way only where two systems that are shown together would look alike. No set of so many
colours is distinct for everyone, so lines also have shapes, and labels at their ends.
"""

import math
import re
import zlib
from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import NamedTuple

from sumcurve.library.results.study import Study
from sumcurve.pages.blocks import Span, system_name
from summarizers import colours
from summarizers.colours import GREY
from summarizers.filters import DEDUPE, DENOISE
from summarizers.registry import SYSTEMS

__all__ = ["GREY"]

SOLID, DASHED, DOTTED, CHAINED = "solid", "dashed", "dotted", "chained"
_TWIN_STROKES = {DENOISE.name: CHAINED, DEDUPE.name: DOTTED}
_FILTER = re.compile(f":({'|'.join(_TWIN_STROKES)})=true", re.IGNORECASE)
_NUMBER_SETTING = re.compile(r":\w+=[\d.]+(?=:|$)")
# No built-in system has one of these colours. Each differs clearly from the next.
_OWN_COLOURS = ("#F03CAE", "#5585F0", "#EA0C00", "#B43CC6", "#259A00")
_SPARE_COLOURS = (
    colours.GOLD, colours.TEAL, colours.BROWN, colours.VIOLET, colours.OLIVE, colours.VERMILION,
    colours.STEEL, colours.GREEN, colours.ROSE, colours.BLUE, colours.PINK, colours.MOSS,
)  # fmt: skip
_STAR = "M0,-1.3L.35,-.45L1.25,-.4L.55,.2L.8,1.1L0,.6L-.8,1.1L-.55,.2L-1.25,-.4L-.35,-.45Z"
_SHAPES = ("circle", "square", "diamond", "triangle-up", "triangle-down", "cross", _STAR)
# Between these luminances, a colour has a contrast of 3:1 on the dark page and on the white one.
_DARKEST, _LIGHTEST = 0.13, 0.28
_GAMMA = 2.2
_LEAST_DISTANCE = 60
"""Colours that lie closer in RGB pass for one on a projector."""


class Look(NamedTuple):
    colour: str
    shape: str
    stroke: str


def looks(study: Study) -> dict[str, Look]:
    """By system. A twin differs from its system in its stroke alone."""
    return looks_of(tuple(study.labels))


def named(study: Study, system: str) -> Span:
    """The system's label, with a dot of its colour."""
    return system_name(study.labels[system], looks(study)[system].colour, hover=system)


def side_looks(sides: Sequence[tuple[Study, str]]) -> list[Look]:
    """For systems of several runs. A later side gives way to an earlier one that looks the same."""
    own = [looks(study)[system] for study, system in sides]
    found: list[Look] = []
    run_of_colour: dict[str, int] = {}
    for number, ((study, _), look) in enumerate(zip(sides, own, strict=True)):
        if run_of_colour.setdefault(look.colour, study.run.id) != study.run.id:
            colour = _free_colour({each.colour for each in (*own, *found)})
            look = Look(colour, _next_shape(look.shape, number), look.stroke)
        found.append(look)
    return found


@lru_cache(maxsize=64)
def looks_of(specs: tuple[str, ...]) -> dict[str, Look]:
    """The members of a sweep go from dark to light, and change their shapes."""
    families: dict[str, list[str]] = defaultdict(list)
    for system in dict.fromkeys(map(_without_filters, specs)):
        families[_family(system)].append(system)
    marks: dict[str, tuple[str, str]] = {}
    for family, colour in _family_colours(families).items():
        members = families[family]
        shape = SYSTEMS[family].shape if family in SYSTEMS else _own_shape(colour)
        for number, system in enumerate(members):
            shade = _shade(colour, number / (len(members) - 1)) if len(members) > 1 else colour
            marks[system] = shade, _next_shape(shape, number)
    return {spec: Look(*marks[_without_filters(spec)], _stroke(spec)) for spec in specs}


def _without_filters(spec: str) -> str:
    return _FILTER.sub("", spec)


def _family(spec: str) -> str:
    """A built-in system's name, or any other's spec without its numeric settings."""
    name, *settings = spec.split(":")
    is_built_in = name in SYSTEMS and all("=" in setting for setting in settings)
    return name if is_built_in else _NUMBER_SETTING.sub("", spec)


def _family_colours(families: Collection[str]) -> dict[str, str]:
    """A team's own system gives way to a built-in one that looks alike, and to an earlier one."""
    wanted = {name: SYSTEMS[name].colour if name in SYSTEMS else _hashed(name) for name in families}
    given = {name: colour for name, colour in wanted.items() if name in SYSTEMS}
    for name, colour in wanted.items():
        if name in given:
            continue
        is_taken = any(_distance(colour, other) < _LEAST_DISTANCE for other in given.values())
        given[name] = _free_colour({*wanted.values(), *given.values()}) if is_taken else colour
    return given


def _own_shape(colour: str) -> str:
    """Each colour has its shape, for those who cannot tell the colours apart."""
    return _next_shape(_STAR, (*_OWN_COLOURS, *_SPARE_COLOURS).index(colour))


def _hashed(name: str) -> str:
    """Numbered versions, such as v1 and v2, take the colours in turn."""
    number = zlib.crc32(re.sub("[0-9]", "", name).encode())
    number += sum(int(digits[-9:]) for digits in re.findall("[0-9]+", name))
    return _OWN_COLOURS[number % len(_OWN_COLOURS)]


def _free_colour(taken: Collection[str]) -> str:
    """The colour that is least like any that is taken."""
    return max(
        (*_OWN_COLOURS, *_SPARE_COLOURS),
        key=lambda colour: min(_distance(colour, other) for other in taken),
    )


def _distance(a: str, b: str) -> float:
    return math.dist(bytes.fromhex(a[1:]), bytes.fromhex(b[1:]))


def _next_shape(shape: str, steps: int) -> str:
    return _SHAPES[(_SHAPES.index(shape) + steps) % len(_SHAPES)]


def _stroke(spec: str) -> str:
    """The floor and the ceiling are grey and dashed."""
    filters = [setting.lower() for setting in _FILTER.findall(spec)]
    for setting, stroke in _TWIN_STROKES.items():
        if setting in filters:
            return stroke
    family = _family(spec)
    return DASHED if family in SYSTEMS and SYSTEMS[family].colour == GREY else SOLID


def _shade(colour: str, lightness: float) -> str:
    """The colour mixed with black or white, from the darkest that shows (0) to the lightest (1)."""
    luminance = _DARKEST + (_LIGHTEST - _DARKEST) * lightness
    red, green, blue = light = [(part / 255) ** _GAMMA for part in bytes.fromhex(colour[1:])]
    own = 0.2126 * red + 0.7152 * green + 0.0722 * blue
    added = 1.0 if luminance > own else 0.0
    mixed = (part + (added - part) * (luminance - own) / (added - own) for part in light)
    return "#" + bytes(round(255 * part ** (1 / _GAMMA)) for part in mixed).hex().upper()
