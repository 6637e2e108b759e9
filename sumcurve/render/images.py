"""Charts as files, drawn offline.

The renderer reserves gigabytes of address space, and aborts its process where that is limited. So
it gets a process of its own, which runs this module.
"""

import base64
import json
import subprocess
import sys
import textwrap
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sumcurve.pages.blocks import Chart, Scope

IMAGE_TYPES = {"svg": "image/svg+xml", "png": "image/png", "pdf": "application/pdf"}
_WIDTH = 620
_SUBTITLE_CHARACTERS = 110


class CannotDraw(OSError):
    pass


def chart_image(chart: "Chart", scope: "Scope", kind: str) -> bytes:
    """Under its title, it says what it is of."""
    title = chart.spec.get("title", "")
    title = title if isinstance(title, dict) else {"text": title}
    lines = [part for line in scope.lines for part in textwrap.wrap(line, _SUBTITLE_CHARACTERS)]
    style = {"subtitle": lines, "subtitleFontSize": 12, "anchor": "start", "offset": 12}
    return images([{**chart.spec, "title": title | style}], kind)[0]


def images(specs: Sequence[Mapping[str, Any]], kind: str) -> list[bytes]:
    if not specs:
        return []
    page = {"width": _WIDTH, "background": "white", "padding": 16, "autosize": "pad"}
    asked = json.dumps([_without_limits(spec) | page for spec in specs]).encode()
    done = subprocess.run([sys.executable, "-P", __file__, kind], input=asked, capture_output=True)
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


def _draw(kind: str) -> None:
    import vl_convert

    for spec in json.load(sys.stdin):
        if kind == "svg":
            image = vl_convert.vegalite_to_svg(spec, allowed_base_urls=[]).encode()
        elif kind == "png":
            image = vl_convert.vegalite_to_png(spec, scale=3, allowed_base_urls=[])
        else:
            image = vl_convert.vegalite_to_pdf(spec, allowed_base_urls=[])
        print(base64.b64encode(image).decode())


if __name__ == "__main__":
    _draw(sys.argv[1])
