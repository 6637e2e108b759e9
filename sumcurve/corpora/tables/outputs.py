"""Which column holds a system's summaries, where the reference may stand beside them."""

import re

from sumcurve.corpora.account import Account
from sumcurve.corpora.tables.columns import DOCUMENT_KEYS, REFERENCE_KEYS
from sumcurve.corpora.tables.responses import is_wrapped
from sumcurve.corpora.tables.row import column_key, is_known
from sumcurve.corpora.tables.sample import Content, Sample

OUTPUT_KEYS = ("candidate", "prediction", "hypothesis", "summary", "output")
_PREDICTED = re.compile(
    r".*(?:predict|generat|candidate|hypothes|decoded).*|y?preds?(?:summary|text)?|hypo?s?|gen"
    r"|(?:model|system|sys|machine|llm|ai|gen)(?:summary|summaries|outputs?|response)"
)
_PERHAPS = re.compile(r".*(?:summary|summaries|outputs?|response|completion|answer).*")
_GOLD = re.compile(
    r".*(?:gold|reference|target|human|truth|expected|label).*|refs?(?:summary)?|tgt"
)
_NO_SUMMARY = re.compile(r".*(?:prompt|reason|explanation|ids?|type|time|date|method|model)")


def output_column(sample: Sample, account: Account, ignored: list[str]) -> str | None:
    keys = {name: column_key(name) for name in sample.fields if name not in ignored}
    possible = [
        n for n, key in keys.items() if not (_GOLD.fullmatch(key) or _NO_SUMMARY.fullmatch(key))
    ]
    predicted = [name for name in possible if _PREDICTED.fullmatch(keys[name])]
    named = [name for name in possible if name in predicted or _PERHAPS.fullmatch(keys[name])]
    usual = [name for name in named if keys[name] in OUTPUT_KEYS]
    # A system that failed leaves its column empty, which must not pass the choice to the gold's.
    found = [
        name
        for name in named
        if sample.content(name) not in (Content.NUMBERS, Content.ADDRESSES)
        and (name in predicted + usual or _has_words(sample, name))
    ]
    found = found or usual or [name for name in possible if _holds_answers(sample, name)]
    if len(found) < 2:
        return next(iter(found), None)
    first, second = sorted(found, key=lambda name: name not in predicted)[:2]
    is_pair = len(found) == 2 and first in predicted and keys[second] == "summary"
    has_gold = any(map(_GOLD.fullmatch, keys.values()))
    if is_pair and not has_gold and sample.content(first) == Content.TEXT:
        account.warn(
            sample.where,
            f"The summaries were read from '{first}', since '{second}' beside it is "
            "usually the reference. Choose otherwise with --summary-column.",
        )
        return first
    either = " or ".join(f"'{name}'" for name in found)
    raise sample.unclear(
        f"the system's summaries could be in {either}. Choose with --summary-column."
    )


def other_texts(sample: Sample, taken: str) -> list[str]:
    """Columns whose names say nothing, such as a model's, and that could hold summaries."""
    return [
        name
        for name in sample.fields
        if name != taken
        and not any(kind.fullmatch(column_key(name)) for kind in (_GOLD, _NO_SUMMARY))
        and not is_known(name, (*DOCUMENT_KEYS, *REFERENCE_KEYS, "title", "instruction"))
        and sample.content(name) == Content.TEXT
    ]


def _has_words(sample: Sample, column: str) -> bool:
    has_spaces = any(" " in text for texts in sample.texts(column) for text in texts)
    return has_spaces or sample.content(column) == Content.TEXT


def _holds_answers(sample: Sample, column: str) -> bool:
    is_usual = column_key(column) in ("result", "body", "choices", "message", "messages")
    return is_usual and any(is_wrapped({column: row.cell(column)}) for row in sample.rows)
