"""Tables in which a row is a piece of a recording, as recognisers write them."""

import re
from collections.abc import Iterator
from itertools import chain, islice, pairwise
from pathlib import PurePath

from sumcurve.corpora.disk.nodes import Node
from sumcurve.corpora.options import ReadOptions
from sumcurve.corpora.tables.cells import TEXT_KEYS, read_cell
from sumcurve.corpora.tables.columns import REFERENCE_KEYS, is_like_an_id
from sumcurve.corpora.tables.row import Row, column_key, is_known
from sumcurve.corpora.tables.sample import SAMPLE_ROWS, Sample
from sumcurve.corpora.timed import joined

_TIME_COLUMN = re.compile(
    r"(?:result|segment)?(?:start|begin|end|stop)(?:time|offset|at)?(?:ms|s|sec|secs|seconds)?"
    r"|offsets?(?:ms)?|time(?:stamps?|code)?"
)
# Not a date, nor a count of seconds since 1970.
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_DATE = re.compile(r"\d{4}-\d\d|\d[/.]\d+[/.]\d|(?<![.\d])\d{9}")
_RECORDING_COLUMN = re.compile(
    r"(?:file|recording|call|meeting|session|episode|audio)(?:name|path)?"
)
_SPEAKER_KEYS = ("speaker", "speakername", "speakerlabel", "speakerid", "spk")
_LONGEST_MEAN_SEGMENT = 600


def with_segments_joined(file: Node, rows: Iterator[Row], options: ReadOptions) -> Iterator[Row]:
    """One row for each recording if the rows are segments, and otherwise the rows as they are."""
    first = tuple(islice(rows, SAMPLE_ROWS))
    sample, every = (
        Sample(first[0].where, first[0].fields, first[0].flat, first),
        chain(first, rows),
    )
    times = [name for name in sample.fields if _TIME_COLUMN.fullmatch(column_key(name))]
    speaker = sample.find(_SPEAKER_KEYS)
    if options.id_column == "" or not (times or speaker):
        return every
    group = sample.named(options.id_column) if options.id_column else _recording(sample, speaker)
    text = sample.named(options.document_column) if options.document_column else None
    text = text or sample.find(("punctuatedword", "word", *TEXT_KEYS))
    text = text or max(sample.fields, key=sample.length)
    references = [n for n in sample.fields if is_known(n, REFERENCE_KEYS)]
    pairs = [(a, b) for a, b in pairwise(first) if a.cell(group) == b.cell(group)]
    rising = sum(_time(a, times[0]) < _time(b, times[0]) for a, b in pairs) if times else 0
    speakers = {str(row.cell(speaker)) for row in first}
    is_one_segment = len(first) == 1 and len(times) > 1 and _time(sample, times[0])
    is_dialogue = pairs and speaker and len(speakers) < len(first)
    if (
        not (2 * rising > len(pairs) or is_dialogue or is_one_segment)
        or sample.length(text) > _LONGEST_MEAN_SEGMENT * len(first)
        or any(
            b.cell(name) and a.cell(name) and a.cell(name) != b.cell(name)
            for name in (*references, *options.reference_columns)
            for a, b in pairs
        )
    ):
        return every
    file.owner.account.lists[text] = "segments, joined into a text for each recording"
    recordings: dict[str, list[Row]] = {}
    for row in every:
        recordings.setdefault(row.label(group), []).append(row)
    for segments in recordings.values() if times and not group else []:
        _refuse_restart(segments, times[0])
    return (
        _one_row(segments, name or PurePath(file.name).stem, text, speaker, times)
        for name, segments in recordings.items()
    )


def _recording(sample: Sample, speaker: str | None) -> str | None:
    """A column of ids that neighbouring rows share. Those of single segments never repeat."""
    for name in sample.fields:
        is_id = is_like_an_id(name) or _RECORDING_COLUMN.fullmatch(column_key(name))
        repeats = any(
            a.cell(name) and a.cell(name) == b.cell(name) for a, b in pairwise(sample.rows)
        )
        if is_id and repeats and name != speaker and not column_key(name).startswith(_SPEAKER_KEYS):
            return name
    return None


def _time(row: Row, column: str) -> list[float]:
    """Its numbers, such as the minutes and seconds, by which times can be compared."""
    written = str(row.cell(column))
    return [] if _DATE.search(written) else list(map(float, _NUMBER.findall(written)))


def _refuse_restart(segments: list[Row], column: str) -> None:
    for before, row in pairwise(segments[1:]):
        if [] < _time(row, column) < _time(segments[1], column) <= _time(before, column):
            raise row.unclear(
                f"'{column}' starts again. Name the column of the recordings with --id-column."
            )


def _one_row(rows: list[Row], name: str, text: str, speaker: str | None, times: list[str]) -> Row:
    fields = {}
    for column in rows[0].fields:
        values = [row.cell(column) for row in rows if row.cell(column) not in (None, "")]
        if values and column not in (speaker, *times) and values.count(values[0]) == len(values):
            fields[column] = values[0]
    said = [(row, read_cell(row, text, "segment", False, False).text) for row in rows]
    spoken = joined((_speaker(row, speaker), words) for row, words in said)
    named = {} if Row("", fields).find(["id"]) and len(rows) > 1 else {"id": name}
    return Row(rows[0].where, fields | named | {text: spoken}, rows[0].flat)


def _speaker(row: Row, column: str | None) -> str:
    name = row.label(f"{column}.name" if isinstance(row.cell(column), dict) else column)
    return f"Speaker {name}" if name.isdigit() else name
