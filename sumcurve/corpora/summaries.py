"""Summaries made elsewhere: to join a run, or to be scored by themselves."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from sumcurve.corpora.characters import as_it_looks
from sumcurve.corpora.disk.nodes import Import
from sumcurve.corpora.notices import Notices
from sumcurve.corpora.splitting import warn_of_debris
from sumcurve.corpora.tables.formats import read_rows
from sumcurve.corpora.tables.row import Row, column_key, is_known

_TOPIC = ("topic", "topicid", "id")
_SUMMARY = ("summary", "candidate", "prediction", "hypothesis", "output")
_CANDIDATE = ("candidate", "prediction", "hypothesis", "summary")
_REFERENCES = ("references", "reference")
_THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}")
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


@dataclass(frozen=True)
class RougeItem:
    id: str
    candidate: str
    references: list[str]


def read_summaries(
    path: Path, encoding: str | None = None, warn: Callable[[str], object] = lambda _: None
) -> list[OutsideSummary]:
    keys = {*_TOPIC, *_SUMMARY, "system", "noise", "level", "seed"}
    with Import(encoding) as source:
        rows = read_rows(source.open(path).only_file(), keys)
        summaries = [_summary(row, source.notices) for row in rows]
        source.notices.tell(warn)
        return summaries


def read_rouge_items(
    path: Path, encoding: str | None = None, warn: Callable[[str], object] = lambda _: None
) -> list[RougeItem]:
    """Text is kept to the character, since a byte limit counts every one."""
    with Import(encoding) as source:
        rows = read_rows(source.open(path).only_file(), {"id", *_CANDIDATE, *_REFERENCES})
        items = [_rouge_item(row, number, source.notices) for number, row in enumerate(rows, 1)]
        source.notices.tell(warn)
        return items


def _summary(row: Row, notices: Notices) -> OutsideSummary:
    topic = row.label(row.require(_TOPIC))
    if not topic:
        raise row.error("the topic is empty.")
    column = row.require(_SUMMARY)
    text = as_it_looks(row.lines(column, row.value(column)))
    if not text.strip():
        notices.add(row.where, "The summary is empty, and scores 0.")
    warn_of_debris(text, row.where, notices)
    noise = row.label(row.find(["noise"])).lower() or "none"
    level, seed = _number(row, "level"), _number(row, "seed")
    if noise == "none" and level:
        raise row.error(f"level {level:g} needs the name of a noise.")
    if noise != "none" and level is None:
        raise row.error(f"the noise '{noise}' needs a level.")
    if seed and not (seed.is_integer() and seed <= _LARGEST_SEED):
        raise row.error(f"the seed {seed:g} is not a whole number in range.")
    return OutsideSummary(
        where=row.where,
        system=row.label(row.find(["system"])) or None,
        noise=noise,
        level=level or 0.0,
        seed=int(seed or 0),
        topic=topic,
        summary=text,
    )


def _number(row: Row, key: str) -> float | None:
    written = row.label(row.find([key]))
    if not written:
        return None
    try:
        # A comma is a decimal comma, unless it could as well separate thousands.
        number = math.nan if _THOUSANDS.fullmatch(written) else float(written.replace(",", "."))
    except ValueError:
        number = math.nan
    if not 0 <= number < math.inf:
        raise row.error(f"the {key} '{written}' is not a plain number such as 2 or 0.25.")
    return number


def _rouge_item(row: Row, number: int, notices: Notices) -> RougeItem:
    column = row.require(_CANDIDATE)
    candidate = row.lines(column, row.value(column))
    columns = [name for name in row.fields if is_known(name, _REFERENCES)]
    references = []
    for column in columns or [row.require(_REFERENCES)]:
        value = row.value(column)
        if isinstance(value, list) and column_key(column) == "references":
            references += [row.lines(column, item) for item in value]
        elif value is not None and (value != "" or not row.flat):
            references.append(row.lines(column, value))
    if not references:
        raise row.error("there are no references.")
    if not candidate.strip():
        notices.add(row.where, "The candidate is empty, and scores 0.")
    if any(as_it_looks(text) != text for text in (candidate, *references)):
        notices.add(
            row.where,
            "No-break spaces, decomposed accents or invisible characters were scored as they are, "
            "as ROUGE-1.5.5 does.",
        )
    return RougeItem(row.label(row.find(["id"])) or str(number), candidate, references)
