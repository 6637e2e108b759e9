"""A system's colour depends on its name alone, so it is the same in every run and on every page.

No set of so many colours is distinct for everyone, so lines also have shapes, and labels at their
ends.
"""

import re
import zlib
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from summarizers.colours import GREY
from summarizers.filters import DEDUPE, DENOISE
from summarizers.registry import SYSTEMS

__all__ = ["GREY"]

SOLID, DASHED, DOTTED, CHAINED = "solid", "dashed", "dotted", "chained"
_TWIN_STROKES = {DENOISE.name: CHAINED, DEDUPE.name: DOTTED}
_FILTER = re.compile(f":({'|'.join(_TWIN_STROKES)})=true", re.IGNORECASE)
_NUMBER_SETTING = re.compile(r":\w+=[\d.]+(?=:|$)")
# No built-in system has one of these colours, or a star.
_OWN_COLOURS = ("#B43CC6", "#2AA800", "#FC48BA", "#6090FC", "#EA0C00")
_STAR = "M0,-1.3L.35,-.45L1.25,-.4L.55,.2L.8,1.1L0,.6L-.8,1.1L-.55,.2L-1.25,-.4L-.35,-.45Z"
PLAIN_SHAPES = ("circle", "square", "diamond", "triangle-up", "triangle-down", "cross")
_SHAPES = (*PLAIN_SHAPES, _STAR)
# Luminances that still show on the dark page and on the white one.
_DARKEST, _LIGHTEST = 0.12, 0.38
_GAMMA = 2.2


class Look(NamedTuple):
    colour: str
    shape: str
    stroke: str


def look(spec: str) -> Look:
    """Floor and ceiling are grey and dashed. A twin differs from its system in its stroke alone."""
    plain = _FILTER.sub("", spec)
    name, *settings = plain.split(":")
    if name in SYSTEMS and all("=" in setting for setting in settings):
        colour, shape = SYSTEMS[name].colour, SYSTEMS[name].shape
    else:
        colour, shape = _own_colour(_NUMBER_SETTING.sub("", plain)), _STAR
    filters = [setting.lower() for setting in _FILTER.findall(spec)]
    strokes = [stroke for setting, stroke in _TWIN_STROKES.items() if setting in filters]
    return Look(colour, shape, [*strokes, DASHED if colour == GREY else SOLID][0])


def run_looks(specs: Iterable[str]) -> dict[str, Look]:
    """Lines that would look alike, as in a sweep, go from dark to light and change their shapes."""
    looks = {spec: look(spec) for spec in specs}
    alike: dict[tuple[str, str], dict[str, int]] = defaultdict(dict)
    for spec, (colour, shape, _) in looks.items():
        alike[colour, shape].setdefault(_FILTER.sub("", spec), len(alike[colour, shape]))
    for spec, (colour, shape, stroke) in looks.items():
        if len(group := alike[colour, shape]) > 1:
            number = group[_FILTER.sub("", spec)]
            shade = _shade(colour, _DARKEST + (_LIGHTEST - _DARKEST) * number / (len(group) - 1))
            looks[spec] = Look(
                shade, _SHAPES[(_SHAPES.index(shape) + number) % len(_SHAPES)], stroke
            )
    return looks


def _own_colour(name: str) -> str:
    """Numbered versions, such as v1 and v2, take the colours in turn."""
    number = zlib.crc32(re.sub("[0-9]", "", name).encode())
    number += sum(int(digits[-9:]) for digits in re.findall("[0-9]+", name))
    return _OWN_COLOURS[number % len(_OWN_COLOURS)]


def _shade(colour: str, luminance: float) -> str:
    """The colour, mixed with as much black or white as gives it this luminance."""
    red, green, blue = light = [(part / 255) ** _GAMMA for part in bytes.fromhex(colour[1:])]
    own = 0.2126 * red + 0.7152 * green + 0.0722 * blue
    added = float(luminance > own)
    mixed = (part + (added - part) * (luminance - own) / (added - own) for part in light)
    return "#" + bytes(round(255 * part ** (1 / _GAMMA)) for part in mixed).hex().upper()
