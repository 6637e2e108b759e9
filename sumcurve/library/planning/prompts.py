"""Prompts and rubrics that were typed on a page, kept as files that a spec can name."""

from pathlib import Path

from sumcurve.backends.prompts import is_request_json
from sumcurve.home import Home
from sumcurve.topic import digest


def keep_prompt(home: Home, text: str) -> Path:
    """`text` is plain text, or JSON with a list of messages or a request body."""
    suffix = "json" if is_request_json(text) else "txt"
    path = home.prompts / f"typed-{digest(text)[:12]}.{suffix}"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path
