"""Colours for a system that is shown more than once, as from two runs."""

from sumcurve.analysis.comparison import Side
from sumcurve.reports.palette import look
from summarizers import colours

# Each differs clearly from the one before it.
_SPARE = (
    colours.BLUE, colours.VERMILION, colours.GREEN, colours.PINK, colours.GOLD,
    colours.VIOLET, colours.TEAL, colours.BROWN, colours.OLIVE, colours.ROSE,
)  # fmt: skip


def pair_colours(a: Side, b: Side) -> tuple[str, str]:
    """Each system's own, unless they are one."""
    first, second = look(a.system).colour, look(b.system).colour
    return first, other_colours(first, 1)[0] if first == second else second


def other_colours(own: str, count: int) -> list[str]:
    """The first is warm beside a cool colour, and cool beside a warm one."""
    red, _, blue = bytes.fromhex(own[1:])
    first = colours.VERMILION if blue > red else colours.BLUE
    spare = [first, *(colour for colour in _SPARE if colour not in (own, first))]
    return [spare[number % len(spare)] for number in range(count)]
