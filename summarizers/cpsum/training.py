"""From a stream of document-summary pairs to a background."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np
from scipy import sparse

from summarizers.cpsum.background import Background
from summarizers.cpsum.tournament import play_tournament
from summarizers.errors import InputError
from summarizers.text.keys import bigram_keys, find, term_keys
from summarizers.text.language import Language, get_language

Progress = Callable[[str, int, int | None], object]
"""Called with a stage's name, the steps done, and their total where it is known."""

_CHUNK_PAIRS = 2000
_MAX_ENTRIES = 2**31 - 1
# Training's peak, measured on 9,000 to 89,382 CNN pairs.
_FIXED_BYTES, _BYTES_AN_ENTRY = 0.7e9, 31
_MUCH_MEMORY = 3e9


class _Chunk(NamedTuple):
    """Pairs by bigrams, with a vocabulary of its own so that entries need only 32 bits."""

    keys: np.ndarray
    columns: np.ndarray
    repeats: np.ndarray
    sizes: np.ndarray


def silent(stage: str, done: int, total: int | None) -> None:
    """The progress callback that shows nothing."""


def learn_background(
    pairs: Iterable[tuple[str, str]], language: str = "en", progress: Progress = silent
) -> Background:
    """As in the paper, a document or a summary is one sequence of words."""
    analyser = get_language(language)
    in_documents: Counter[str] = Counter()
    in_both: Counter[str] = Counter()
    chunks: list[_Chunk] = []
    for batch in _batches(pairs):
        chunks.append(_read_chunk(batch, analyser, in_documents, in_both))
        entries = sum(len(chunk.columns) for chunk in chunks)
        progress(_reading(entries), sum(len(chunk.sizes) for chunk in chunks), None)
        if entries > _MAX_ENTRIES:
            raise InputError(f"A background holds at most {_MAX_ENTRIES:,} bigram entries.")
    # With nothing to learn from, the background knows no bigram, and CPSum warns of that.
    chunks = chunks or [_read_chunk([("", "")], analyser, in_documents, in_both)]
    keys = _distinct(np.concatenate([chunk.keys for chunk in chunks]))
    background = _assemble(analyser.code, keys, *_join(chunks, keys), progress)
    word_keys = term_keys(list(in_documents))
    counts = np.array([(in_both[term], count) for term, count in in_documents.items()], np.int32)
    order = np.argsort(word_keys)
    return replace(background, word_keys=word_keys[order], word_counts=counts[order])


def first_pairs(background: Background, count: int, progress: Progress = silent) -> Background:
    """The preferences that the first `count` pairs alone give. It has no single-term counts."""
    shape = (len(background.keys), len(background))
    ones = np.ones(len(background.left_pairs), dtype=np.int8)
    kept = sparse.csr_array(
        (background.kept_repeats, background.kept_pairs, background.kept_starts), shape
    )[:, :count]
    left = sparse.csr_array((ones, background.left_pairs, background.left_starts), shape)[:, :count]
    seen = np.flatnonzero(np.diff(kept.indptr) + np.diff(left.indptr))
    return _assemble(background.language, background.keys[seen], kept[seen], left[seen], progress)


def _reading(entries: int) -> str:
    """Reading takes little memory, so there is still time to stop."""
    needed = _FIXED_BYTES + _BYTES_AN_ENTRY * entries
    if needed < _MUCH_MEMORY:
        return "Reading pairs"
    return f"Reading pairs (learning from those so far needs {needed / 1e9:.0f} GB of memory)"


def _batches(pairs: Iterable[tuple[str, str]]) -> Iterator[list[tuple[str, str]]]:
    stream = iter(pairs)
    while batch := list(islice(stream, _CHUNK_PAIRS)):
        yield batch


def _read_chunk(
    batch: list[tuple[str, str]],
    language: Language,
    in_documents: Counter[str],
    in_both: Counter[str],
) -> _Chunk:
    bigrams, repeats = [], []
    for document, summary in batch:
        document_terms, summary_terms = language.terms(document), language.terms(summary)
        distinct_terms = set(document_terms)
        in_documents.update(distinct_terms)
        in_both.update(distinct_terms.intersection(summary_terms))
        bigrams.append(_distinct(bigram_keys(term_keys(document_terms))))
        places = find(bigrams[-1], bigram_keys(term_keys(summary_terms)))
        repeats.append(np.bincount(places[places >= 0], minlength=len(bigrams[-1])))
    keys, columns = np.unique(np.concatenate(bigrams), return_inverse=True)
    counts = np.concatenate(repeats).clip(max=np.iinfo(np.uint16).max).astype(np.uint16)
    return _Chunk(keys, columns.astype(np.int32), counts, np.array(list(map(len, bigrams))))


def _distinct(keys: np.ndarray) -> np.ndarray:
    # Several times faster than np.unique, which hashes before it sorts.
    ordered = np.sort(keys)
    return np.concatenate([ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]])


def _join(chunks: list[_Chunk], keys: np.ndarray) -> tuple[sparse.csr_array, sparse.csr_array]:
    """The kept and the left matrix, bigrams by pairs. Empties `chunks` as it goes."""
    kept: list[sparse.csr_array] = []
    left: list[sparse.csr_array] = []
    while chunks:
        chunk = chunks.pop(0)
        columns = np.searchsorted(keys, chunk.keys).astype(np.int32)[chunk.columns]
        starts = np.concatenate([[0], np.cumsum(chunk.sizes)]).astype(np.int32)
        for parts, values in ((kept, chunk.repeats), (left, (chunk.repeats == 0).astype(np.int8))):
            part = sparse.csr_array(
                (values, columns, starts), (len(chunk.sizes), len(keys)), copy=True
            )
            part.eliminate_zeros()
            parts.append(part)
    return sparse.vstack(kept, "csr").T.tocsr(), sparse.vstack(left, "csr").T.tocsr()


def _assemble(
    language: str,
    keys: np.ndarray,
    kept: sparse.csr_array,
    left: sparse.csr_array,
    progress: Progress,
) -> Background:
    score_starts, score_sums, score_opponents = play_tournament(
        kept, left, lambda done, total: progress("Counting preferences", done, total)
    )
    return Background(
        language=language,
        keys=keys,
        kept_starts=kept.indptr,
        kept_pairs=kept.indices,
        kept_repeats=kept.data,
        left_starts=left.indptr,
        left_pairs=left.indices,
        kept_sizes=np.bincount(kept.indices, minlength=kept.shape[1]).astype(np.int32),
        left_sizes=np.bincount(left.indices, minlength=left.shape[1]).astype(np.int32),
        score_starts=score_starts,
        score_sums=score_sums,
        score_opponents=score_opponents,
        word_keys=np.zeros(0, dtype=np.uint64),
        word_counts=np.zeros((0, 2), dtype=np.int32),
    )
