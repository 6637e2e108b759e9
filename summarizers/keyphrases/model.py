"""A trained extractor, and its folder on disk."""

import hashlib
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from summarizers.errors import InputError
from summarizers.keyphrases import MODEL_KIND
from summarizers.keyphrases.candidates import Candidates
from summarizers.keyphrases.domain import Domain
from summarizers.keyphrases.features import text_features
from summarizers.keyphrases.forest import Forest
from summarizers.keyphrases.tally import Tally
from summarizers.model_files import load_model, read_manifest, save_model
from summarizers.text.source import Source

_TALLIES = ("grams", "words", "cues")
_DOCUMENT_KEYS = "document-keys"


@dataclass(frozen=True, eq=False)
class Extractor:
    language: str
    feature_names: list[str]
    domain: Domain
    forest: Forest

    def confidences(self, source: Source, candidates: Candidates) -> np.ndarray:
        features = text_features(source, candidates) | self.domain.features(candidates)
        if list(features) != self.feature_names:
            raise InputError(
                "The key-phrase model was trained with other features than this version of "
                "sumcurve has. Delete it and train again."
            )
        return self.forest.probabilities(np.column_stack(list(features.values())))


def save_extractor(extractor: Extractor, folder: Path, texts: Sequence[str]) -> None:
    """`texts` are the documents that it was trained on."""
    facts = {
        "language": extractor.language,
        "documents": len(texts),
        "words": extractor.domain.size,
        "features": extractor.feature_names,
    }
    arrays = {f"tree-{name}": array for name, array in vars(extractor.forest).items()}
    arrays[_DOCUMENT_KEYS] = np.unique(np.array(list(map(document_key, texts)), np.uint64))
    for name in _TALLIES:
        tally = getattr(extractor.domain, name)
        arrays |= {f"{name}-keys": tally.keys, f"{name}-counts": tally.counts}
    save_model(folder, MODEL_KIND, facts, arrays)


def document_key(text: str) -> int:
    """The same for a text however it is split, spaced or capitalized."""
    letters = "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))
    return int.from_bytes(hashlib.blake2b(letters.encode(), digest_size=8).digest())


def training_documents(folder: Path) -> set[int]:
    """Their keys. Models that were trained before these were kept have none."""
    _, arrays = load_model(folder, MODEL_KIND)
    return set(arrays[_DOCUMENT_KEYS].tolist()) if _DOCUMENT_KEYS in arrays else set()


def load_extractor(folder: Path) -> Extractor:
    """The same object each time, until the folder holds another model."""
    return _load(folder, read_manifest(folder, MODEL_KIND).fingerprint)


@lru_cache(maxsize=8)
def _load(folder: Path, fingerprint: str) -> Extractor:
    manifest, arrays = load_model(folder, MODEL_KIND)
    grams, words, cues = (Tally(arrays[f"{n}-keys"], arrays[f"{n}-counts"]) for n in _TALLIES)
    forest = Forest(*(arrays[f"tree-{n}"] for n in ("roots", "features", "values", "children")))
    facts = manifest.facts
    domain = Domain(grams, words, cues, facts["words"])
    return Extractor(facts["language"], facts["features"], domain, forest)
