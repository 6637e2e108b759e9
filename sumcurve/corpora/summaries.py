"""Summaries made elsewhere, to join a run."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from sumcurve.corpora.account import Account
from sumcurve.corpora.characters import as_it_looks
from sumcurve.corpora.disk.nodes import Import
from sumcurve.corpora.notices import Notices
from sumcurve.corpora.options import SummaryOptions
from sumcurve.corpora.splitting import warn_of_markup
from sumcurve.corpora.tables.cells import read_cell
from sumcurve.corpora.tables.columns import ID_KEYS, is_index, is_like_an_id
from sumcurve.corpora.tables.contents import SAMPLE_ROWS, Content, content_of, holds_words
from sumcurve.corpora.tables.formats import read_rows
from sumcurve.corpora.tables.numbers import check_points, read_number, read_rating
from sumcurve.corpora.tables.outputs import OUTPUT_KEYS, other_texts, output_column
from sumcurve.corpora.tables.row import Row, column_key
from summarizers.text.written import MARK, without_reasoning

_TOPIC = ("topic", "topicid", "customid", *ID_KEYS)
_SYSTEM = ("system", "model")
_SETTINGS = ("noise", "level", "seed", "hash")
_LARGEST_SEED = 2**63 - 1


@dataclass(frozen=True)
class OutsideSummary:
    where: str
    system: str | None
    noise: str
    level: float
    seed: int
    topic: str
    summary: str
    """As it was written. `written_sentences` gives its sentences."""
    hash: str | None = None
    """Of the input that it was made from, as the `inputs` export gave it."""
    ratings: dict[str, float] = field(default_factory=dict)
    """By the name of the column. An empty cell gives none."""
    possible_columns: tuple[str, ...] = ()
    """The column that was guessed, and others that could hold the summaries instead."""


@dataclass(frozen=True)
class Imported:
    summaries: list[OutsideSummary]
    account: Account
    warnings: list[str]


@dataclass(frozen=True)
class _Columns:
    topic: str
    summary: str
    system: str | None
    has_words: bool
    possible: tuple[str, ...]


def read_imported(path: Path, options: SummaryOptions | None = None) -> Imported:
    options = options or SummaryOptions()
    chosen = (options.summary_column, options.id_column, *options.score_columns)
    keys = {*_TOPIC, *OUTPUT_KEYS, *_SYSTEM, *_SETTINGS, *(column_key(n) for n in chosen if n)}
    with Import(options.encoding) as source:
        rows = [row.with_parts(chosen) for row in read_rows(source.open(path).only_file(), keys)]
        account = source.account
        shapes: dict[tuple[str, ...], list[Row]] = {}
        for row in rows:
            shapes.setdefault(tuple(row.fields), []).append(row)
        columns = {names: _columns(alike, options, source) for names, alike in shapes.items()}
        whole = Row(rows[0].where, dict.fromkeys(account.columns))
        rated = list(dict.fromkeys(map(whole.named, options.score_columns)))
        account.take("ratings", *rated)
        summaries = [_summary(row, columns[tuple(row.fields)], rated, source) for row in rows]
        check_points(rows, rated)
        for name in rated:
            if not any(name in summary.ratings for summary in summaries):
                raise whole.unclear(f"'{name}' holds no rating. Choose another --score-column.")
        _note_numbers(rows, account, source.notices)
        account.counts = {"summaries": len(summaries), "topics": len({s.topic for s in summaries})}
        account.first = {"summaries": summaries[0].summary.strip().splitlines()[:2]}
        return Imported(summaries, account, source.notices.messages())


def _columns(rows: Sequence[Row], options: SummaryOptions, source: Import) -> _Columns:
    row, sample = rows[0], rows[:SAMPLE_ROWS]
    if options.summary_column:
        summary = row.named(options.summary_column)
    else:
        summary = output_column(sample, source.notices)
    # A column named `model` may as well hold that model's summaries, or its settings.
    system = row.find(["system"])
    if not system and (model := row.find(["model"])) and model != summary:
        is_name = content_of(model, sample) != Content.TEXT and isinstance(row.fields[model], str)
        system = model if is_name else None
    topic = row.named(options.id_column) if options.id_column else _topic_column(rows, system)
    source.account.offer(list(row.fields))
    source.account.take("summaries", summary)
    source.account.take("topics", topic)
    source.account.take("system", system)
    for key in _SETTINGS:
        source.account.take(key, row.find([key]))
    possible = () if options.summary_column else (summary, *other_texts(sample, summary))
    return _Columns(topic, summary, system, holds_words(summary, sample), possible)


def _topic_column(rows: Sequence[Row], system: str | None) -> str:
    """The first that tells the summaries apart, since `topic` may hold a label."""
    first = rows[0]
    usual = filter(None, (first.find([key]) for key in _TOPIC))
    candidates = list(dict.fromkeys([*usual, *filter(is_like_an_id, first.fields)]))
    if not candidates:
        raise first.unclear("no 'topic' field. Name the column of the ids with --id-column.")
    place = [system, *(first.find([key]) for key in ("noise", "level", "seed"))]
    for name in candidates if len(candidates) > 1 else []:
        if len({tuple(map(row.label, [name, *place])) for row in rows}) == len(rows):
            return name
    return candidates[0]


def _summary(row: Row, columns: _Columns, rated: list[str], source: Import) -> OutsideSummary:
    topic = row.label(columns.topic)
    if not topic:
        raise row.error("the topic is empty.")
    cell = read_cell(row, columns.summary, "summary", False, columns.has_words)
    if cell.read_as:
        source.account.lists.setdefault(columns.summary, cell.read_as)
    if len(cell.texts) != 1:
        raise row.error(f"'{columns.summary}' holds several summaries. Give each its own row.")
    text = as_it_looks(row.lines(columns.summary, cell.texts[0]))
    if not text.strip():
        source.notices.add(row.where, "The summary is empty, and scores 0.")
    warn_of_markup(MARK.sub("", without_reasoning(text)), row.where, source.notices)
    noise = row.label(row.find(["noise"])).lower() or "none"
    level, seed = (read_number(row, row.find([key]), key, lowest=0) for key in ("level", "seed"))
    if noise == "none" and level:
        raise row.error(f"level {level:g} needs the name of a noise.")
    if noise != "none" and level is None:
        raise row.error(f"the noise '{noise}' needs a level.")
    if seed and not (seed.is_integer() and seed <= _LARGEST_SEED):
        raise row.error(f"the seed {seed:g} is not a whole number in range.")
    ratings = {name: read_rating(row, name) for name in rated if name in row.fields}
    return OutsideSummary(
        where=row.where,
        system=row.label(columns.system) or None,
        noise=noise,
        level=level or 0.0,
        seed=int(seed or 0),
        topic=topic,
        summary=text,
        hash=row.label(row.find(["hash"])).lower() or None,
        ratings={name: value for name, value in ratings.items() if value is not None},
        possible_columns=columns.possible,
    )


def _note_numbers(rows: Sequence[Row], account: Account, notices: Notices) -> None:
    numeric = [
        f"'{name}'"
        for name in account.unused
        if not (is_index(name) or is_like_an_id(name)) and content_of(name, rows) == Content.NUMBERS
    ]
    if numeric:
        notices.add(
            rows[0].where,
            f"The numbers in {', '.join(numeric)} were passed over. "
            "To keep a column of ratings as a metric, name it with --score-column.",
        )
