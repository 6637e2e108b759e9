"""Blocks as HTML, for the screen and for files."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import groupby

from sumcurve.pages import blocks as b
from sumcurve.pages.blocks import Block, Text, as_cell, plain
from sumcurve.pages.query import Link
from sumcurve.render.markup import Html, join, stylesheet, tag
from sumcurve.sharing import shareable, shareable_name

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_COLOUR = re.compile(r"#[0-9A-Fa-f]{3,8}")
_MOST_BORDERS = 100
_MOST_PASSAGES = 30


@dataclass(frozen=True)
class HtmlWriter:
    is_live: bool = False
    """On the screen. A file has no server behind it, and so no links or buttons."""
    draw_chart: Callable[[b.Chart], Html] = lambda chart: Html()

    def blocks(self, blocks: Iterable[Block]) -> Html:
        return join(map(self.block, blocks), "\n")

    def block(self, block: Block) -> Html:
        match block:
            case b.Heading(text, is_minor):
                return self._heading(text, is_minor)
            case b.Sentence(text, evidence, is_minor):
                sure = evidence and tag("details", tag("summary", "how sure?"), self.text(evidence))
                size = "sc-minor" if is_minor else ""
                return tag(f"div.sc-finding.{size}", self.text(text), " ", sure)
            case b.Paragraph(text):
                return tag("p.sc-text", self.text(text, str))
            case b.Caption(text):
                return tag("p.sc-caption", self.text(text)) if text else Html()
            case b.Notice(text, kind):
                role = "alert" if kind == "error" else ""
                return tag(f"div.sc-notice.sc-{kind}", self.text(text, shareable), role=role)
            case b.Code(text):
                return tag("pre.sc-pre", text)
            case b.Diff():
                return _diff(block)
            case b.Table():
                return self._table(block)
            case b.Chart():
                return tag("figure", self.draw_chart(block), self.block(b.Caption(block.caption)))
            case b.Passage(text, number, tone, link):
                body = self.linked(self.text(text, str), link)
                kinds = f"{'sc-numbered' if number else ''}.{f'sc-{tone}' if tone else ''}"
                return tag(f"p.sc-passage.{kinds}", tag("small", number) if number else "", body)
            case b.Strip():
                return _strip(block)
            case b.Card(title, blocks, corner):
                head = tag(
                    "div.sc-card-head", *(tag("span", self.text(t)) for t in (title, corner))
                )
                return tag("div.sc-card", head, tag("div.sc-card-body", self.blocks(blocks)))
            case b.Cards(cards, beside, key):
                marks = tag("div.sc-marks", *(tag("span", self.text(each)) for each in key))
                row = tag("div", tag("div.sc-cards", self.blocks(cards)), marks)
                shown = beside if self.is_live else map(_excerpt, beside)
                aside = tag("div.sc-aside", self.blocks(shown))
                return tag("div.sc-case", row, aside) if beside else row
            case b.Details(summary, blocks, is_open):
                parts = tag("summary", self.text(summary)), self.blocks(blocks)
                return tag("details.sc-details", *parts, open="open" if is_open else "")
            case b.Section(title, blocks):
                return tag("section", tag("h2", self.text(title)), self.blocks(blocks))
            case b.Columns(columns):
                filled = filter(str.strip, map(self.blocks, columns))
                return tag("div.sc-columns", *(tag("div", column) for column in filled))
            case b.Buttons(buttons, text):
                heading = self._heading(text) if text else Html()
                if not self.is_live:
                    return heading
                return tag("div.sc-buttons", heading, *map(_button, buttons))
            case b.Slot():
                return Html()

    def text(self, text: Text, clean: Callable[[str], str] = shareable_name) -> Html:
        """`clean` takes out what a shared page keeps to itself. People's own texts stay whole."""
        if isinstance(text, str):
            return Html.escape(clean(text))
        if not isinstance(text, b.Span):
            return join(self.text(part, clean) for part in text)
        if text.tone is b.Tone.MESSAGE:
            clean = shareable
        elif text.tone is b.Tone.CODE or text.colour:
            clean = shareable_name
        body = self.text(text.text, clean)
        if text.shade is not None:
            alpha = round(170 * min(max(text.shade, 0), 1))
            body = tag("span", body, style=_background(f"{text.colour}{alpha:02X}"))
        elif text.colour:
            body = tag("span.sc-swatch", style=_background(text.colour)) + body
        if text.tone or text.hover:
            kind = f"sc-{text.tone}" if text.tone else "sc-term"
            body = tag(f"span.{kind}", body, title=shareable_name(text.hover))
        return self.linked(body, text.link)

    def linked(self, body: Html, link: Link | None) -> Html:
        return tag("a.sc-link", body, **link_attributes(link)) if link and self.is_live else body

    def _heading(self, text: Text, is_minor: bool = False) -> Html:
        level = {"role": "heading", "aria-level": 3 if is_minor else 2}
        return tag(f"div.sc-heading.{'sc-minor' if is_minor else ''}", self.text(text), **level)

    def _table(self, table: b.Table) -> Html:
        groups = [tag("th", self.text(title), colspan=span) for title, span in table.groups]
        titles = [tag("th", self.text(title)) for title in table.header]
        head = tag("thead", tag("tr.sc-groups", *groups) if groups else "", tag("tr", *titles))
        rows = (tag("tr", *(self._cell(as_cell(cell)) for cell in row)) for row in table.rows)
        grid = tag(
            f"table.sc-table.{'sc-prose' if table.is_prose else ''}", head, tag("tbody", *rows)
        )
        title = self._heading(table.title) if table.title else ""
        return join([title, tag("div.sc-scroll", grid), self.block(b.Caption(table.caption))])

    def _cell(self, cell: b.Cell) -> Html:
        parts = [self.text(cell.text)]
        if cell.mark and (symbol := b.SYMBOLS[cell.mark]):
            parts.append(tag("span.sc-mark", symbol, **{"aria-label": cell.mark}))
        if plain(cell.note):
            parts.append(tag("small", self.text(cell.note)))
        if cell.bar is not None:
            style = f"width:{min(max(cell.bar, 0), 1):.1%};{_background(cell.colour)}"
            parts.append(tag("span.sc-bar", style=style))
        kind = f"sc-{cell.mark.name.lower()}" if cell.mark else ""
        body = self.linked(tag("div.sc-cell", *parts), cell.link)
        return tag(f"td.{kind}", body, title=shareable_name(cell.hover))


def link_attributes(link: Link) -> Mapping[str, str]:
    """The frame follows `data-link` without a reload. `href` serves a new tab."""
    return {"href": f".{link.address}", "data-link": link.address}


def document(title: str, body: Html) -> str:
    """One file that needs nothing else: no script, no font, no network."""
    head = Html(
        f'<meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
    )
    page = tag(
        "html",
        tag("head", head, tag("title", title), stylesheet()),
        tag("body.sc-report", tag("h1", title), body),
        lang="en",
    )
    return f"<!doctype html>\n{page}\n"


def _excerpt(card: b.Card) -> b.Card:
    """A file cannot scroll, so a long source keeps what is lit, in context, or else its start."""
    passages = {n: each for n, each in enumerate(card.blocks) if isinstance(each, b.Passage)}
    if len(passages) <= _MOST_PASSAGES:
        return card
    lit = [number for number, passage in passages.items() if passage.tone is b.Tone.LIT]
    kept = {number + step for number in lit for step in (-1, 0, 1)} or [*passages][:_MOST_PASSAGES]
    shown: list[Block] = []
    numbers = range(len(card.blocks))
    for is_folded, run in groupby(
        numbers, lambda number: number in passages and number not in kept
    ):
        blocks = [card.blocks[number] for number in run]
        shown += [b.Caption(f"… {len(blocks):,} more …")] if is_folded else blocks
    return b.Card(card.title, shown, card.corner)


def _button(button: b.Button) -> Html:
    if button.link is None:
        return tag("span.sc-button", button.label, role="button", **{"aria-disabled": "true"})
    attributes = {**link_attributes(button.link), "data-key": button.key}
    return tag("a.sc-button", button.label, role="button", **attributes)


def _background(colour: str) -> str:
    """A block may come from a bundle, so only a colour gets into a style."""
    return f"background:{colour}" if _COLOUR.fullmatch(colour) else ""


def _strip(strip: b.Strip) -> Html:
    borders = strip.borders if len(strip.borders) <= _MOST_BORDERS else ()
    look = f"width:{1 / strip.size:.2%};{_background(strip.colour)}"
    ticks = [
        tag(
            "span.sc-pick",
            style=f"left:{n / strip.size:.2%};{look}",
            title=f"Sentence {n + 1:,} of {strip.size:,}",
        )
        for n in strip.used
    ]
    lines = (tag("span", style=f"left:{n / strip.size:.2%}") for n in borders)
    return tag("div.sc-strip", *lines, *ticks)


def _diff(diff: b.Diff) -> Html:
    """Word by word, since a prompt's lines are often whole paragraphs."""

    def parts() -> Iterator[object]:
        old, new = (re.findall(r"\S+|\s+", text) for text in (diff.old, diff.new))
        for change, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
            before, after = "".join(old[start:end]), "".join(new[new_start:new_end])
            if change == "equal":
                yield before
            else:
                yield from (
                    tag("del", before) if before else "",
                    tag("ins", after) if after else "",
                )

    old, new = map(shareable_name, (diff.old_label, diff.new_label))
    key = tag("del", f"only in {old}"), " ", tag("ins", f"only in {new}")
    return tag("div.sc-diff", tag("pre.sc-pre", *parts()), tag("p.sc-caption", *key))
