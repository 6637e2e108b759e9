"""Candidates and references that ROUGE scores by themselves.

Text is kept to the character, since a byte limit counts every one.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from sumcurve.corpora.account import Account
from sumcurve.corpora.disk.nodes import Import, Node
from sumcurve.corpora.entry import as_it_looks
from sumcurve.corpora.layouts.aligned import aligned_lines
from sumcurve.corpora.options import ListAs
from sumcurve.corpora.summaries import OUTPUT_KEYS, output_column
from sumcurve.corpora.tables.columns import REFERENCE_KEYS, series
from sumcurve.corpora.tables.row import Expected, Row, column_key, is_known
from sumcurve.corpora.tables.sample import TABLE_FORMATS, Sample, read_rows, with_columns
from summarizers.errors import InputError
from summarizers.text.written import MARK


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


def read_rouge_items(
    path: Path, options: RougeOptions | None = None
) -> tuple[list[RougeItem], Account]:
    """From one table or, with `options.references`, from line N of each text file."""
    options, items = options or RougeOptions(), []
    with Import(options.encoding) as source:
        account = source.account
        files = [source.open(each).only_file() for each in (path, *options.references)]
        for where, item in _from_lines(files) if files[1:] else _from_table(files[0], options):
            items.append(item)
            for doubt in _doubts(item):
                account.warn(where, doubt)
    if not items:
        raise InputError(f"{files[0].label} holds nothing to score.")
    references = sum(len(item.references) for item in items)
    account.counts = {"candidates": len(items), "references": references}
    account.first = {
        "candidates": items[0].candidate.splitlines()[:1],
        "references": items[0].references[0].splitlines()[:1],
    }
    return items, account


def _from_lines(files: list[Node]) -> Iterator[tuple[str, RougeItem]]:
    if tables := [file.label for file in files if file.suffix in TABLE_FORMATS]:
        raise InputError(
            f"{tables[0]} is a table, but --references pairs text files, line by line. "
            "Put the candidates and references of a table into one file."
        )
    for number, (candidate, *references) in aligned_lines(files, "candidates"):
        if not (filled := [reference for reference in references if reference.strip()]):
            raise InputError(f"{files[1].label}, line {number}: the reference is empty.")
        yield f"{files[0].label}, line {number}", RougeItem(str(number), candidate, filled)


def _from_table(file: Node, options: RougeOptions) -> Iterator[tuple[str, RougeItem]]:
    named = (options.summary_column, *options.reference_columns)
    expected, account = Expected(("id", *OUTPUT_KEYS, *REFERENCE_KEYS), named), file.owner.account
    choose = partial(_columns, options=options)
    try:
        rows = list(with_columns(read_rows(file, expected), expected, account, choose))
    except InputError as error:
        if file.suffix in TABLE_FORMATS or not file.path.is_file():
            raise
        advice = "If it holds a summary a line, name the file of references with --references."
        raise InputError(f"{error} {advice}") from error
    for number, (row, (candidate, references)) in enumerate(rows, 1):
        texts = [text for name in references for text in _references(row, name, options, account)]
        if not texts:
            raise row.error("there are no references.")
        name = row.label(row.find(["id"])) or str(number)
        yield row.where, RougeItem(name, row.lines(candidate, row.value(candidate)), texts)


def _columns(sample: Sample, options: RougeOptions) -> tuple[str, list[str]]:
    references = list(map(sample.named, options.reference_columns))
    references = references or [n for n in sample.fields if is_known(n, REFERENCE_KEYS[:2])]
    candidate = sample.pick(options.summary_column, OUTPUT_KEYS[:3]) or output_column(sample, [])
    if not candidate:
        raise sample.unclear("no 'candidate' field. Name the column with --summary-column.")
    if not references:
        others = [n for n in sample.fields if n != candidate and column_key(n) != "output"]
        references = [name for name in others if is_known(name, REFERENCE_KEYS)]
        if len(set(map(series, references))) != 1:
            raise sample.unclear("no 'references' field. Name the column with --reference-column.")
    sample.account.take("candidates", candidate)
    sample.account.take("references", *references)
    sample.account.take("ids", sample.find(["id"]))
    return candidate, references


def _references(row: Row, column: str, options: RougeOptions, account: Account) -> list[str]:
    if not isinstance(value := row.value(column), list):
        return [] if value is None or (value == "" and row.flat) else [row.text(column, value)]
    is_plural = column_key(column) in ("references", "refs", "targets", "summaries")
    several = options.list_as == ListAs.REFERENCES if options.list_as else is_plural
    account.lists[column] = "references" if several else "the sentences of one reference"
    return [row.lines(column, item) for item in (value if several else [value])]


def _doubts(item: RougeItem) -> Iterator[str]:
    texts = (item.candidate, *item.references)
    if not item.candidate.strip():
        yield "The candidate is empty, and scores 0."
    if any(as_it_looks(text) != text for text in texts):
        yield (
            "No-break spaces, decomposed accents or invisible characters were scored as they are, "
            "as ROUGE-1.5.5 does."
        )
    if any(MARK.search(text) or "</think>" in text for text in texts):
        yield "Marks such as <n> or <think> were scored as words, as ROUGE-1.5.5 does."
