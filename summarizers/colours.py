"""Colours for the systems' lines, each with a contrast of 3:1 on white and on a dark page.

The first ten hues are Okabe and Ito's and Tol's.
"""

BLUE = "#2A7FD4"
VERMILION = "#D9600F"
GREEN = "#009E73"
PINK = "#CC5C9E"
GOLD = "#B58500"
TEAL = "#1598B0"
VIOLET = "#8C6FE6"
OLIVE = "#7F9420"
BROWN = "#A9785A"
ROSE = "#DB5466"
STEEL = "#4E7896"
PLUM = "#8A669C"
MOSS = "#6C7848"
RASPBERRY = "#DE007E"
FOREST = "#008A00"
INDIGO = "#4E60FC"
LILAC = "#AE84C0"
GREY = "#858B94"
"""For the floor and the ceiling."""
