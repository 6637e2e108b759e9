"""Prompt files, and their placeholders."""

import os
import re
from pathlib import Path

from sumcurve.backends.component import Surroundings
from sumcurve.corpora.disk.decoding import read_text
from sumcurve.corpora.disk.nodes import Import


def read_prompt(around: Surroundings, name: str) -> str:
    """From the spec's folder or, failing that, from the prompts that were typed on a page."""
    places = [folder / Path(name).expanduser() for folder in (around.folder, around.home.prompts)]
    with Import() as reading:
        return read_text(reading.open(next(filter(os.path.exists, places), places[0]))).strip()


def fill(template: str, **values: object) -> str:
    """Other braces stay text, and so do placeholders within the values.

    >>> fill('{"a": {x}} {y}', x="{y}", y=2)
    '{"a": {y}} 2'
    """
    return re.sub(r"\{(\w+)\}", lambda found: str(values.get(found[1], found[0])), template)
