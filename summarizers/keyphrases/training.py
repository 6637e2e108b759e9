"""Training an extractor on documents with key phrases. The same input gives the same model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from summarizers.errors import InputError
from summarizers.keyphrases.candidates import Candidates
from summarizers.keyphrases.domain import Domain
from summarizers.keyphrases.features import text_features
from summarizers.keyphrases.forest import Forest
from summarizers.keyphrases.model import Extractor, save_extractor
from summarizers.text.keys import phrase_key
from summarizers.text.language import language_code
from summarizers.text.sentences import split_sentences
from summarizers.text.source import Source
from summarizers.text.words import words

MIN_DOCUMENTS = 5
_TREES = 50
_BAG_ROWS = 60_000
_MIN_LEAF_ROWS = 20
_MAX_LEAVES = 400


@dataclass(frozen=True)
class _Example:
    source: Source
    candidates: Candidates
    is_key: np.ndarray


def train_extractor(
    documents: Sequence[tuple[str, Sequence[str]]],
    language: str,
    folder: Path,
    progress: Callable[[int], object],
) -> None:
    """`documents` are texts with their key phrases; `progress` is told how many are done."""
    texts = [text for text, _ in documents]
    save_extractor(fit_extractor(documents, language, progress), folder, texts)


def fit_extractor(
    documents: Sequence[tuple[str, Sequence[str]]],
    language: str,
    progress: Callable[[int], object] = lambda _: None,
) -> Extractor:
    code = language_code(language)
    names, table, labels, domain = _examples(documents, code, progress)
    return Extractor(code, names, domain, grow_forest(table, labels))


def _examples(
    documents: Sequence[tuple[str, Sequence[str]]], language: str, progress: Callable[[int], object]
) -> tuple[list[str], np.ndarray, np.ndarray, Domain]:
    # A repeated text would see its own counts through its copy, so its phrases are pooled.
    pooled: dict[str, list[str]] = {}
    for text, phrases in documents:
        pooled.setdefault(text, []).extend(phrases)
    written = [
        (_example(split_sentences(text, language), phrases, language), phrases)
        for text, phrases in pooled.items()
    ]
    usable = [(example, phrases) for example, phrases in written if example.is_key.any()]
    if len(usable) < MIN_DOCUMENTS:
        raise InputError(
            f"Training needs at least {MIN_DOCUMENTS} different documents that contain one of "
            f"their key phrases; there are {len(usable)}."
        )
    owns = [Domain.of_document(e.candidates, e.source.copies, e.is_key) for e, _ in usable]
    domain = Domain.merged(owns)
    tables, labels = [], []
    for done, ((example, phrases), own) in enumerate(zip(usable, owns, strict=True), 1):
        # Each document is also learned as a recogniser would write it.
        spoken = [" ".join(words(sentence, language)) for sentence in example.source.sentences]
        for form in (example, _example(spoken, phrases, language)):
            features = text_features(form.source, form.candidates)
            features |= domain.features(form.candidates, own)
            tables.append(np.column_stack(list(features.values())).astype(np.float32))
            labels.append(form.is_key)
        progress(done * len(documents) // len(usable))
    return list(features), np.concatenate(tables), np.concatenate(labels), domain


def _example(sentences: list[str], phrases: Sequence[str], language: str) -> _Example:
    source = Source([sentences or [""]], language)
    candidates = Candidates(source.distinct)
    keys = [phrase_key(source.distinct.language.terms(phrase)) for phrase in phrases]
    return _Example(source, candidates, np.isin(candidates.keys, np.array(keys, dtype=np.uint64)))


def grow_forest(table: np.ndarray, labels: np.ndarray) -> Forest:
    if labels.all():
        raise InputError("Training needs texts that hold more than their key phrases.")
    trees = []
    for seed in range(_TREES):
        bag = np.random.default_rng(seed).integers(len(table), size=min(len(table), _BAG_ROWS))
        tree = DecisionTreeClassifier(
            criterion="entropy",
            min_samples_leaf=_MIN_LEAF_ROWS,
            max_leaf_nodes=_MAX_LEAVES,
            random_state=seed,
        )
        trees.append(tree.fit(table[bag], labels[bag]))
    return as_forest(trees)


def as_forest(trees: Sequence[Any]) -> Forest:
    """Fitted scikit-learn trees with true and false as their classes, as arrays."""
    roots, features, values, children = [], [], [], []
    root = 0
    for fitted in trees:
        tree = fitted.tree_
        is_leaf = tree.children_left < 0
        # Rounded down, a threshold of 32 bits splits values of 32 bits just as the exact one does.
        thresholds = tree.threshold.astype(np.float32)
        below = np.nextafter(thresholds, np.float32(-np.inf))
        thresholds = np.where(thresholds > tree.threshold, below, thresholds)
        branches = np.column_stack([tree.children_left, tree.children_right])
        roots.append(root)
        features.append(np.where(is_leaf, 0, tree.feature))
        values.append(np.where(is_leaf, tree.value[:, 0] @ fitted.classes_, thresholds))
        children.append(
            root + np.where(is_leaf[:, None], np.arange(len(is_leaf))[:, None], branches)
        )
        root += tree.node_count
    return Forest(
        np.array(roots, dtype=np.int32),
        np.concatenate(features).astype(np.uint8),
        np.concatenate(values).astype(np.float32),
        np.concatenate(children).astype(np.min_scalar_type(root)),
    )
