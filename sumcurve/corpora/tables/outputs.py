"""Which column holds a system's summaries, where the reference may stand beside them."""

import re
from collections.abc import Sequence

from sumcurve.corpora.notices import Notices
from sumcurve.corpora.tables.columns import DOCUMENT_KEYS, REFERENCE_KEYS
from sumcurve.corpora.tables.contents import Content, content_of
from sumcurve.corpora.tables.row import Row, column_key, is_known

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


def output_column(sample: Sequence[Row], notices: Notices) -> str:
    row = sample[0]
    keys = {name: column_key(name) for name in row.fields}
    gold = [name for name, key in keys.items() if _GOLD.fullmatch(key)]
    named = {
        name: content_of(name, sample)
        for name, key in keys.items()
        if name not in gold
        and (_PREDICTED.fullmatch(key) or _PERHAPS.fullmatch(key))
        and not _NO_SUMMARY.fullmatch(key)
    }
    # A system that failed leaves its column empty, which must not pass the choice to the gold's.
    found = [
        name
        for name, kind in named.items()
        if kind not in (Content.NUMBERS, Content.ADDRESSES)
        and (
            _has_spaces(name, sample)
            or kind == Content.TEXT
            or _PREDICTED.fullmatch(keys[name])
            or keys[name] in OUTPUT_KEYS
        )
    ] or [name for name in named if keys[name] in OUTPUT_KEYS]
    if not found:
        raise row.unclear("no 'summary' field. Name the column with --summary-column.")
    if len(found) == 1:
        return found[0]
    predicted = [name for name in found if _PREDICTED.fullmatch(keys[name])]
    plain = [name for name in found if keys[name] == "summary"]
    is_pair = len(found) == 2 and len(predicted) == len(plain) == 1 and not gold
    if is_pair and named[predicted[0]] == Content.TEXT:
        notices.add(
            row.where,
            f"The summaries were read from '{predicted[0]}', since '{plain[0]}' beside it is "
            "usually the reference. Choose otherwise with --summary-column.",
        )
        return predicted[0]
    either = " or ".join(f"'{name}'" for name in found)
    raise row.unclear(f"the system's summaries could be in {either}. Choose with --summary-column.")


def other_texts(sample: Sequence[Row], taken: str) -> list[str]:
    """Columns whose names say nothing, such as a model's, and that could hold summaries."""
    return [
        name
        for name in sample[0].fields
        if name != taken
        and not any(kind.fullmatch(column_key(name)) for kind in (_GOLD, _NO_SUMMARY))
        and not is_known(name, (*DOCUMENT_KEYS, *REFERENCE_KEYS, "title", "instruction"))
        and content_of(name, sample) == Content.TEXT
    ]


def _has_spaces(column: str, sample: Sequence[Row]) -> bool:
    return any(" " in str(row.fields.get(column)).strip() for row in sample)
