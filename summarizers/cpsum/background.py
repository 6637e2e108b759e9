"""What CPSum has learned from document-summary pairs."""

from dataclasses import dataclass, fields
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from summarizers.cpsum.commons import Commons, commonest, lay_out
from summarizers.model_files import load_model, read_manifest, save_model
from summarizers.text.keys import find

KIND = "cpsum"
_COMMON = "common_"


@dataclass(frozen=True, eq=False)
class Background:
    """For each bigram, the pairs whose summary kept it (the paper's P) and those that did not (N).

    Each `*_starts` array cuts the arrays that share its prefix into one stretch a bigram.
    """

    language: str
    keys: np.ndarray
    kept_starts: np.ndarray
    kept_pairs: np.ndarray
    kept_repeats: np.ndarray
    """How often that pair's summary has the bigram."""
    left_starts: np.ndarray
    left_pairs: np.ndarray
    kept_sizes: np.ndarray
    left_sizes: np.ndarray
    """|P| and |N| of each pair."""
    score_starts: np.ndarray
    score_sums: np.ndarray
    score_opponents: np.ndarray
    """Σ Pr(bigram ≻ x) and the number of such x, in a context of 0, 1, ... copies of the bigram
    and nothing else, for as long as some summary has more copies than that."""
    word_keys: np.ndarray
    word_counts: np.ndarray
    """For each single term: the pairs whose summary kept it, and those whose document has it."""
    saved_commons: Commons | None = None

    def __len__(self) -> int:
        return len(self.kept_sizes)

    @cached_property
    def commons(self) -> Commons:
        """Older models were saved without them."""
        if self.saved_commons:
            return self.saved_commons
        places = commonest(np.diff(self.left_starts))
        return lay_out(places, self.kept(places), self.left(places))

    def kept(self, places: np.ndarray) -> sparse.csr_array:
        """Those bigrams by pairs, holding the summary's count."""
        entries, starts = stretches(self.kept_starts, places)
        repeats = self.kept_repeats[entries].astype(np.int32)
        return sparse.csr_array(
            (repeats, self.kept_pairs[entries], starts), shape=(len(places), len(self))
        )

    def left(self, places: np.ndarray) -> sparse.csr_array:
        """Those bigrams by pairs, holding 1."""
        begins, ends = self.left_starts[places].tolist(), self.left_starts[places + 1].tolist()
        # Stretches are long here, so copying them whole beats indexing each entry.
        parts = [self.left_pairs[begin:end] for begin, end in zip(begins, ends, strict=True)]
        pairs = np.concatenate([self.left_pairs[:0], *parts])
        starts = np.cumsum([0, *map(len, parts)], dtype=np.int32)
        return sparse.csr_array(
            (np.ones(len(pairs), dtype=np.int32), pairs, starts), shape=(len(places), len(self))
        )

    def bigram_evidence(self, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each bigram: the pairs whose summary kept it, and those whose document has it."""
        places = find(self.keys, keys)
        known = places >= 0
        kept = (self.kept_starts[places + 1] - self.kept_starts[places]) * known
        return kept, kept + (self.left_starts[places + 1] - self.left_starts[places]) * known

    def word_evidence(self, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """`bigram_evidence` for single terms."""
        places = find(self.word_keys, keys)
        counts = self.word_counts[places] * (places >= 0)[:, None]
        return counts[:, 0], counts[:, 1]

    def save(self, folder: Path, **facts: Any) -> None:
        arrays = {field.name: getattr(self, field.name) for field in fields(self)}
        del arrays["saved_commons"]
        arrays |= {_COMMON + name: array for name, array in self.commons._asdict().items()}
        facts = {"language": arrays.pop("language"), "pairs": len(self), **facts}
        save_model(folder, KIND, facts, arrays)


def open_background(folder: Path) -> Background:
    return _open(folder, read_manifest(folder, KIND).fingerprint)


@lru_cache(maxsize=16)
def _open(folder: Path, fingerprint: str) -> Background:
    manifest, arrays = load_model(folder, KIND)
    saved = [arrays.pop(_COMMON + name) for name in Commons._fields if _COMMON + name in arrays]
    commons = Commons(*saved) if saved else None
    return Background(language=manifest.facts["language"], saved_commons=commons, **arrays)


def stretches(starts: np.ndarray, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The entries of the stretches at `places`, and where each then starts."""
    sizes = starts[places + 1] - starts[places]
    new_starts = np.concatenate([[0], np.cumsum(sizes)]).astype(np.int32)
    entries = np.arange(new_starts[-1]) + np.repeat(starts[places] - new_starts[:-1], sizes)
    return entries, new_starts
