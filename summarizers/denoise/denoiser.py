"""What to drop from a source."""

from rapidfuzz import fuzz, process

from summarizers.denoise.reasons import COPY, NEAR_COPY, Dropped
from summarizers.text.source import Source


def denoise(source: Source) -> tuple[list[Dropped], list[str]]:
    """The sentences to drop, in order, and any notes."""
    kept: dict[int, list[str]] = {}
    dropped = []
    for index, row in enumerate(source.rows.tolist()):
        terms = source.distinct.terms[row]
        if match := process.extractOne(terms, kept, scorer=fuzz.ratio, score_cutoff=70):
            twin = match[2]
            dropped.append(Dropped(index, COPY if source.rows[twin] == row else NEAR_COPY, twin))
        else:
            kept[index] = terms
    return dropped, []
