"""Tables in which a row is a piece of a recording, or a turn of a conversation."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from itertools import chain, islice, pairwise
from pathlib import PurePath

from sumcurve.corpora.disk.nodes import Node
from sumcurve.corpora.options import ReadOptions
from sumcurve.corpora.tables.cells import SPEAKER_KEYS, TEXT_KEYS, cell_text, speaker_name
from sumcurve.corpora.tables.columns import ID_KEYS, REFERENCE_KEYS, is_like_an_id
from sumcurve.corpora.tables.row import Row, column_key, is_known
from sumcurve.corpora.tables.sample import SAMPLE_ROWS, Content, Sample
from sumcurve.corpora.timed import joined

_TIME_COLUMN = re.compile(
    r"(?:result|seg|segment|time|timestamp|ts?)?(?:start|begin|end|stop|onset|from|to)"
    r"(?:time|timestamp|timecode|ts|offset|at)?(?:ms|millis|s|sec|secs|seconds)?"
    r"|offsets?(?:ms)?|time(?:stamps?|code)?|t[01]"
)
_SENT_KEYS = ("createdat", "created", "sentat", "sent", "datetime", "date", "ts")
_TIME = re.compile(r"(?!\d{9})\d[\d:.,]* ?m?s?")
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
# A date, or a count of seconds since 1970, is no time within a recording.
_DATE = re.compile(r"\d{4}-\d\d|\d[/.]\d+[/.]\d|(?<![.\d])\d{9}")
_RECORDING = re.compile(r"(?:file|recording|call|meeting|session|episode|audio)(?:name|path)?")
_CONVERSATION = re.compile(
    r"(?:call|chat|conv|conversation|dialog|dialogue|meeting|thread|ticket)(?:id|number)?"
)
# These name a speaker in a conversation, but also the writer of a review or an article.
_PERSON_KEYS = (
    "sender", "sendername", "author", "authorname", "participant", "participantid", "from", "role",
    "user", "username", "userid",
)  # fmt: skip
_VOICES = ("speaker", "spk", "channel", "track", "user", "participant", "agent")
_LONGEST_MEAN_SEGMENT = 600


def with_segments_joined(file: Node, rows: Iterator[Row], options: ReadOptions) -> Iterator[Row]:
    """One row for each recording if the rows are segments, and otherwise the rows as they are."""
    first = list(islice(rows, SAMPLE_ROWS))
    sample = Sample(first[0].where, first[0].fields, first[0].flat, tuple(first))
    rows, stem = chain(first, rows), PurePath(file.name).stem
    times = [name for name in sample.fields if _TIME_COLUMN.fullmatch(column_key(name))]
    # In messages, `from` and `to` hold people.
    times = [n for n in times if n.lower() not in ("from", "to") or _holds_times(sample, n)]
    speaker = sample.find(SPEAKER_KEYS)
    people = [n for n in sample.fields if column_key(n) in _PERSON_KEYS and n not in times]
    if file.suffix == ".json" and file.depth and not first[1:] and not sample.find(ID_KEYS):
        # In a folder, such a file is one recording or text, and is known by its name.
        rows = iter([replace(first[0], fields=sample.fields | {"id": stem})])
    if options.id_column == "" or not (times or speaker or people):
        return rows
    group = sample.named(options.id_column) if options.id_column else _recording_column(sample)
    text = sample.pick(options.document_column, ("punctuatedword", "word", *TEXT_KEYS))
    text = text or max(sample.fields, key=sample.length)

    neighbours = [pair for own in _grouped(first, group).values() for pair in pairwise(own)]
    rising = sum(_time(a, times[0]) < _time(b, times[0]) for a, b in neighbours) if times else 0
    is_lone_segment = not first[1:] and times[1:] and _time(sample, times[0])
    is_timed = 2 * rising > len(neighbours) or is_lone_segment
    if speaker:
        is_dialogue = bool(neighbours) and len({str(r.cell(speaker)) for r in first}) < len(first)
    else:
        changing = (name for name in people for pair in neighbours if len(_filled(pair, name)) > 1)
        speaker = next(changing, None)
        is_dialogue = bool(speaker and group and _CONVERSATION.fullmatch(column_key(group)))
    is_short = sample.length(text) <= _LONGEST_MEAN_SEGMENT * len(first)
    # Chapters have times too, but each has its own reference.
    usual = [name for name in sample.fields if is_known(name, REFERENCE_KEYS)]
    references = [*options.reference_columns, *usual]
    are_chapters = any(len(_filled(pair, name)) > 1 for pair in neighbours for name in references)
    if not ((is_timed or is_dialogue) and is_short) or are_chapters:
        return rows

    file.owner.account.lists[text] = "segments, joined for each recording"
    recordings = _grouped(rows, group)
    if times and not group:
        _refuse_restart(recordings[""], times[0])
    when = times[0] if times else sample.find(_SENT_KEYS)
    return (
        _one_row(_as_spoken(own, when, speaker), name or stem, text, speaker, times)
        for name, own in recordings.items()
    )


def _grouped(rows: Iterable[Row], column: str | None) -> dict[str, list[Row]]:
    groups: dict[str, list[Row]] = {}
    for row in rows:
        groups.setdefault(speaker_name(row, row.cell(column)), []).append(row)
    return groups


def _as_spoken(rows: list[Row], when: str | None, speaker: str | None) -> list[Row]:
    """An export may start with the newest row, or list one speaker after the other.

    Rows in any other order stay so, since times also start again in a recording that has parts.
    """

    def moment(row: Row) -> float:
        written = str(row.cell(when))
        with suppress(ValueError):
            return float(written)
        return datetime.fromisoformat(written).timestamp()

    with suppress(ValueError):
        for order in (rows, rows[::-1]):
            voices = _grouped(order, speaker).values()
            if all(moment(a) <= moment(b) for own in voices for a, b in pairwise(own)):
                return sorted(order, key=moment)
    return rows


def _holds_times(sample: Sample, column: str) -> bool:
    return all(_TIME.fullmatch(text) for texts in sample.texts(column) for text in texts)


def _recording_column(sample: Sample) -> str | None:
    """The conversations' ids, or others that neighbouring rows share, as a segment's never do."""
    # In a log, conversations run at the same time, and their rows are mixed.
    for name in sample.fields:
        is_named_so = _CONVERSATION.fullmatch(column_key(name))
        if is_named_so and (is_like_an_id(name) or sample.content(name) != Content.TEXT):
            return name
    for name in sample.fields:
        key, cells = column_key(name), [row.cell(name) for row in sample.rows]
        is_id = (is_like_an_id(name) or _RECORDING.fullmatch(key)) and not key.startswith(_VOICES)
        if is_id and any(a is not None and a == b for a, b in pairwise(cells)):
            return name
    return None


def _filled(rows: Iterable[Row], column: str) -> list[object]:
    """The different values that these rows have in a column."""
    cells = (row.cell(column) for row in rows)
    return list({str(cell): cell for cell in cells if cell not in (None, "")}.values())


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
    """The joined text, with the columns on which all of the recording's rows agree."""
    filled = {c: _filled(rows, c) for c in rows[0].fields if c not in (speaker, *times)}
    fields = {column: values[0] for column, values in filled.items() if len(values) == 1}
    voices = (re.sub(r"^\d+$", r"Speaker \g<0>", speaker_name(r, r.cell(speaker))) for r in rows)
    spoken = joined(zip(voices, (cell_text(row, text) for row in rows), strict=True))
    named = {} if Row("", fields).find(["id"]) and len(rows) > 1 else {"id": name}
    return Row(rows[0].where, fields | named | {text: spoken}, rows[0].flat)
