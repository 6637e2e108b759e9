"""Summaries made elsewhere, and ratings of summaries, to join a run."""

import re
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from sumcurve.corpora.account import Account
from sumcurve.corpora.disk.nodes import Import
from sumcurve.corpora.options import SummaryOptions
from sumcurve.corpora.tables.columns import (
    DOCUMENT_KEYS,
    ID_KEYS,
    REFERENCE_KEYS,
    is_index,
    is_like_an_id,
)
from sumcurve.corpora.tables.nested import written_value
from sumcurve.corpora.tables.numbers import read_number, read_ratings
from sumcurve.corpora.tables.responses import Response, is_wrapped, read_response
from sumcurve.corpora.tables.row import Expected, Row, column_key, is_known
from sumcurve.corpora.tables.sample import NO_TEXT, Content, Sample, read_rows, with_columns
from summarizers.errors import InputError

OUTPUT_KEYS = ("candidate", "prediction", "hypothesis", "summary", "output")
_PREDICTED = re.compile(
    r".*(?:predict|generat|candidate|hypothes|decoded).*|y?preds?(?:summary|text)?|hypo?s?|gen"
    r"|(?:model|system|sys|machine|llm|ai|gen)(?:summary|summaries|outputs?|response)"
)
_PERHAPS = re.compile(r".*(?:summary|summaries|outputs?|response|completion|answer).*")
_GOLD = re.compile(r".*(?:gold|reference|target|human|truth|expected|label).*|refs?(summary)?|tgt")
_NO_SUMMARY = re.compile(r".*(?:prompt|reason|explanation|ids?|type|time|date|method|model)")
_RESPONSE_KEYS = ("response", "result", "body", "choices", "message", "messages")
_TOPIC = ("topic", "topicid", "customid", *ID_KEYS)
_SETTINGS = ("noise", "level", "seed", "sample", "hash")
_RATER = ("rater", "raterid", "annotator", "annotatorid", "reviewer", "worker", "workerid", "judge")
_USUAL = (*_TOPIC, *OUTPUT_KEYS, "response", "result", "system", "model", *_SETTINGS, *_RATER)
_OTHER_ID = re.compile(r"annotat|rat(?:ing|er)|review|worker|assignment|response|request")
_FINISH_REASONS = {"cut off": "length", "refused": "refusal"}
_VERDICT = re.compile(
    r"\s*(?:(?i:[\[(](?:pass|fail|error|ok|(?:in)?correct)\w*[\])]|(?:score|grade|verdict) *[:=]"
    r"|(?:result|status) *[:=] *(?:pass|fail))"
    r"|(?:PASS|FAIL)(?:ED)?\b|[✅❌✓✗]).*|(?s:.*)\n(?=(?:Pass|Fail) Reason:)(?P<last>.*)"
)
_ORIGINAL = ("", "none", "original", "clean")
_NOISE_AT_LEVEL = re.compile(r"(?P<noise>[\w-]+)=(?P<level>[\d.]+)")
_LARGEST_SEED = 2**63 - 1


@dataclass(frozen=True)
class OutsideSummary:
    where: str
    system: str | None
    noise: str
    level: float
    seed: int
    topic: str
    response: Response | None
    """None where the file holds ratings alone."""
    whole_answer: Response | None = None
    """What our own export has beside a summary. It holds only while the summary is unchanged."""
    sample: int = 0
    hash: str | None = None
    """Of the input that it was made from, as the `inputs` export gave it."""
    rater: str = ""
    ratings: dict[str, list[float]] = field(default_factory=dict)
    """By the name of the column. A blank cell gives an empty list."""
    possible_columns: tuple[str, ...] = ()
    """The column that was guessed, and others that could hold the summaries instead."""


@dataclass(frozen=True)
class Imported:
    summaries: list[OutsideSummary]
    account: Account


@dataclass(frozen=True)
class _Roles:
    columns: dict[str, str | None]
    """The column of the summaries, the topics, the system, the raters and each setting."""
    possible: tuple[str, ...]


def read_imported(path: Path, options: SummaryOptions | None = None) -> Imported:
    options = options or SummaryOptions()
    named = (options.summary_column, options.id_column, options.rater_column)
    expected = Expected(_USUAL, (*named, *options.score_columns), options.rows)
    with Import(options.encoding) as source:
        account = source.account
        rows = list(read_rows(source.open(path).only_file(), expected))
    choose = partial(_roles, options=options, rows=rows)
    chosen = list(with_columns(rows, expected, account, choose))
    summaries = _without_verdicts([_summary(*each) for each in chosen], options.leave_out)
    summaries = _with_true_samples(summaries)
    for name in account.taken["ratings"]:
        for summary, ratings in zip(summaries, read_ratings(rows, name), strict=True):
            summary.ratings[name] = ratings
        if not any(summary.ratings[name] for summary in summaries):
            account.warn(rows[0].where, f"'{name}' holds no rating.")
    account.counts = {"rows": len(summaries), "topics": len({s.topic for s in summaries})}
    if first := summaries[0].response:
        account.first = {"summaries": first.text.strip().splitlines()[:2]}
    return Imported(summaries, account)


def _roles(sample: Sample, options: SummaryOptions, rows: list[Row]) -> _Roles:
    rated = list(dict.fromkeys(map(sample.named, options.score_columns)))
    is_export = {"summary", "answer", "outcome"} <= sample.fields.keys()
    summary = sample.pick(options.summary_column)
    if options.summary_column is None:
        summary = output_column(sample, [*rated, "answer"] if is_export else rated)
    if not (summary or rated):
        raise sample.unclear("no 'summary' field. Name the column with --summary-column.")
    # A column named `model` may as well hold that model's summaries, or its settings.
    system, model = sample.find(["system"]), sample.find(["model"])
    if not system and model and model != summary and isinstance(sample.cell(model), str):
        system = None if sample.content(model) == Content.TEXT else model
    columns = {key: sample.find([key]) for key in _SETTINGS}
    columns["noise"] = columns["noise"] or _condition_column(sample)
    raters = sample.pick(options.rater_column, _RATER if rated else ())
    columns |= {"system": system, "raters": raters}
    columns = {role: None if name in rated else name for role, name in columns.items()}
    topic = sample.pick(options.id_column)
    topic = topic or _topic_column(sample, rows, list(columns.values()), summary, bool(rated))
    if columns["sample"] == topic or sample.content(columns["sample"] or "") != Content.NUMBERS:
        columns["sample"] = None
    columns = {"summaries": summary, "topics": topic} | columns
    if is_export and summary == "summary":
        columns |= {"answers": "answer", "outcomes": "outcome"}
    sample.account.take("ratings", *rated)
    for role, name in columns.items():
        sample.account.take(role, name)
    unused = [name for name in sample.account.unused if not (is_index(name) or is_like_an_id(name))]
    if numeric := [f"'{name}'" for name in unused if sample.content(name) == Content.NUMBERS]:
        sample.warn(
            f"The numbers in {', '.join(numeric)} were passed over. "
            "To keep a column of ratings as a metric, name it with --score-column."
        )
    # A column whose name says nothing, such as a model's, could hold the summaries too.
    known = (*DOCUMENT_KEYS, *REFERENCE_KEYS, "title", "instruction")
    others = [name for name in unused if _could_hold_summaries(name) and not is_known(name, known)]
    others = [name for name in others if sample.content(name) == Content.TEXT]
    possible = (summary, *others) if summary and not options.summary_column else ()
    return _Roles(columns, possible)


def _condition_column(sample: Sample) -> str | None:
    """One that names conditions as a run prints them. It could also hold a patient's."""
    column = sample.find(["condition"])
    cells = (row.label(column).lower() for row in sample.rows)
    return column if any(map(_NOISE_AT_LEVEL.fullmatch, cells)) else None


def output_column(sample: Sample, ignored: list[str]) -> str | None:
    """The one that holds a system's summaries, which must not be taken for the references'."""
    keys = {name: column_key(name) for name in sample.fields if name not in ignored}
    possible = list(filter(_could_hold_summaries, keys))
    predicted = [name for name in possible if _PREDICTED.fullmatch(keys[name])]
    usual = [name for name in possible if keys[name] in OUTPUT_KEYS]
    perhaps = [n for n in possible if _PERHAPS.fullmatch(keys[n]) and _has_words(sample, n)]
    # A system that failed leaves its column empty, which must not pass the choice to the gold's.
    named = [name for name in possible if name in predicted + usual + perhaps]
    found = [name for name in named if sample.content(name) not in NO_TEXT]
    found = found or usual or [name for name in possible if _holds_responses(sample, name)]
    if len(found) < 2:
        return next(iter(found), None)
    first, second = sorted(found, key=lambda name: name not in predicted)[:2]
    is_pair = len(found) == 2 and first in predicted and keys[second] == "summary"
    has_gold = any(map(_GOLD.fullmatch, keys.values()))
    if not is_pair or has_gold or sample.content(first) != Content.TEXT:
        either = " or ".join(f"'{name}'" for name in found)
        raise sample.unclear(f"the summaries could be in {either}. Choose with --summary-column.")
    sample.warn(
        f"The summaries were read from '{first}', since '{second}' beside it is usually the "
        "reference. Choose otherwise with --summary-column."
    )
    return first


def _could_hold_summaries(column: str) -> bool:
    return not any(kind.fullmatch(column_key(column)) for kind in (_GOLD, _NO_SUMMARY))


def _has_words(sample: Sample, column: str) -> bool:
    has_spaces = any(" " in text for texts in sample.texts(column) for text in texts)
    return has_spaces or sample.content(column) == Content.TEXT


def _holds_responses(sample: Sample, column: str) -> bool:
    cells = ({column: written_value(row.cell(column))} for row in sample.rows)
    is_usual = column_key(column) in _RESPONSE_KEYS
    return column == "response" or (is_usual and any(map(is_wrapped, cells)))


def _topic_column(
    sample: Sample, rows: list[Row], others: list[str | None], summary: str | None, is_rated: bool
) -> str:
    """The first that tells the rows apart together with `others`, since `topic` may be a label."""
    usual = filter(None, (sample.find([key]) for key in _TOPIC))
    candidates = list(dict.fromkeys([*usual, *filter(is_like_an_id, sample.fields)]))
    candidates = [n for n in candidates if n not in others and not _OTHER_ID.match(column_key(n))]
    if not candidates:
        raise sample.unclear("no 'topic' field. Name the column of the ids with --id-column.")
    for name in candidates:
        keys = [tuple(str(row.cell(column)) for column in (name, *others)) for row in rows]
        # Raters' rows may repeat a cell, but then they repeat its summary too.
        cells = [str(row.cell(summary)) if is_rated else n for n, row in enumerate(rows)]
        if len(set(keys)) == len(set(zip(keys, cells, strict=True))):
            return name
    return candidates[0]


def _summary(row: Row, roles: _Roles) -> OutsideSummary:
    columns = roles.columns
    if not (topic := row.label(columns["topics"])):
        raise row.error("the topic is empty.")
    noise = row.label(columns["noise"]).lower()
    written_level, sample = row.label(columns["level"]), row.label(columns["sample"])
    if noise in _ORIGINAL:
        noise = "none"
    elif not written_level and (both := _NOISE_AT_LEVEL.fullmatch(noise)):
        noise, written_level = both.groups()
    level = read_number(row, written_level or "0", "level", lowest=0)
    seed = read_number(row, row.label(columns["seed"]) or "0", "seed", lowest=0)
    if noise == "none" and level:
        raise row.error(f"level {level:g} needs the name of a noise.")
    if noise != "none" and not written_level:
        raise row.error(f"the noise '{noise}' needs a level.")
    if not (seed.is_integer() and seed <= _LARGEST_SEED):
        raise row.error(f"the seed {seed:g} is not a whole number in range.")
    summary, whole = columns["summaries"], None
    if "answers" in columns:
        reason = _FINISH_REASONS.get(row.label("outcome"), "")
        whole = Response(row.text("answer", row.cell("answer")), reason)
    return OutsideSummary(
        where=row.where,
        system=row.label(columns["system"]) or None,
        noise=noise,
        level=level,
        seed=int(seed),
        topic=topic,
        response=read_response(row, summary) if summary else None,
        whole_answer=whole,
        sample=int(sample) if sample.isdecimal() else 0,
        hash=row.label(columns["hash"]).lower() or None,
        rater=row.label(columns["raters"]),
        possible_columns=roles.possible,
    )


def _with_true_samples(summaries: list[OutsideSummary]) -> list[OutsideSummary]:
    """A column `sample` numbers the repeats of an input from 0 or 1, or else only the topics."""
    if not summaries[0].response or summaries[0].whole_answer:
        return summaries
    topics, numbers = {each.topic for each in summaries}, {each.sample for each in summaries}
    if 1 < len(topics) == len(numbers) == len({(each.topic, each.sample) for each in summaries}):
        return [replace(each, sample=0) for each in summaries]
    first = 1 if min(numbers) == 1 < max(numbers) else 0
    return [replace(each, sample=each.sample - first) for each in summaries]


def _without_verdicts(summaries: list[OutsideSummary], pattern: str | None) -> list[OutsideSummary]:
    """Evaluation tools write their verdict into the cell, where it would be scored as summary."""
    if pattern is None:
        texts = [each.response.text for each in summaries if each.response and each.response.text]
        verdicts = [
            (found["last"] or found[0]).strip() for found in map(_VERDICT.match, texts) if found
        ]
        if 2 * len(verdicts) > len(texts):
            raise InputError(
                f"{summaries[0].where}: the summaries hold a verdict, such as "
                f"'{verdicts[0][:60]}'. Take out what the system did not write, as in "
                r"--leave-out '^\[(PASS|FAIL)\]( \(.*?\))?|^\w+ Reason:.*', or keep all with "
                "--leave-out ''."
            )
    if not pattern:
        return summaries
    try:
        added = re.compile(pattern, re.MULTILINE)
    except re.error as error:
        raise InputError(f"--leave-out is not a regular expression: {error}.") from error
    return [
        replace(each, response=replace(own, text=added.sub("", own.text).strip()))
        if (own := each.response)
        else each
        for each in summaries
    ]
