"""Prompt files, and their placeholders."""

import re
from pathlib import Path

from sumcurve.corpora.disk.decoding import read_text
from sumcurve.corpora.disk.nodes import Import


def read_prompt(folder: Path, name: str) -> str:
    with Import() as reading:
        return read_text(reading.open(folder / Path(name).expanduser())).strip()


def fill(template: str, **values: object) -> str:
    """Other braces stay text, and so do placeholders within the values.

    >>> fill('{"a": {x}} {y}', x="{y}", y=2)
    '{"a": {y}} 2'
    """
    return re.sub(r"\{(\w+)\}", lambda found: str(values.get(found[1], found[0])), template)
