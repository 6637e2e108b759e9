"""What tells a sentence of the story from a stray one. Never position, and no particular word."""

import numpy as np
from scipy import sparse
from scipy.special import logit

from summarizers.denoise.core import find_core
from summarizers.denoise.stories import documents_by_rows
from summarizers.text.analysis import scale_columns, unit_rows
from summarizers.text.source import Source

REPEATED = 3
"""A line that occurs this often, with small changes, may be boilerplate."""
# A text's word frequencies are mixed with this many words of the language at large.
_GENERAL_WORDS, _GENERAL_STOP_WORDS = 300, 100
# Stray sentences have less in common than the story's, so their own counts are trusted less.
_STRAY_DOUBT = 5
# The chance that a word is drawn from the text around it, not from the language at large.
_REUSE = 0.3
# Turns the share of documents that have a term into its share of all content words.
_CONTENT_WORDS_A_DOCUMENT = 250


class _Mentions:
    """Which lines have which terms, and how common each term is in the language."""

    def __init__(self, held: sparse.csr_array, frequencies: np.ndarray) -> None:
        self.sizes = np.diff(held.indptr)
        self.lines = np.repeat(np.arange(len(self.sizes)), self.sizes)
        self.terms = held.indices.astype(np.int64)
        self.frequencies = frequencies[self.terms]

    def total(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.lines, values, len(self.sizes))

    def evidence(self, lifts: np.ndarray) -> np.ndarray:
        return self.total(np.log(lifts)) / np.sqrt(self.sizes + 1)

    def lifts(
        self, weights: np.ndarray, general: int, parts: np.ndarray | None = None
    ) -> np.ndarray:
        """How many times commoner each mention's term is in the other lines than in the language.

        Lines count by `weights`. With `parts`, only lines of the same part count.
        """
        own = weights[self.lines]
        keys, part = self.terms, np.zeros_like(self.terms)
        if parts is not None:
            part = parts[self.lines]
            keys = np.unique(self.terms * (parts.max() + 1) + part, return_inverse=True)[1]
        seen = (np.bincount(keys, own)[keys] - own).clip(min=0)
        words = np.bincount(part, own)[part] - own * self.sizes[self.lines]
        return (seen / self.frequencies + general) / (words + general)


class Clues:
    """About *lines*: one row of the source for each family of roughly alike sentences."""

    def __init__(self, source: Source, family: np.ndarray, copies: np.ndarray) -> None:
        distinct = source.distinct
        rows, self.line_of_row = np.unique(family, return_inverse=True)
        self.repeats = np.bincount(self.line_of_row, copies)
        content = distinct.content_counts.sign()[rows]
        share = -np.log1p(-np.exp(-distinct.idf).clip(max=0.999))
        self._content = _Mentions(content, share / _CONTENT_WORDS_A_DOCUMENT)
        known = distinct.language.word_frequencies
        self._stop = _Mentions(
            scale_columns(distinct.counts, distinct.is_stop)[rows],
            np.array([known.get(term, 1e-6) for term in distinct.vocabulary]),
        )
        self._vectors = unit_rows(scale_columns(content, distinct.idf))
        self._rarity = content @ distinct.idf
        holds = documents_by_rows(source, family)[:, rows]
        self._is_at_home = holds.sum(axis=0) == 1
        self._document = (np.arange(holds.shape[0]) @ holds).astype(np.int64) * self._is_at_home

    def first_guess(self) -> np.ndarray:
        return np.sqrt(find_core(self._vectors))

    def given(self, chances: np.ndarray) -> dict[str, np.ndarray]:
        """Each line's features, if the lines belong to the story with these chances."""
        content, stop, vectors = self._content, self._stop, self._vectors
        story = content.lifts(chances, _GENERAL_WORDS)
        strays = content.lifts(1 - chances, _GENERAL_WORDS * _STRAY_DOUBT)
        home = content.lifts(chances * self._is_at_home, _GENERAL_WORDS, self._document)
        story_style = stop.lifts(chances, _GENERAL_STOP_WORDS)
        stray_style = stop.lifts(1 - chances, _GENERAL_STOP_WORDS * _STRAY_DOUBT)
        in_story, in_strays, in_home = (
            content.evidence(1 - _REUSE + _REUSE * lifts) for lifts in (story, strays, home)
        )
        support = (vectors @ (chances @ vectors) - chances * (content.sizes > 0)).clip(min=0)
        support /= chances @ support / chances.sum() + 1e-9
        share = (chances.sum() + 0.5) / (len(chances) + 1)
        is_repeated = self.repeats >= REPEATED
        share_of_repeated = (chances @ is_repeated + 2 * share) / (is_repeated.sum() + 2)
        of_text = {
            "story size": np.log1p(chances.sum()),
            "story share": logit(share),
            "mean support": np.average(support.clip(max=1), weights=content.sizes + 1),
            "mean story words": np.average(np.arcsinh(in_story), weights=content.sizes + 1),
        }
        return {
            "chance so far": logit(chances.clip(1e-3, 1 - 1e-3)),
            "length": np.log1p(content.sizes),
            "rarity": np.log1p(self._rarity),
            "story words": in_story,
            "stray words": in_strays,
            "story against strays": content.evidence((story + 0.5) / (strays + 0.5)),
            "document words": (in_home - in_story) * self._is_at_home,
            "stop words": stop.evidence((story_style + 0.5) / (stray_style + 0.5)),
            "support": np.log(support + 0.05),
            "repeats": is_repeated * np.log(self.repeats.clip(max=30)),
            "other repeated lines": is_repeated * (logit(share_of_repeated) - logit(share)),
        } | {name: np.full(len(chances), value) for name, value in of_text.items()}
