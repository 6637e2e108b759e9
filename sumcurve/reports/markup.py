"""HTML in which text stays text: whatever is not `Html` already is escaped."""

from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files

from markupsafe import Markup, escape

from sumcurve.analysis.verdict import Finding, Mention
from sumcurve.reports.palette import look
from sumcurve.sharing import shareable

Html = Markup


def join(parts: Iterable[object], separator: str = "") -> Html:
    return Html(str.join(escape(separator), map(escape, parts)))


def tag(name: str, *children: object, **attributes: object) -> Html:
    """`tag("td.number", …)` is a `td` of the class `number`."""
    element, *classes = filter(None, name.split("."))
    attributes = {"class": " ".join(classes), **attributes}
    written = "".join(f' {key}="{escape(value)}"' for key, value in attributes.items() if value)
    return Html(f"<{element}{written}>{join(children)}</{element}>")


def table(header: Sequence[object], rows: Iterable[Sequence[object]], kind: str = "") -> Html:
    body = (tag("tr", *(tag("td", cell) for cell in row)) for row in rows)
    head = tag("thead", tag("tr", *(tag("th", title) for title in header)))
    return tag("div.sc-scroll", tag(f"table.sc-table.{kind}", head, tag("tbody", *body)))


def system_name(spec: str, label: str) -> Html:
    swatch = tag("span.sc-swatch", style=f"background:{look(spec).colour}")
    return tag("span.sc-system", swatch, label, title=spec)


def notice(text: object, kind: str = "info") -> Html:
    """`kind` is info, success, warning or error."""
    text = text if isinstance(text, Html) else shareable(str(text))
    return tag(f"div.sc-notice.sc-{kind}", text, role="alert" if kind == "error" else "")


def heading(*text: object) -> Html:
    return tag("div.sc-heading", *text, role="heading")


def statement(claim: Iterable[object], evidence: str) -> Html:
    """One sentence of a verdict."""
    return tag("p", *claim, *([": ", tag("span.sc-evidence", evidence)] if evidence else []), ".")


def caption(*text: object) -> Html:
    return tag("p.sc-caption", *text)


def term(text: str, meaning: str) -> Html:
    return tag("abbr", text, title=meaning)


def findings(sentences: Iterable[Finding]) -> Html:
    def sentence(finding: Finding) -> Html:
        claim = (
            tag("b", part.label, style=f"color:{look(part.system).colour}")
            if isinstance(part, Mention)
            else part
            for part in finding.parts
        )
        return statement(claim, finding.evidence)

    return tag("div.sc-verdict", *map(sentence, sentences))


@cache
def stylesheet() -> Html:
    """style.css first, so that the other sheets can refine it."""
    sheets = [file for file in files("sumcurve.reports").iterdir() if file.name.endswith(".css")]
    sheets.sort(key=lambda sheet: (sheet.name != "style.css", sheet.name))
    return tag("style", *(Html(sheet.read_text(encoding="utf-8")) for sheet in sheets))
