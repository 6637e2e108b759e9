"""What a page is made of. Blocks hold plain text and data, and each renderer escapes them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Literal

from sumcurve.pages.query import Link

SELECTION = "point"
"""The name of a clickable chart's selection. Its field `link` holds a link's address."""


class Tone(StrEnum):
    STRONG = "strong"
    MUTED = "muted"
    CODE = "code"
    """A spec or a setting. Shared, it loses its folders, even inside a paragraph."""
    MESSAGE = "message"
    """An error or a warning outside a notice. Shared, it loses its paths and addresses."""
    TAG = "tag"
    """A small label. It may wrap, or be wrapped in, another tone."""
    GOOD = "good"
    BAD = "bad"
    WARY = "wary"
    LIT = "lit"
    """What the reader has just clicked, and what belongs to it."""
    DIFFERENT = "different"
    """Words that the text beside this one lacks."""
    WORD_MATCH = "word-match"
    PAIR_MATCH = "pair-match"
    BEYOND = "beyond"
    """Past the end of the budget."""
    CUT = "cut"
    """The label that shows where the budget ends."""
    WRONG = "wrong"
    """What the noise made of a word."""
    STRUCK = "struck"
    BOXED = "boxed"


@dataclass(frozen=True)
class Span:
    text: "Text"
    tone: Tone | None = None
    hover: str = ""
    link: Link | None = None
    colour: str = ""
    """A system's, as `#RRGGBB`. It is drawn as a dot before the text."""
    shade: float | None = None
    """From 0 to 1. The colour then tints the text by that much, in place of the dot."""


Text = str | Span | Sequence["Text"]


@dataclass(frozen=True)
class Heading:
    text: Text
    is_minor: bool = False


@dataclass(frozen=True)
class Sentence:
    """A finding, in large type. Write its full stop yourself."""

    text: Text
    evidence: str = ""
    """Its intervals and p-values: a click away in HTML, and in brackets in plain text."""
    is_minor: bool = False


@dataclass(frozen=True)
class Paragraph:
    """Ordinary text, which keeps its line breaks."""

    text: Text


@dataclass(frozen=True)
class Caption:
    """Small print."""

    text: Text


NoticeKind = Literal["info", "success", "warning", "error"]


@dataclass(frozen=True)
class Notice:
    text: Text
    kind: NoticeKind = "info"


@dataclass(frozen=True)
class Code:
    """Text to the character, such as a prompt or a raw answer."""

    text: str


@dataclass(frozen=True)
class Diff:
    old: str
    new: str
    old_label: str = "before"
    new_label: str = "after"


class Mark(StrEnum):
    BEST = "best"
    TIED = "tied"
    """Cannot be told from the best."""
    BETTER = "better"
    WORSE = "worse"
    UNSURE = "cannot tell"


SYMBOLS = {Mark.BEST: "", Mark.TIED: "†", Mark.BETTER: "▲", Mark.WORSE: "▼", Mark.UNSURE: "≈"}


@dataclass(frozen=True)
class Cell:
    text: Text
    number: float | None = None
    """The figure in full, for CSV."""
    mark: Mark | None = None
    note: Text = ""
    """A small second line."""
    hover: str = ""
    link: Link | None = None
    bar: float | None = None
    """From 0 to 1: the length of a bar under the text."""
    colour: str = ""
    """The bar's."""


@dataclass(frozen=True)
class Table:
    header: Sequence[Text]
    rows: Sequence[Sequence[Cell | Text]]
    title: str = ""
    caption: Text = ""
    groups: Sequence[tuple[Text, int]] = ()
    """A row above the header: each title, with the number of columns that it spans."""
    is_prose: bool = False
    """Its cells are sentences, not figures."""
    name: str = ""
    """A table with a name can be downloaded as LaTeX and CSV. No two on a page share one."""
    records: Sequence[Mapping[str, Any]] = ()
    """The rows of its CSV, where those should say more than the cells do."""


@dataclass(frozen=True)
class Chart:
    spec: Mapping[str, Any]
    """Vega-Lite, with its data inline and a `height`. It is clickable if it has `SELECTION`."""
    name: str
    """For its files. No two on a page share one."""
    caption: Text = ""


@dataclass(frozen=True)
class Passage:
    """One sentence of a summary or of a source, inside a card."""

    text: Text
    number: str = ""
    tone: Tone | None = None
    """A card scrolls to its first passage that is `LIT`."""
    link: Link | None = None


@dataclass(frozen=True)
class Strip:
    """An input from start to end, coloured at the sentences that were used."""

    size: int
    used: Sequence[int]
    colour: str
    borders: Sequence[int] = ()


@dataclass(frozen=True)
class Card:
    title: Text
    blocks: Sequence["Block"]
    corner: Text = ""
    """At the right end of the title, such as a score."""


@dataclass(frozen=True)
class Cards:
    """Summaries in a row. Those `beside` them, such as the source, stay in sight and scroll."""

    cards: Sequence[Card]
    beside: Sequence[Card] = ()
    key: Sequence[Text] = ()
    """What the marks mean."""


@dataclass(frozen=True)
class Details:
    """Blocks that open on a click."""

    summary: Text
    blocks: Sequence["Block"]
    is_open: bool = False


@dataclass(frozen=True)
class Section:
    """A part of a report."""

    title: str
    blocks: Sequence["Block"]


@dataclass(frozen=True)
class Columns:
    columns: Sequence[Sequence["Block"]]
    widths: Sequence[float] = ()


@dataclass(frozen=True)
class Button:
    label: str
    link: Link | None
    """Without one, the button is disabled."""
    key: str = ""
    """A key that presses it, as the browser names it: `ArrowRight`."""


@dataclass(frozen=True)
class Buttons:
    """Only the screen has the buttons. The text before them is a heading everywhere."""

    buttons: Sequence[Button]
    text: Text = ""


@dataclass(frozen=True)
class Slot:
    """Where the screen puts some of the page's controls."""

    name: str


Block = (
    Heading | Sentence | Paragraph | Caption | Notice | Code | Diff | Table | Chart | Passage
    | Strip | Card | Cards | Details | Section | Columns | Buttons | Slot
)  # fmt: skip


@dataclass(frozen=True)
class Scope:
    """What a view's figures are of. Every downloaded chart and table says it."""

    runs: Sequence[str] = ()
    systems: Sequence[str] = ()
    topics: str = ""
    """Such as "7 topics of calls, where team is sales"."""
    signature: str = ""

    @property
    def lines(self) -> list[str]:
        parts = [
            ("Run" if len(self.runs) == 1 else "Runs", "; ".join(self.runs)),
            ("Systems", ", ".join(self.systems)),
            ("Topics", self.topics),
        ]
        return [f"{name}: {text}" for name, text in parts if text]


def system_name(label: str, colour: str, hover: str = "") -> Span:
    return Span(label, Tone.STRONG, hover, colour=colour)


def joined(parts: Iterable[Text], separator: Text = " ") -> list[Text]:
    """Empty parts are left out."""
    return [each for part in parts if part for each in (separator, part)][1:]


def plain(text: Cell | Text) -> str:
    if isinstance(text, str):
        return text
    return plain(text.text) if isinstance(text, Span | Cell) else "".join(map(plain, text))


def as_cell(cell: Cell | Text) -> Cell:
    return cell if isinstance(cell, Cell) else Cell(cell)


def children(block: Block) -> Sequence[Block]:
    match block:
        case Details() | Section() | Card():
            return block.blocks
        case Cards():
            return [*block.cards, *block.beside]
        case Columns():
            return [each for column in block.columns for each in column]
    return ()


def walk(blocks: Iterable[Block]) -> Iterator[Block]:
    """Every block, those inside others too, in reading order."""
    for block in blocks:
        yield block
        yield from walk(children(block))
