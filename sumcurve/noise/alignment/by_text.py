"""Where sentences came from, judged by their text alone, wherever they now stand."""

from collections import defaultdict, deque
from collections.abc import Iterable, Mapping

import numpy as np
from rapidfuzz import fuzz
from scipy import sparse

from sumcurve.noise.model import COPY, EDITED, INJECTED, KEPT, Sentence
from sumcurve.noise.spoken import spoken
from sumcurve.topic import Topic
from summarizers.text.analysis import scale_columns, unit_rows

_GRAM = 4
_BLOCK_ROWS = 500
_SURE_COSINE = 0.5


def trace_by_text(topic: Topic, texts: list[str], known: Mapping[int, Sentence]) -> list[Sentence]:
    """A sentence for each text. `known` has those, by place, that are traced already."""
    found = dict(known)
    _trace_exact(topic.sentences, texts, found)
    if changed := {place: text for place, text in enumerate(texts) if place not in found}:
        _trace_changed(topic, changed, found)
    # Beside its intact original, an edited sentence is a near-copy.
    kept = {sentence.source for sentence in found.values() if sentence.origin == KEPT}
    return [
        Sentence(s.text, COPY, s.source) if s.origin == EDITED and s.source in kept else s
        for _, s in sorted(found.items())
    ]


def _trace_exact(originals: list[str], texts: list[str], found: dict[int, Sentence]) -> None:
    """Each original is kept once; further occurrences are copies."""
    first = {text: index for index, text in reversed(list(enumerate(originals)))}
    taken = {sentence.source for sentence in found.values() if sentence.origin == KEPT}
    waiting: defaultdict[str, deque[int]] = defaultdict(deque)
    for index, text in enumerate(originals):
        if index not in taken:
            waiting[text].append(index)
    for place, text in enumerate(texts):
        if place in found or text not in first:
            continue
        if waiting[text]:
            found[place] = Sentence(text, KEPT, waiting[text].popleft())
        else:
            found[place] = Sentence(text, COPY, first[text])


def _trace_changed(topic: Topic, texts: dict[int, str], found: dict[int, Sentence]) -> None:
    """A text like an original is an edit of it, or a copy if most of that part is there already."""
    said = [spoken(text, topic.language) for text in topic.sentences]
    heard = [spoken(text, topic.language) for text in texts.values()]
    alike = defaultdict(list)
    for index, words in enumerate(said):
        alike[words].append(index)
    there: defaultdict[int | None, set[str]] = defaultdict(set)
    for sentence in found.values():
        there[sentence.source] |= _grams(spoken(sentence.text, topic.language))
    matches = zip(_nearest(said, heard), texts.items(), heard, strict=True)
    for (cosine, best), (place, text), words in sorted(matches, key=lambda match: -match[0][0]):
        if cosine < _SURE_COSINE and not _runs_along(words, said, best):
            found[place] = Sentence(text, INJECTED, None)
            continue
        shared = _grams(words) & _grams(said[best])
        free = (i for i in alike[said[best]] if len(shared & there[i]) <= len(shared) / 2)
        source = next(free, None)
        if source is None:
            found[place] = Sentence(text, COPY, best)
        else:
            found[place] = Sentence(text, EDITED, source)
            there[source] |= shared


def _nearest(said: list[str], heard: list[str]) -> Iterable[tuple[float, int]]:
    """By the cosine of letter sequences, which survive garbled words. Rare ones count more."""
    columns: dict[str, int] = {}
    rows = [sorted(_grams(text)) for text in said + heard]
    indices = [columns.setdefault(gram, len(columns)) for row in rows for gram in row]
    starts = np.cumsum([0, *map(len, rows)])
    holds = sparse.csr_array((np.ones(len(indices)), indices, starts), (len(rows), len(columns)))
    rarity = np.log(1 + len(said) / holds[: len(said)].sum(axis=0).clip(min=1))
    vectors = unit_rows(scale_columns(holds, rarity))
    sources = vectors[: len(said)].T.tocsr()
    for start in range(len(said), len(rows), _BLOCK_ROWS):
        cosines = (vectors[start : start + _BLOCK_ROWS] @ sources).toarray().round(9)
        yield from zip(cosines.max(axis=1).tolist(), cosines.argmax(axis=1).tolist(), strict=True)


def _runs_along(heard: str, said: list[str], source: int) -> bool:
    """Whether its letters follow those around `source` more closely than chance would have it."""
    around = " ".join(said[max(source - 3, 0) : source + 4])
    # Unrelated sentences reach about 45, and more the shorter they are.
    return bool(heard) and fuzz.partial_ratio(heard, around) >= 45 + 150 / len(heard) ** 0.5


def _grams(words: str) -> set[str]:
    padded = f" {words} "
    return {padded[start : start + _GRAM] for start in range(max(len(padded) - _GRAM + 1, 1))}
