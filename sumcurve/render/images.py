"""Charts as files. They are made to be passed on, so they name no folder."""

import base64
import json
import subprocess
import sys
import textwrap
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from sumcurve.pages.blocks import Chart, Scope
from sumcurve.sharing import hiding_paths, shareable_chart, without_folders

IMAGE_TYPES = {"svg": "image/svg+xml", "png": "image/png", "pdf": "application/pdf"}
_COMMAND = [sys.executable, "-P", str(Path(__file__).with_name("chart_process.py"))]
_WIDTH = 620
_SUBTITLE_CHARACTERS = 110


class CannotDraw(OSError):
    pass


def chart_image(chart: Chart, scope: Scope, kind: str) -> bytes:
    """Under its title, it says what it is of."""
    title = chart.spec.get("title", "")
    title = title if isinstance(title, dict) else {"text": title}
    about = map(without_folders, scope.lines)
    lines = [part for line in about for part in textwrap.wrap(line, _SUBTITLE_CHARACTERS)]
    style = {"subtitle": lines, "subtitleFontSize": 12, "anchor": "start", "offset": 12}
    return images([{**chart.spec, "title": title | style}], kind)[0]


def images(specs: Sequence[Mapping[str, Any]], kind: str) -> list[bytes]:
    if not specs:
        return []
    page = {"width": _WIDTH, "background": "white", "padding": 16, "autosize": "pad"}
    with hiding_paths(True):
        asked = json.dumps([_without_limits(shareable_chart(spec)) | page for spec in specs])
    done = subprocess.run([*_COMMAND, kind], input=asked, capture_output=True, text=True)
    # Python's own status. An abort has another.
    if done.returncode == 1:
        cause = done.stderr.rpartition("Error: ")[2].partition("\n")[0]
        raise CannotDraw(f"The chart renderer failed: {cause}")
    if done.returncode:
        raise CannotDraw(
            "The chart renderer stopped. It cannot start under a limit on virtual memory "
            "(ulimit -v)."
        )
    return [base64.b64decode(line) for line in done.stdout.splitlines()]


def _without_limits(spec: Mapping[str, Any]) -> dict[str, Any]:
    """A screen shortens long labels to fit. A file grows instead."""

    def lifted(name: str, value: Any) -> Any:
        if name in ("limit", "labelLimit", "titleLimit"):
            return 0
        if name == "layer":
            return [_without_limits(layer) for layer in value]
        return _without_limits(value) if isinstance(value, dict) and name != "data" else value

    return {name: lifted(name, value) for name, value in spec.items()}
