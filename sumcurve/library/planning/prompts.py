"""Prompts and rubrics that were typed on a page, kept as files that a spec can name."""

from pathlib import Path

from sumcurve.home import Home
from sumcurve.topic import digest


def keep_prompt(home: Home, text: str) -> Path:
    path = home.prompts / f"typed-{digest(text)[:12]}.txt"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path
