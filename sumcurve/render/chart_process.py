"""Draws the Vega-Lite specs on standard input, offline. Each line of output is one, in base64.

The renderer reserves gigabytes of address space, and aborts its process where that is limited. So
it gets a process of its own, which imports nothing of ours.
"""

import base64
import json
import sys

import vl_convert


def draw(spec: dict, kind: str) -> bytes:
    if kind == "svg":
        return vl_convert.vegalite_to_svg(spec, allowed_base_urls=[]).encode()
    if kind == "png":
        return vl_convert.vegalite_to_png(spec, scale=3, allowed_base_urls=[])
    return vl_convert.vegalite_to_pdf(spec, allowed_base_urls=[])


if __name__ == "__main__":
    for spec in json.load(sys.stdin):
        print(base64.b64encode(draw(spec, sys.argv[1])).decode())
