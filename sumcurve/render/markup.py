"""HTML in which text stays text: whatever is not `Html` already is escaped."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

from markupsafe import Markup, escape

Html = Markup


def join(parts: Iterable[object], separator: str = "") -> Html:
    return Html(str.join(escape(separator), map(escape, parts)))


def tag(name: str, *children: object, **attributes: object) -> Html:
    """`tag("td.number", …)` is a `td` of the class `number`. Empty attributes are left out."""
    element, *classes = filter(None, name.split("."))
    attributes = {"class": " ".join(classes), **attributes}
    written = "".join(f' {key}="{escape(value)}"' for key, value in attributes.items() if value)
    return Html(f"<{element}{written}>{join(children)}</{element}>")


@cache
def stylesheet() -> Html:
    return tag("style", Html(Path(__file__).with_name("style.css").read_text(encoding="utf-8")))
