"""Candidates and references that ROUGE scores by themselves.

Text is kept to the character, since a byte limit counts every one.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from sumcurve.corpora.account import Account
from sumcurve.corpora.characters import as_it_looks
from sumcurve.corpora.disk.decoding import read_lines
from sumcurve.corpora.disk.nodes import Import, Node
from sumcurve.corpora.options import ListAs
from sumcurve.corpora.tables.columns import REFERENCE_KEYS
from sumcurve.corpora.tables.contents import SAMPLE_ROWS
from sumcurve.corpora.tables.formats import TABLE_FORMATS, read_rows
from sumcurve.corpora.tables.outputs import OUTPUT_KEYS, output_column
from sumcurve.corpora.tables.row import Row, column_key, is_known
from summarizers.errors import InputError
from summarizers.text.written import MARK

_OWN_REFERENCES = ("references", "reference")


@dataclass(frozen=True)
class RougeOptions:
    references: tuple[Path, ...] = ()
    summary_column: str | None = None
    reference_columns: tuple[str, ...] = ()
    list_as: ListAs | None = None
    encoding: str | None = None


@dataclass(frozen=True)
class RougeItem:
    id: str
    candidate: str
    references: list[str]


@dataclass(frozen=True)
class RougeItems:
    items: list[RougeItem]
    account: Account
    warnings: list[str]


def read_rouge_items(path: Path, options: RougeOptions | None = None) -> RougeItems:
    """From one table or, with `options.references`, from line N of each text file."""
    options = options or RougeOptions()
    with Import(options.encoding) as source:
        files = [source.open(each).only_file() for each in (path, *options.references)]
        placed = _from_lines(files) if options.references else _from_table(files[0], options)
        items = [_checked(item, where, source) for where, item in placed]
        if not items:
            raise InputError(f"{files[0].label} holds nothing to score.")
        references = sum(len(item.references) for item in items)
        source.account.counts = {"candidates": len(items), "references": references}
        source.account.first = {
            "candidates": items[0].candidate.splitlines()[:1],
            "references": items[0].references[0].splitlines()[:1],
        }
        return RougeItems(items, source.account, source.notices.messages())


def _from_lines(files: list[Node]) -> Iterator[tuple[str, RougeItem]]:
    account = files[0].owner.account
    account.format = "Line-aligned files"
    account.take("candidates", files[0].name)
    account.take("references", *(file.name for file in files[1:]))
    texts = list(map(_lines, files))
    # An empty last candidate has a line; blank lines below the last reference are no items.
    count = max(
        (n for lines in texts for n, line in enumerate(lines, 1) if line.strip()), default=0
    )
    for file, lines in zip(files, texts, strict=True):
        if len(lines) < count:
            raise InputError(
                f"{file.label} has {len(lines):,} lines, and the file aligned with it {count:,}. "
                "Both need one line for each summary."
            )
    for number, (candidate, *references) in enumerate(zip(*texts, strict=False), 1):
        filled = [reference for reference in references if reference.strip()]
        if filled:
            yield f"{files[0].label}, line {number}", RougeItem(str(number), candidate, filled)
        elif candidate.strip():
            raise InputError(f"{files[1].label}, line {number}: the reference is empty.")


def _lines(file: Node) -> list[str]:
    if file.suffix in TABLE_FORMATS:
        raise InputError(
            f"{file.label} is a table, but --references pairs text files, line by line. "
            "Put the candidates and references of a table into one file."
        )
    file.check_file()
    return [line.removesuffix("\n") for line in read_lines(file)]


def _from_table(file: Node, options: RougeOptions) -> Iterator[tuple[str, RougeItem]]:
    chosen = (options.summary_column, *options.reference_columns)
    keys = {"id", *OUTPUT_KEYS, *REFERENCE_KEYS, *(column_key(name) for name in chosen if name)}
    try:
        rows = [row.with_parts(chosen) for row in read_rows(file, keys)]
        shapes = {tuple(row.fields): row for row in reversed(rows)}
        columns = {
            names: _columns([row, *rows[:SAMPLE_ROWS]], options, file.owner)
            for names, row in shapes.items()
        }
    except InputError as error:
        if file.suffix in TABLE_FORMATS or not file.path.is_file():
            raise
        advice = "If it holds a summary a line, name the file of references with --references."
        raise InputError(f"{error} {advice}") from error
    for number, row in enumerate(rows, 1):
        candidate, references = columns[tuple(row.fields)]
        texts = [t for name in references for t in _references(row, name, options, file.owner)]
        if not texts:
            raise row.error("there are no references.")
        name = row.label(row.find(["id"])) or str(number)
        yield row.where, RougeItem(name, row.lines(candidate, row.value(candidate)), texts)


def _columns(sample: Sequence[Row], options: RougeOptions, source: Import) -> tuple[str, list[str]]:
    row = sample[0]
    references = list(map(row.named, options.reference_columns))
    references = references or [name for name in row.fields if is_known(name, _OWN_REFERENCES)]
    if options.summary_column:
        candidate = row.named(options.summary_column)
    else:
        candidate = row.find(OUTPUT_KEYS[:3]) or output_column(sample, source.notices)
    if not references:
        others = [name for name in row.fields if name != candidate and column_key(name) != "output"]
        references = [name for name in others if is_known(name, REFERENCE_KEYS)]
        if len({column_key(name).rstrip("0123456789") for name in references}) != 1:
            raise row.unclear("no 'references' field. Name the column with --reference-column.")
    source.account.offer(list(row.fields))
    source.account.take("candidates", candidate)
    source.account.take("references", *references)
    source.account.take("ids", row.find(["id"]))
    return candidate, references


def _references(row: Row, column: str, options: RougeOptions, source: Import) -> list[str]:
    value = row.value(column)
    if not isinstance(value, list):
        return [] if value is None or (value == "" and row.flat) else [row.text(column, value)]
    is_plural = column_key(column) in ("references", "refs", "targets", "summaries")
    several = options.list_as == ListAs.REFERENCES if options.list_as else is_plural
    source.account.lists[column] = "references" if several else "the sentences of one reference"
    return [row.lines(column, item) for item in value] if several else [row.lines(column, value)]


def _checked(item: RougeItem, where: str, source: Import) -> RougeItem:
    texts = (item.candidate, *item.references)
    if not item.candidate.strip():
        source.notices.add(where, "The candidate is empty, and scores 0.")
    if any(as_it_looks(text) != text for text in texts):
        source.notices.add(
            where,
            "No-break spaces, decomposed accents or invisible characters were scored as they are, "
            "as ROUGE-1.5.5 does.",
        )
    if any(MARK.search(text) or "</think>" in text for text in texts):
        source.notices.add(
            where, "Marks such as <n> or <think> were scored as words, as ROUGE-1.5.5 does."
        )
    return item
