"""Prompt files, and their placeholders."""

import os
import re
from collections.abc import Collection
from pathlib import Path

from sumcurve.backends.component import Workspace
from sumcurve.corpora.disk.typed import read_typed

# Template languages double the braces.
_PLACEHOLDER = re.compile(r"\{(\{)?(?P<name>\w+)\}(?(1)\})")


def read_prompt(workspace: Workspace, name: str, placeholders: Collection[str] = ()) -> str:
    """From the spec's folder or, failing that, from the prompts that were typed on a page."""
    places = [
        folder / Path(name).expanduser() for folder in (workspace.folder, workspace.home.prompts)
    ]
    prompt, warnings = read_typed(next(filter(os.path.exists, places), places[0]))
    workspace.warnings.extend(warnings)
    found = _PLACEHOLDER.finditer(prompt)
    if unfilled := dict.fromkeys(each[0] for each in found if each["name"] not in placeholders):
        known = " and ".join(f"{{{each}}}" for each in placeholders) or "nothing there"
        workspace.warnings.append(
            f"{Path(name).name}: {', '.join(unfilled)} will be sent as text. "
            f"sumcurve fills in {known}."
        )
    return prompt.strip()


def fill(template: str, **values: object) -> str:
    """Other braces stay text, and so do placeholders within the values.

    >>> fill('{"a": {x}} {{y}}', x="{y}", y=2)
    '{"a": {y}} 2'
    """
    return _PLACEHOLDER.sub(lambda found: str(values.get(found["name"], found[0])), template)
